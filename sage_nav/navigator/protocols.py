"""What the Navigator needs of the outside. No call may block."""

from __future__ import annotations

from enum import Enum, auto
from typing import Protocol

from sage_nav.geometry import Array, Pose2D


class FollowState(Enum):
    IDLE = auto()  # it has no path: none was given, or it was cancelled
    FOLLOWING = auto()
    SUCCEEDED = auto()  # the follower's own opinion, which the Navigator checks
    BLOCKED = auto()  # something stayed in the way
    BLIND = auto()  # its obstacle sensor is silent
    UNAVAILABLE = auto()  # its server is not there, or stopped answering
    FAILED = auto()  # it rejected or aborted the path for any other reason


class PathFollower(Protocol):
    def follow(self, path: Array, now_s: float) -> None:
        """Drive along `path` [N, 3] (x, y, yaw in the map frame), in place of any earlier one."""

    def cancel(self) -> None:
        """Halt the base. Harmless when there is no path."""

    def poll(self, now_s: float) -> FollowState:
        """How the latest path is going."""


class PoseSource(Protocol):
    def pose(self, now_s: float) -> Pose2D | None:
        """`map_from_base`; None when it is stale or lost."""
