"""Drives the legs of one errand through a world that may have changed since it was mapped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D, path_length
from sage_nav.navigator.answer import Answer
from sage_nav.navigator.driving.lookout import Lookout, Presence
from sage_nav.navigator.driving.mind import Mind
from sage_nav.navigator.driving.new_keep_outs import NewKeepOuts
from sage_nav.navigator.driving.senses import Senses
from sage_nav.navigator.driving.thought import Submit, Thought
from sage_nav.navigator.driving.watch import Event, Watch
from sage_nav.navigator.legs import Leg, Pause, Shift, Thing, Visit
from sage_nav.navigator.protocols import FollowState, PathFollower
from sage_nav.navigator.status import Code, Hold
from sage_nav.navigator.wording import capital
from sage_nav.scene import SceneObject

PATIENCE_S = 8.0  # with no way left, for a person to step aside
MAX_REPLANS = 40  # on one leg
MAX_RECOVERIES = 3  # on one leg, from being held up

_RETRY_S = 1.0
_VIEW_S = 1.5
_HELD_UP_M = 0.5  # of the path: what holds the robot up lies along this much of it
_BLOCKED = Hold(Code.BLOCKED, "Something is in my way, so I have stopped.")
_BLIND = Hold(Code.NO_SCAN, "My scanner sees none of the walls round me, so I will not move. Is it covered?")
_STUCK = Hold(Code.NO_PROGRESS, "I am not getting any closer, so I have stopped.")

_Phase = Callable[[Pose2D, float], "_Next"]
_Next = _Phase | Hold | None  # the next phase; how the errand ends; or to stay in this one


class Journey:
    """Each phase is a method that `step` calls until it names the next. Only `_drive` moves."""

    def __init__(
        self,
        plan: Answer,
        mind: Mind,
        senses: Senses,
        follower: PathFollower,
        submit: Submit,
        lookout: Lookout | None,
        now_s: float,
    ) -> None:
        self._mind, self._senses, self._follower = mind, senses, follower
        self._submit, self._lookout, self._began_s = submit, lookout, now_s
        self._new_keep_outs = NewKeepOuts(mind, submit, now_s)
        self._replans = self._recoveries = 0
        self.target: Thing | None = None
        self._legs: tuple[Leg, ...] = plan.legs
        self._later_m: float = 0.0  # of the legs after this one
        self._phase, self._entered_s = self._take(plan.legs, plan.message), now_s

    @property
    def is_following(self) -> bool:
        return self._phase == self._drive

    @property
    def wants_view(self) -> bool:
        return self._phase == self._await_view

    def step(self, pose: Pose2D | None, now_s: float) -> Hold | None:
        """How the errand ends, once it does."""
        if pose is None:
            return Hold(Code.NO_POSE, "I have lost track of where I am, so I have stopped.")
        if hold := self._new_keep_outs.read(now_s):
            return hold
        if self._senses.keep_outs(self._mind.guide.building.keep_outs(0)).covers(shapely.Point(pose[:2])):
            return Hold(Code.KEEP_OUT, "I find myself in a keep-out zone, so I have stopped.")
        while callable(outcome := self._phase(pose, now_s)):
            self._phase, self._entered_s = outcome, now_s
            if self.is_following:
                return None
        return outcome

    def _set_off(self, pose: Pose2D, now_s: float) -> _Next:
        leg = self._legs[0]
        if isinstance(leg.aim, Pause):
            return self._go_on() if abs(now_s - self._entered_s) >= leg.aim.duration_s else None
        self._watch = Watch(leg.path, leg.name, self._mind.guide.robot, pose, now_s)
        fault = self._check(pose, FollowState.FOLLOWING, now_s)
        if isinstance(fault, Hold):  # the robot may have been moved since the plan began
            return fault
        self._follower.follow(leg.path, now_s)
        return self._drive

    def _drive(self, pose: Pose2D, now_s: float) -> _Next:
        event = self._check(pose, self._follower.poll(now_s), now_s)
        self.distance_left_m = self._watch.progress.left_m + self._later_m
        if not isinstance(event, Event):
            return event
        self._follower.cancel()
        if event is Event.DONE:
            return self._await_view if self._thing_to_see() else self._go_on()
        self._replans += 1
        self._recoveries += event is not Event.OBSTRUCTED
        self._hindered_s, self._giving_up = now_s, _STUCK if event is Event.STUCK else _BLOCKED
        if (
            isinstance(self._legs[0].aim, Shift)
            or self._replans > MAX_REPLANS
            or self._recoveries > MAX_RECOVERIES
        ):
            return self._giving_up
        if event is not Event.OBSTRUCTED:
            self._senses.obstacles.blame(self._senses.scan, pose, self._watch.ahead(_HELD_UP_M), now_s)
        return self._seek_way

    def _seek_way(self, pose: Pose2D, now_s: float) -> _Next:
        self._reroute(self._mind.guide.replan, pose, now_s)
        return self._await_way

    def _await_way(self, pose: Pose2D, now_s: float) -> _Next:
        outcome = self._rerouting.outcome(now_s)
        if isinstance(outcome, Answer) and outcome.status is Code.OK:
            return self._take(outcome.legs, outcome.message)
        if outcome is None or (isinstance(outcome, Hold) and outcome.code is not Code.BAD_START):  # hemmed in
            return outcome
        if self._senses.obstacles.forget_before(self._began_s):  # those may be gone by now, so go and see
            return self._seek_way
        if abs(now_s - self._hindered_s) < PATIENCE_S:
            return self._seek_way if abs(now_s - self._entered_s) >= _RETRY_S else None
        knows_why = isinstance(outcome, Answer) and self._giving_up is _BLOCKED
        return Hold(Code.BLOCKED, outcome.message) if knows_why else self._giving_up

    def _await_view(self, pose: Pose2D, now_s: float) -> _Next:
        view, lookout, thing = self._senses.view, self._lookout, self._thing_to_see()
        if not (view and lookout and thing and view.stamp_s >= self._entered_s):
            return self._go_on() if abs(now_s - self._entered_s) > _VIEW_S else None

        def look() -> Presence:
            presence = lookout.look(thing, view, pose)
            if presence is not Presence.UNSURE:
                self._mind.record(thing.id, is_gone=presence is Presence.GONE)
            return presence

        self._senses.view, self._looking = None, Thought(self._submit, look, now_s)
        return self._await_sighting

    def _await_sighting(self, pose: Pose2D, now_s: float) -> _Next:
        presence = self._looking.outcome(now_s)
        if not isinstance(presence, Presence):
            return presence
        if presence is not Presence.GONE:
            return self._go_on(" I can see it." if presence is Presence.THERE else "")
        self._reroute(self._mind.guide.try_another, pose, now_s)
        return self._await_another

    def _await_another(self, pose: Pose2D, now_s: float) -> _Next:
        outcome = self._rerouting.outcome(now_s)
        if not isinstance(outcome, Answer):
            return outcome
        message = f"{capital(self._legs[0].name)} is gone. {outcome.message}"
        self._replans = self._recoveries = 0
        return self._take(outcome.legs, message) if outcome.legs else Hold(outcome.status, message)

    def _check(self, pose: Pose2D, following: FollowState, now_s: float) -> Event | Hold | None:
        if self._senses.blindness.is_blind:
            return _BLIND
        event = self._watch.check(pose, following, self._senses.obstacles, now_s)
        return self._new_keep_outs.check(self._watch.progress) or event

    def _go_on(self, remark: str = "") -> _Phase | Hold:
        leg, self._legs = self._legs[0], self._legs[1:]
        is_place = not isinstance(leg.aim, Shift | Pause)
        if not self._legs:
            return Hold(Code.ARRIVED, f"Arrived at {leg.name}.{remark}" if is_place else "Done.")
        if is_place and not isinstance(self._legs[0].aim, Shift | Pause):
            self.message = f"Reached {leg.name}. Going on to {self._legs[0].name}."
        self._replans = self._recoveries = 0
        return self._open_leg()

    def _take(self, legs: tuple[Leg, ...], message: str) -> _Phase:
        self._legs, self.message = legs, message
        self.path = np.vstack([leg.path for leg in legs])
        return self._open_leg()

    def _open_leg(self) -> _Phase:
        self.target = self._legs[0].target or self.target
        self._later_m = sum(path_length(leg.path) for leg in self._legs[1:])
        self.distance_left_m = path_length(self._legs[0].path) + self._later_m
        return self._set_off

    def _reroute(
        self, plan: Callable[[Sequence[Leg], Pose2D, Array], Answer], pose: Pose2D, now_s: float
    ) -> None:
        job = partial(plan, self._legs, pose, self._senses.obstacles.points(now_s))
        self._rerouting = Thought(self._submit, job, now_s)

    def _thing_to_see(self) -> SceneObject | None:
        aim = self._legs[0].aim
        is_due = self._lookout and isinstance(aim, Visit) and not aim.passing
        return self.target if is_due and isinstance(self.target, SceneObject) else None
