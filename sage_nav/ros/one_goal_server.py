"""An action server that works on one goal at a time, without a thread of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.task import Future

_KEEP_RESULTS_S = 60  # every status message lists every goal that is kept


class OneGoalServer:
    """Accepts every goal, and aborts the one before it with the result `superseded`."""

    def __init__(
        self,
        node: Node,
        action_type: Any,
        name: str,
        on_goal: Callable[[Any], None],
        on_cancel: Callable[[], None],
        superseded: Any,
    ) -> None:
        self._on_goal, self._on_cancel, self._superseded = on_goal, on_cancel, superseded
        self._handle: ServerGoalHandle | None = None
        self._outcome = Future()
        ActionServer(
            node,
            action_type,
            name,
            self._await_outcome,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
            result_timeout=_KEEP_RESULTS_S,
        )

    @property
    def busy(self) -> bool:
        return self._handle is not None

    def publish_feedback(self, feedback: Any) -> None:
        if self._handle is not None:
            self._handle.publish_feedback(feedback)

    def finish(self, result: Any, *, succeeded: bool = False) -> None:
        """End the goal, if there is one."""
        if self._handle is not None:
            self._handle = None
            self._outcome.set_result((result, succeeded))

    def supersede(self) -> None:
        self.finish(self._superseded)

    def _accept(self, handle: ServerGoalHandle) -> None:
        self.supersede()
        self._handle, self._outcome = handle, Future()
        handle.execute(partial(self._await_outcome, outcome=self._outcome))
        self._on_goal(handle.request)

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        if handle is self._handle:
            self._on_cancel()
        return CancelResponse.ACCEPT

    async def _await_outcome(self, handle: ServerGoalHandle, outcome: Future) -> Any:
        result, succeeded = await outcome
        if handle.is_cancel_requested:
            handle.canceled()
        elif succeeded:
            handle.succeed()
        else:
            handle.abort()
        return result
