"""One errand at a time: from words, through the follower, to a named outcome."""

from __future__ import annotations

from dataclasses import replace

from shapely.geometry.base import BaseGeometry

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D, Scan, View
from sage_nav.language import is_stop
from sage_nav.language.query import check_instruction
from sage_nav.navigator.answer import Answer, Context
from sage_nav.navigator.driving.journey import Journey
from sage_nav.navigator.driving.lookout import Lookout
from sage_nav.navigator.driving.mind import Mind
from sage_nav.navigator.driving.senses import Senses
from sage_nav.navigator.driving.thought import Submit, Thought, at_once
from sage_nav.navigator.guidance.guide import Guide
from sage_nav.navigator.protocols import PathFollower, PoseSource
from sage_nav.navigator.status import Code, Hold, State, Status
from sage_nav.scene import Notebook

QUESTION_S = 60.0  # after this, a reply is no longer taken as one
_ESTOP = Hold(Code.ESTOP, "The emergency stop is on. Release it, then ask again.")
_STAIRS = Hold(Code.UNSUPPORTED, "The way there leads over stairs. I can plan it, but not drive it.")


class Navigator:
    """No call waits for slow work: that goes to `submit`, and `step` picks up what comes of it."""

    def __init__(
        self,
        guide: Guide,
        follower: PathFollower,
        poses: PoseSource,
        *,
        submit: Submit = at_once,
        lookout: Lookout | None = None,
        notebook: Notebook | None = None,
        simulated: bool = False,
    ) -> None:
        self._mind = Mind(guide, notebook, simulated)
        self._senses = Senses(guide, poses)
        self._follower, self._submit, self._lookout = follower, submit, lookout
        self._estop = False
        self._hold: Hold | None = None
        self._context, self._asked_s = Context(), 0.0
        self._thought: Thought[Answer] | None = None
        self._journey: Journey | None = None
        self.status = Status()

    def instruct(self, text: str, now_s: float, *, best: bool = False) -> Status:
        """Halt, and replace the errand. "Stop" waits for nothing."""
        self._end(State.PLANNING, Code.OK, "Planning.")
        self.status = Status(State.PLANNING, message="Planning.", errand=self.status.errand + 1)
        question = self._context.question if abs(now_s - self._asked_s) <= QUESTION_S else None
        self._context = replace(self._context, question=None)
        if is_stop(text):
            return self._end(State.CANCELLED, Code.STOPPED, "Stopped.")
        try:
            check_instruction(text)
        except BadInput as error:
            return self._end(State.FAILED, Code.BAD_INPUT, str(error))
        pose, errand, held = self._senses.pose(now_s), self.status.errand, self._held()
        self._context = replace(self._context, home=self._senses.first_pose)
        obstacles_xy = self._senses.obstacles.points(now_s)
        context = replace(
            self._context, question=question, obstacles_xy=obstacles_xy if len(obstacles_xy) else None
        )

        def hear() -> Answer:
            # A keep-out that is taught just before the next instruction must not be skipped.
            if self.status.errand != errand and not Guide.is_lesson(text):
                return Answer(Code.SUPERSEDED, "A newer instruction replaced this one.")
            answer = self._mind.hear(text, pose, best, context)
            return answer if answer.is_aside or held is None else Answer(*held)

        self._thought = Thought(self._submit, hear, now_s)
        return self.step(now_s)

    def step(self, now_s: float) -> Status:
        """Carry the errand on. Call it at 5 Hz or more."""
        pose = self._senses.pose(now_s)
        if self._thought and (outcome := self._thought.outcome(now_s)):
            self._adopt(outcome, pose, now_s)
        if self._journey:
            self._travel(self._journey, pose, now_s)
        return self.status

    def cancel(self, now_s: float, message: str = "Cancelled.", code: Code = Code.CANCELLED) -> Status:
        self._context = replace(self._context, question=None)
        return self._end(State.CANCELLED, code, message) if self.status.active else self.status

    def set_estop(self, on: bool, now_s: float) -> Status:
        """On: end the errand and refuse new ones. Off: accept them again; nothing resumes."""
        was_on, self._estop = self._estop, on
        if on and not was_on:
            self._context = replace(self._context, question=None)
            self._end(State.CANCELLED, Code.ESTOP, "Emergency stop.")
        elif was_on and not on:
            self._end(State.IDLE, Code.OK, "")
            self.status = Status(message="The emergency stop is released.", errand=self.status.errand)
        return self.status

    def hold(self, reason: Hold | None, now_s: float) -> Status:
        """End the errand, and refuse new ones until this is called with None."""
        was, self._hold = self._hold, reason
        ends = reason and self.status.active and (self._journey or not was)
        return self._end(State.FAILED, *reason) if reason and ends else self.status

    def observe_scan(self, scan: Scan) -> None:
        self._senses.observe_scan(scan)

    @property
    def wants_view(self) -> bool:
        return self._journey is not None and self._journey.wants_view

    def observe_view(self, view: View) -> None:
        self._senses.view = view

    @property
    def keep_outs(self) -> BaseGeometry:
        """On the lowest floor, but for those that the robot has to leave. One object until it changes."""
        return self._senses.keep_outs(self._mind.guide.building.keep_outs(0))

    def _held(self) -> Hold | None:
        return _ESTOP if self._estop else self._hold

    def _adopt(self, answer: Answer | Hold, pose: Pose2D | None, now_s: float) -> None:
        self._thought = None
        if isinstance(answer, Hold):
            self._end(State.FAILED, *answer)
        elif answer.status is not Code.OK:
            self._context, self._asked_s = replace(self._context, question=answer.question), now_s
            self._end(State.IDLE if answer.is_aside else State.FAILED, answer.status, answer.message)
        elif reason := self._held() or (_STAIRS if self._mind.guide.climbs(answer.legs) else None):
            self._end(State.FAILED, *reason)
        else:
            self._context = replace(self._context, back=pose or self._context.back)
            self._journey = Journey(
                answer, self._mind, self._senses, self._follower, self._submit, self._lookout, now_s
            )

    def _travel(self, journey: Journey, pose: Pose2D | None, now_s: float) -> None:
        ending = journey.step(pose, now_s)
        self.status = replace(
            self.status,
            state=State.DRIVING,
            message=journey.message,
            target=journey.target,
            path=journey.path,
            distance_left_m=journey.distance_left_m,
            may_move=journey.is_following,
        )
        if ending:
            self._end(State.ARRIVED if ending.code is Code.ARRIVED else State.FAILED, *ending)

    def _end(self, state: State, code: Code, message: str) -> Status:
        self._follower.cancel()
        self._thought = self._journey = None
        self.status = replace(self.status, state=state, code=code, message=message, may_move=False)
        return self.status
