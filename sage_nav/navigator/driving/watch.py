"""Watches over one path while the follower drives it."""

from __future__ import annotations

import math
from enum import Enum, auto

from sage_nav.geometry import Array, Pose2D
from sage_nav.navigator.driving.obstacles import Obstacles
from sage_nav.navigator.following.progress import PathProgress
from sage_nav.navigator.protocols import FollowState
from sage_nav.navigator.status import Code, Hold
from sage_nav.robots import RobotProfile

ARRIVAL_M = 0.35  # Nav2's stock goal checker stops 0.25 m short
MAX_OFFSET_M = 1.0

_SIGHT_M = 2.5  # along the path: what blocks it farther on may be gone when the robot gets there
_OBSTRUCTED_S = 1.0
_STILL_M, _STILL_RAD, _STILL_S = 0.05, 0.1, 6.0
_PROGRESS_M = 0.1
_PROGRESS_S = 10.0  # on top of the time for a full turn on the spot

_FOLLOWER_FAULTS = {
    FollowState.BLIND: Hold(Code.NO_SCAN, "My obstacle sensor is silent, so I have stopped."),
    FollowState.UNAVAILABLE: Hold(Code.FOLLOWER_UNAVAILABLE, "The path follower does not answer."),
    FollowState.FAILED: Hold(Code.FOLLOWER_FAILED, "The path follower gave up."),
    FollowState.IDLE: Hold(Code.FOLLOWER_FAILED, "The path follower dropped the path."),
}


class Event(Enum):
    DONE = auto()
    OBSTRUCTED = auto()  # the path leads into something that was sensed
    BLOCKED = auto()  # the follower says so
    STUCK = auto()  # the follower says nothing, and the robot gets nowhere


class Watch:
    def __init__(self, path: Array, name: str, robot: RobotProfile, pose: Pose2D, now_s: float) -> None:
        self.progress, self._name = PathProgress(path), name
        self._stall_s = _PROGRESS_S + math.tau / robot.max_turn_rate_radps
        self._progressed_m, self._progressed_s = 0.0, now_s
        self._moved_to, self._moved_s = pose, now_s
        self._unobstructed_s = now_s

    def check(
        self, pose: Pose2D, following: FollowState, obstacles: Obstacles, now_s: float
    ) -> Event | Hold | None:
        """What has happened, or why the errand must end; None while all goes well."""
        self.progress.advance(pose)
        if self.progress.offset_m > MAX_OFFSET_M:
            return Hold(Code.OFF_PATH, "I am no longer on my path, so I have stopped.")
        if following is FollowState.SUCCEEDED:
            short_m = math.hypot(self.progress.left_m, self.progress.offset_m)
            fell_short = Hold(Code.FELL_SHORT, f"I stopped {short_m:.1f} m short of {self._name}.")
            return fell_short if short_m > ARRIVAL_M else Event.DONE
        if following is not FollowState.FOLLOWING:
            return _FOLLOWER_FAULTS.get(following, Event.BLOCKED)
        if self._is_obstructed(obstacles, now_s):
            return Event.OBSTRUCTED
        return Event.STUCK if self._is_stuck(pose, now_s) else None

    def ahead(self, distance_m: float = _SIGHT_M) -> Array:
        return self.progress.ahead(distance_m)[::3]

    def _is_obstructed(self, obstacles: Obstacles, now_s: float) -> bool:
        if not obstacles.blocks(self.ahead(), now_s):
            self._unobstructed_s = now_s
        return abs(now_s - self._unobstructed_s) >= _OBSTRUCTED_S

    def _is_stuck(self, pose: Pose2D, now_s: float) -> bool:
        if not pose.is_near(self._moved_to, _STILL_M, _STILL_RAD):
            self._moved_to, self._moved_s = pose, now_s
        if self.progress.done_m >= self._progressed_m + _PROGRESS_M:
            self._progressed_m, self._progressed_s = self.progress.done_m, now_s
        return abs(now_s - self._moved_s) > _STILL_S or abs(now_s - self._progressed_s) > self._stall_s
