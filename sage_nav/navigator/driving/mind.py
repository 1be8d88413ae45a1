"""The Navigator's slow work, and what it remembers from one instruction to the next."""

from __future__ import annotations

import contextlib
import logging
from dataclasses import replace

from sage_nav.errors import BadStart, SageNavError
from sage_nav.geometry import Pose2D
from sage_nav.navigator.answer import Answer, Context
from sage_nav.navigator.guidance.guide import Guide
from sage_nav.navigator.status import Code
from sage_nav.scene import Notebook

_log = logging.getLogger(__name__)


class Mind:
    """Its methods run one after another, on the thread that is given to the Navigator for slow work."""

    def __init__(self, guide: Guide, notebook: Notebook | None, simulated: bool) -> None:
        self.guide, self._notebook, self._simulated = guide, notebook, simulated
        self._gone: frozenset[str] = frozenset()
        self.has_notebook = notebook is not None
        self._read_stamp: object = None

    def hear(self, text: str, pose: Pose2D | None, best: bool, context: Context) -> Answer:
        if self._notebook:
            self.guide = self.guide.with_notes(self._notebook.read())
        answer = self._plan(text, pose, best, replace(context, gone=self._gone))
        if answer.lesson and self._notebook:
            self.guide = self.guide.with_notes(self._notebook.update(answer.lesson.change))
            return replace(answer, message=answer.lesson.confirmation)
        return answer

    def read_keep_outs(self) -> bool:
        """Whether the notes were written since the last call. Names wait: they are slow to learn."""
        if self._notebook is None or (stamp := self._notebook.stamp()) == self._read_stamp:
            return False
        self.guide = self.guide.with_notes(self.guide.notes.but(keep_outs=self._notebook.read().keep_outs))
        self._read_stamp = stamp
        return True

    def _plan(self, text: str, pose: Pose2D | None, best: bool, context: Context) -> Answer:
        """Round the obstacles that were sensed. If they leave no way, they may be gone by now: go and see."""
        if context.obstacles_xy is not None:
            with contextlib.suppress(BadStart):
                answer = self.guide.plan(text, pose, best=best, context=context)
                if answer.status is not Code.UNREACHABLE:
                    return answer
        return self.guide.plan(text, pose, best=best, context=replace(context, obstacles_xy=None))

    def record(self, object_id: str, is_gone: bool) -> None:
        """What a simulated camera saw says nothing of the real building, and is not stored."""
        self._gone = self._gone | {object_id} if is_gone else self._gone - {object_id}
        if self._notebook is None or self._simulated or is_gone == (object_id in self.guide.notes.gone):
            return
        try:
            notes = self._notebook.update(
                lambda notes: notes.but(gone=sorted({*notes.gone} - {object_id}) + [object_id] * is_gone)
            )
        except SageNavError as error:
            _log.warning("%s", error)
        else:
            self.guide = self.guide.with_notes(notes)
