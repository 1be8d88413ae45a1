"""One errand at a time: from words, through the follower, to a named outcome."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from sage_nav.errors import SageNavError
from sage_nav.geometry import Pose2D, path_length
from sage_nav.language import is_stop
from sage_nav.navigator.answer import Answer, Leg
from sage_nav.navigator.guide import Guide
from sage_nav.navigator.progress import PathProgress
from sage_nav.navigator.protocols import FollowState, PathFollower, PoseSource
from sage_nav.navigator.status import Code, State, Status

ARRIVAL_M = 0.35  # Nav2's stock goal checker stops 0.25 m short
MAX_OFFSET_M = 1.0
PLANNING_TIMEOUT_S = 180.0  # above the longest deadline that the settings allow an LLM

_PROGRESS_M = 0.1
_PROGRESS_S = 10.0  # on top of the time for a full turn on the spot

_FOLLOWER_FAULTS = {
    FollowState.BLOCKED: (Code.BLOCKED, "Something is in my way, so I have stopped."),
    FollowState.BLIND: (Code.NO_SCAN, "My obstacle sensor is silent, so I have stopped."),
    FollowState.UNAVAILABLE: (Code.FOLLOWER_UNAVAILABLE, "The path follower does not answer."),
    FollowState.FAILED: (Code.FOLLOWER_FAILED, "The path follower gave up."),
    FollowState.IDLE: (Code.FOLLOWER_FAILED, "The path follower dropped the path."),
}


@dataclass(frozen=True)
class Request:
    """An instruction that waits for its answer."""

    errand: int
    text: str
    start: Pose2D
    best: bool


class Navigator:
    """Only `think` can be slow, and only it may run on another thread: `instruct` shows the three parts."""

    def __init__(self, guide: Guide, follower: PathFollower, poses: PoseSource) -> None:
        self._guide, self._follower, self._poses = guide, follower, poses
        self._stall_s = _PROGRESS_S + math.tau / guide.robot.max_turn_rate_radps
        self._estop = False
        self._legs: tuple[Leg, ...] = ()  # the one being driven, then those to come
        self._progressed_s = 0.0
        self.status = Status()

    def instruct(self, text: str, now_s: float, *, best: bool = False) -> Status:
        """Replace the errand, and wait for the plan."""
        if request := self.accept(text, now_s, best=best):
            self.adopt(request, self.think(request), now_s)
        return self.status

    def accept(self, text: str, now_s: float, *, best: bool = False) -> Request | None:
        """Halt, and open a new errand. None if that settles it, as for "stop": `status` then says how."""
        self._follower.cancel()
        self.status = Status(State.PLANNING, message="Planning.", errand=self.status.errand + 1)
        self._progressed_s = now_s
        if is_stop(text):
            self._end(State.CANCELLED, Code.STOPPED, "Stopped.")
        elif self._estop:
            self._end(State.FAILED, Code.ESTOP, "The emergency stop is on. Release it, then ask again.")
        elif (pose := self._poses.pose(now_s)) is None:
            self._end(State.FAILED, Code.NO_POSE, "I do not know where I am, so I will not move.")
        else:
            return Request(self.status.errand, text, pose, best)
        return None

    def think(self, request: Request) -> Answer:
        """Parse, ground and plan. This reads and changes nothing of the errand."""
        try:
            return self._guide.plan(request.text, request.start, best=request.best)
        except SageNavError as error:
            return Answer(Code(error.code), str(error))

    def awaits(self, request: Request) -> bool:
        """False once the request is superseded or ended, so that a worker can skip it."""
        status = self.status
        return status.state is State.PLANNING and status.errand == request.errand

    def adopt(self, request: Request, answer: Answer, now_s: float) -> Status:
        """Start to drive, unless the errand was replaced or ended while `think` ran."""
        if not self.awaits(request):
            return self.status
        if answer.status is not Code.OK:
            return self._end(State.FAILED, answer.status, answer.message)
        self.status = replace(self.status, path=answer.path)
        return self._begin(answer.legs, answer.message, now_s)

    def cancel(self, now_s: float) -> Status:
        if self.status.active:
            self._end(State.CANCELLED, Code.CANCELLED, "Cancelled.")
        return self.status

    def set_estop(self, on: bool, now_s: float) -> Status:
        """On: end the errand and refuse new ones. Off: accept them again; nothing resumes."""
        was_on, self._estop = self._estop, on
        if on and not was_on:
            self._end(State.CANCELLED, Code.ESTOP, "Emergency stop.")
        elif was_on and not on:
            self.status = Status(message="The emergency stop is released.", errand=self.status.errand)
        return self.status

    def step(self, now_s: float) -> Status:
        """Watch over the errand. Call it at 5 Hz or more."""
        if self.status.state is State.PLANNING and abs(now_s - self._progressed_s) > PLANNING_TIMEOUT_S:
            return self._end(State.FAILED, Code.PLANNING_TIMEOUT, "Planning took too long.")
        if self.status.state is not State.DRIVING:
            return self.status
        if not self._is_on_path(now_s):
            return self.status
        following = self._follower.poll(now_s)
        if following in _FOLLOWER_FAULTS:
            return self._end(State.FAILED, *_FOLLOWER_FAULTS[following])
        if following is FollowState.SUCCEEDED:
            return self._finish_leg(now_s)
        if abs(now_s - self._progressed_s) > self._stall_s:
            return self._end(
                State.FAILED, Code.NO_PROGRESS, "I am not getting any closer, so I have stopped."
            )
        return self.status

    def _begin(self, legs: tuple[Leg, ...], message: str, now_s: float) -> Status:
        self._legs = legs
        self._progress = PathProgress(legs[0].path)
        self._later_legs_m = sum(path_length(leg.path) for leg in legs[1:])
        self._progressed_m, self._progressed_s = 0.0, now_s
        self.status = replace(self.status, state=State.DRIVING, message=message, target=legs[0].target)
        if self._is_on_path(now_s):  # the pose may have been lost, or moved, since the plan began
            self._follower.follow(legs[0].path, now_s)
        return self.status

    def _is_on_path(self, now_s: float) -> bool:
        """Measure the progress from the latest pose, and end the errand if that cannot be done."""
        pose = self._poses.pose(now_s)
        if pose is None or not all(map(math.isfinite, pose)):
            self._end(State.FAILED, Code.NO_POSE, "I have lost track of where I am, so I have stopped.")
            return False
        self._progress.advance(pose)
        if self._progress.offset_m > MAX_OFFSET_M:
            self._end(State.FAILED, Code.OFF_PATH, "I am no longer on my path, so I have stopped.")
            return False
        if self._progress.done_m >= self._progressed_m + _PROGRESS_M:
            self._progressed_m, self._progressed_s = self._progress.done_m, now_s
        self.status = replace(self.status, distance_left_m=self._progress.left_m + self._later_legs_m)
        return True

    def _finish_leg(self, now_s: float) -> Status:
        leg, later = self._legs[0], self._legs[1:]
        short_m = math.hypot(self._progress.left_m, self._progress.offset_m)
        if short_m > ARRIVAL_M:
            return self._end(State.FAILED, Code.FELL_SHORT, f"I stopped {short_m:.1f} m short of {leg.name}.")
        if later:
            return self._begin(later, f"Reached {leg.name}. Going on to {later[0].name}.", now_s)
        return self._end(State.ARRIVED, Code.ARRIVED, f"Arrived at {leg.name}.")

    def _end(self, state: State, code: Code, message: str) -> Status:
        self._follower.cancel()
        self.status = replace(self.status, state=state, code=code, message=message)
        return self.status
