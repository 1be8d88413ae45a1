"""Keep-outs that someone adds, with `sage-nav edit` or in the viewer, while an errand is under way."""

from __future__ import annotations

import shapely

from sage_nav.navigator.driving.mind import Mind
from sage_nav.navigator.driving.thought import Submit, Thought
from sage_nav.navigator.following.progress import PathProgress
from sage_nav.navigator.status import Code, Hold

_READ_S = 0.25
_IN_THE_WAY = Hold(Code.KEEP_OUT, "A new keep-out zone lies on my way, so I have stopped.")


class NewKeepOuts:
    def __init__(self, mind: Mind, submit: Submit, now_s: float) -> None:
        self._mind, self._submit = mind, submit
        self._areas = mind.guide.building.keep_outs(0)
        self._planned_round = set(self._areas)
        self._added = shapely.GeometryCollection()
        self._reading: Thought[bool] | None = None
        self._read_s = now_s

    def check(self, progress: PathProgress) -> Hold | None:
        """Why the errand must end, if one lies on the rest of the path."""
        guide = self._mind.guide
        if (areas := guide.building.keep_outs(0)) is not self._areas:
            self._areas = areas
            self._added = shapely.GeometryCollection([*set(areas) - self._planned_round])
        if self._added.is_empty:
            return None
        rest = shapely.multipoints(progress.ahead(progress.left_m)[::-5])
        return _IN_THE_WAY if shapely.dwithin(self._added, rest, guide.robot.radius_m) else None

    def read(self, now_s: float) -> Hold | None:
        """Why the errand must end, if the notes cannot be read."""
        if self._reading is None and self._mind.has_notebook and abs(now_s - self._read_s) >= _READ_S:
            self._reading, self._read_s = Thought(self._submit, self._mind.read_keep_outs, now_s), now_s
        if self._reading is None or (outcome := self._reading.outcome(now_s)) is None:
            return None
        self._reading = None
        return outcome if isinstance(outcome, Hold) else None
