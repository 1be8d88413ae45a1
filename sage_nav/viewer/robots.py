"""The robot that the page shows: a live one, or one in the built-in simulator."""

from __future__ import annotations

import time
from collections import deque
from typing import Protocol

from sage_nav.api import Site
from sage_nav.geometry import Array, Pose2D


class Robot(Protocol):
    is_live: bool
    pose: Pose2D | None
    path: Array | None

    @property
    def message(self) -> str: ...

    def send(self, text: str, site: Site) -> None:
        """`site` is the map as the page shows it. Raises BadInput if nothing was sent."""

    def stop(self) -> None:
        """From any thread, and without waiting."""

    def advance(self) -> None:
        """Takes a tenth of a second or less, and brings the fields up to date."""


class ReplayedRobot:
    """An errand is simulated at once, and then played back."""

    is_live = False
    _PERIOD_S = 0.05  # twice as fast as it was driven

    def __init__(self, start: Pose2D | None) -> None:
        self.pose, self.message = start, "Ready." if start else "This map has no floor to drive on."
        self.path: Array | None = None
        self._ahead: deque[tuple[Pose2D, str]] = deque()

    def send(self, text: str, site: Site) -> None:
        if self.pose is None:
            return
        self._ahead = deque()
        ahead = self._ahead  # a stop meanwhile replaces it
        drive = site.run(text, self.pose)
        self.path = drive.path
        poses = [Pose2D(*row) for row in drive.trajectory.tolist()]
        ahead.extend([*((pose, drive.said[0]) for pose in poses), (poses[-1], drive.message)])

    def stop(self) -> None:
        self._ahead, self.message = deque(), "Stopped."

    def advance(self) -> None:
        time.sleep(self._PERIOD_S)
        if ahead := self._ahead:
            self.pose, self.message = ahead.popleft()
