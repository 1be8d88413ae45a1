"""The steps of an instruction to legs: all of them, or none."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from shapely.geometry.base import BaseGeometry

from sage_nav.errors import Unreachable
from sage_nav.geometry import Pose2D
from sage_nav.grounding import Candidate
from sage_nav.language import Description, Query, Step
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Context, Refusal
from sage_nav.navigator.guidance.places import Places
from sage_nav.navigator.guidance.router import Hindrances, Router
from sage_nav.navigator.keep_outs import area_round
from sage_nav.navigator.legs import Aim, Leg, Pause, Shift, Spot, Visit
from sage_nav.navigator.status import Code
from sage_nav.planning import Building
from sage_nav.scene.notes import Home

MAX_STEPS = 50
MAX_MOVE_M = 100.0
MAX_TURN_RAD = 4 * math.tau
MAX_WAIT_S = 3600.0

_UNSTATED_MOVE_M = 0.5
_TURN_PART_RAD = math.tau / 3  # a follower turns the short way round
_BEARINGS_RAD = {"forward": 0.0, "left": math.pi / 2, "backward": math.pi, "right": -math.pi / 2}


@dataclass(eq=False)
class Errand:
    building: Building
    places: Places
    context: Context
    home: Home | None
    start: Pose2D
    floor: int
    _legs: list[Leg] = field(default_factory=list)

    def plan(self) -> Answer:
        """Raises a Refusal."""
        query = self.places.query
        candidates: tuple[Candidate, ...] = ()
        _check_possible(query)
        router = Router(self.building, Hindrances(self._avoided(), self.context.obstacles_xy, self.floor))
        for number, step in enumerate(query.steps):
            for via in (c.place for c in query.constraints if c.type == "via" and (c.step or 0) == number):
                if via and not _is_same_place(via, step):
                    self._visit(router, via, passing=True)
            if step.action == "go":
                ranked = self._visit_for_task(router, step) if step.task else self._visit(router, step)
                candidates = ranked if step is query.subject else candidates
            for aim in self._aims(step, query.steps[number + 1 :]):
                self._add(router, aim)
        if all(isinstance(leg.aim, Pause) for leg in self._legs):
            raise Refusal(Answer(Code.NOT_NAVIGATION, "I am staying here.", is_aside=True))
        return Answer(Code.OK, wording.setting_off(self._legs, query.steps), candidates, tuple(self._legs))

    @property
    def _here(self) -> tuple[Pose2D, int]:
        """Where the legs so far end."""
        return (self._legs[-1].end, self._legs[-1].floor) if self._legs else (self.start, self.floor)

    def _avoided(self) -> tuple[tuple[int, BaseGeometry], ...]:
        places = [c.place for c in self.places.query.constraints if c.type == "avoid" and c.place]
        things = [thing for place in places for thing in self.places.all(place, self.start, self.floor)]
        return tuple((thing.floor, area_round(thing)) for thing in things)

    def _visit(self, router: Router, place: Description, passing: bool = False) -> tuple[Candidate, ...]:
        meant = self.places.one(place, *self._here)
        visits = [Visit(target, meant.others(target), passing) for target in meant.equals]
        try:
            self._legs += router.nearest(visits, *self._here)
        except Unreachable as error:
            raise Refusal(Answer(Code.UNREACHABLE, str(error), meant.candidates)) from error
        return tuple(sorted(meant.candidates, key=lambda each: each.target is not self._legs[-1].target))

    def _visit_for_task(self, router: Router, step: Step) -> tuple[Candidate, ...]:
        """Maps lack most small things, so for "wash the dishes" it goes where they were said to be."""
        follows_a_goal = bool(self._legs and self._legs[-1].target)
        try:
            return self._visit(router, step)
        except Refusal as refusal:
            place = _whereabouts(step)
            is_at_hand = follows_a_goal and any(each.loose for each in step.relations)
            if refusal.answer.status is not Code.NOT_FOUND or not (place or is_at_hand):
                raise
            self.places.caveats.insert(0, refusal.answer.message)
        return self._visit(router, place) if place else ()

    def _add(self, router: Router, aim: Aim) -> None:
        try:
            self._legs += router.legs(aim, *self._here)
        except Unreachable as error:
            raise Refusal(Answer(Code.UNREACHABLE, str(error))) from error

    def _aims(self, step: Step, later: tuple[Step, ...]) -> Iterator[Aim]:
        """Of a step that names no place."""
        leads_on = any(each.action == "go" for each in later)  # "go straight on, then to the sofa"
        if step.action == "move" and not (step.distance_m is None and leads_on):
            yield _move(step)
        elif step.action == "turn":
            yield from _turn(step.angle_rad or 0.0)
        elif step.action == "wait" and step.duration_s and later:  # after the last step it waits anyway
            yield Pause(step.duration_s)
        elif step.action in ("go_back", "come"):
            yield self._back()
        elif step.action == "go_home":
            yield self._home()

    def _back(self) -> Spot:
        pose = self.start if self._legs else self.context.back
        if pose is None:
            raise Refusal(Answer(Code.NOT_FOUND, "I have not come from anywhere yet."))
        return Spot("where I set off", pose[:2], pose.yaw, self.floor)

    def _home(self) -> Spot:
        if self.home:
            return Spot("home", self.home.point, self.home.yaw, self.home.floor)
        pose = self.context.home or self.start
        return Spot("home", pose[:2], pose.yaw, self.floor)


def _check_possible(query: Query) -> None:
    steps = query.steps
    reasons = [
        f"I cannot keep to {constraint.text!r}"
        for constraint in query.constraints
        if constraint.type not in ("avoid", "via") or constraint.place is None
    ]
    if len(steps) > MAX_STEPS:
        reasons.append(f"That has {len(steps)} steps, and I take {MAX_STEPS} at most")
    for number, step in enumerate(steps, 1):
        if step.action == "follow" or (step.action, number) == ("come", 1):
            reasons.append("I cannot tell where people are")
        elif step.action == "wait" and step.duration_s is None and number < len(steps):
            reasons.append("I was not told how long to wait")
        elif (step.duration_s or 0) > MAX_WAIT_S and number < len(steps):
            reasons.append(f"I wait for {MAX_WAIT_S:g} s at most before I go on")
        elif (step.distance_m or 0) > MAX_MOVE_M or abs(step.angle_rad or 0) > MAX_TURN_RAD:
            reasons.append(f"I move {MAX_MOVE_M:g} m and turn {math.degrees(MAX_TURN_RAD):g} degrees at most")
    if reasons:
        raise Refusal(Answer(Code.UNSUPPORTED, f"{reasons[0]}, so I will not move."))


def _whereabouts(step: Step) -> Description | None:
    """The thing or the room at which the object of a step is said to be."""
    for relation in step.relations:
        if relation.type in ("inside", "on", "near", "next_to") and not (relation.loose or relation.negated):
            for anchor in relation.anchors:
                return anchor.model_copy(update={"region": anchor.region or step.region})
    return Description(region=step.region, floor=step.floor) if step.object and step.region else None


def _is_same_place(via: Description, step: Step) -> bool:
    """As in "go through the door", where the door is all the goal that there is."""
    return all(getattr(step, name) == value for name, value in via)


def _move(step: Step) -> Shift:
    direction = step.direction or "forward"
    distance_m = _UNSTATED_MOVE_M if step.distance_m is None else step.distance_m
    x, y = Pose2D(0.0, 0.0, _BEARINGS_RAD[direction]).apply((distance_m, 0.0)).tolist()
    return Shift(f"move {distance_m:.3g} m {direction}", Pose2D(x, y))


def _turn(angle_rad: float) -> list[Shift]:
    parts = math.ceil(abs(angle_rad) / _TURN_PART_RAD - 1e-9)
    name = f"turn {abs(math.degrees(angle_rad)):.0f} degrees {'left' if angle_rad > 0 else 'right'}"
    return [Shift(name, Pose2D(0.0, 0.0, angle_rad / parts))] * parts if parts > 0 else []
