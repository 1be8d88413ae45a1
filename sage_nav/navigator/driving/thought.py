"""Slow work, which runs elsewhere while the Navigator keeps watch."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from sage_nav.errors import SageNavError
from sage_nav.navigator.status import Code, Hold

TIMEOUT_S = 180.0  # above the longest deadline that the settings allow an LLM

Submit = Callable[[Callable[[], Any]], "Future[Any]"]  # runs jobs one after another, in order
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


def at_once(job: Callable[[], _Result]) -> Future[_Result]:
    """For a simulation, whose clock stands still meanwhile."""
    future: Future[_Result] = Future()
    future.set_result(job())
    return future


class Thought(Generic[_Result]):
    def __init__(self, submit: Submit, job: Callable[[], _Result], now_s: float) -> None:
        def guarded() -> _Result | Hold:
            try:
                return job()
            except SageNavError as error:
                return Hold(Code(error.code), str(error))

        self._future, self._began_s = submit(guarded), now_s

    def outcome(self, now_s: float) -> _Result | Hold | None:
        """The result, or why there is none; None until either is known."""
        if abs(now_s - self._began_s) > TIMEOUT_S:
            return Hold(Code.PLANNING_TIMEOUT, "Planning took too long.")
        if not self._future.done():
            return None
        if error := self._future.exception():
            _log.error("Planning failed", exc_info=error)
            return Hold(Code.ERROR, f"Planning failed: {error}")
        return self._future.result()
