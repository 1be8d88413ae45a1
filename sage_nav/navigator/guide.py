"""Words to a target and a path: parser, grounder, planner."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely

from sage_nav.errors import Unreachable
from sage_nav.geometry import Array, GridFrame, Pose2D, path_length
from sage_nav.grounding import Candidate, Grounder, Grounding
from sage_nav.language import Query, Step, make_parser
from sage_nav.language.builtin import BuiltinParser
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Leg
from sage_nav.navigator.status import Code
from sage_nav.planning import Planner
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject
from sage_nav.settings import Settings

_NO_PLACE = "That names no place to go to. Try: go to the kitchen."
_REHEARSAL = "go to the nearest red chair in the kitchen"
_BESIDE_M = 1.0  # a path ends about this far short of its target


class Guide:
    """No request affects another. Bad input, such as empty text or a start in a wall, raises BadInput."""

    planner_class: type[Planner] = Planner

    def __init__(self, scene: SceneMap, robot: RobotProfile, settings: Settings) -> None:
        self.scene, self.robot = scene, robot
        labels = [thing.label for thing in scene.objects] + [region.label for region in scene.regions]
        self._parser = make_parser(settings, labels)
        self._grounder = Grounder(scene, settings)
        self._planners: dict[int, Planner] = {}

    def warm_up(self) -> None:
        """Do all one-off work now, so that none of it happens while a robot moves."""
        for floor in range(len(self.scene.floors)):
            self._planner(floor)
        _rehearse_planning(self.robot)
        for step in BuiltinParser().parse(_REHEARSAL).steps:  # never the LLM: that would send it something
            self._grounder.ground(step)

    def query(self, text: str, speaker: Pose2D | None = None) -> Answer:
        """Rank the thing that the errand is about."""
        query = self._parser.parse(text)
        if query.status != "ok" or query.subject is None:
            return _told(query, Answer(Code.NOT_NAVIGATION, _NO_PLACE))
        return _told(query, self._report(query.subject, self._grounder.ground(query.subject, speaker)))

    def plan(self, text: str, start: Pose2D, *, best: bool = False, floor: int = 0) -> Answer:
        """A leg for each place named, or none at all. With `best`, an ambiguous step takes its best match."""
        query = self._parser.parse(text)
        return _told(query, _refusal(query) or self._plan_legs(query, start, best, floor))

    def plan_to(self, goal_xy: tuple[float, float], start: Pose2D, *, floor: int = 0) -> Answer:
        name = f"({goal_xy[0]:.2f}, {goal_xy[1]:.2f})"
        try:
            leg = Leg(None, name, self._planner(floor).plan(start, goal_xy))
        except Unreachable as error:
            return Answer(Code.UNREACHABLE, f"I cannot reach {name}: {error}")
        return Answer(Code.OK, wording.setting_off([name], ()), legs=(leg,))

    def _plan_legs(self, query: Query, start: Pose2D, best: bool, floor: int) -> Answer:
        steps = [step for step in query.steps if step.action == "go"]
        legs: list[Leg] = []
        candidates: tuple[Candidate, ...] = ()
        for step in steps:
            answer = self._plan_step(step, start, best, floor)
            if answer.status is not Code.OK:
                return answer
            legs += answer.legs
            candidates = answer.candidates if step is query.subject else candidates
            start = Pose2D(*legs[-1].path[-1].tolist())
        message = wording.setting_off([leg.name for leg in legs], steps)
        return Answer(Code.OK, message, candidates, tuple(legs))

    def _plan_step(self, step: Step, start: Pose2D, best: bool, floor: int) -> Answer:
        grounding = self._grounder.ground(step, start, floor)
        if grounding.status == "not_found" or (grounding.status == "ambiguous" and not best):
            return self._report(step, grounding)
        candidates = grounding.candidates
        equals = [candidate.target for candidate in candidates if candidate.score == candidates[0].score]
        try:
            target, path = _shortest_way(self._planner(floor), start, equals)
        except Unreachable as error:
            name = wording.name_of(equals[0], self.scene)
            return Answer(Code.UNREACHABLE, f"I cannot reach {name}: {error}", candidates)
        chosen_first = tuple(sorted(candidates, key=lambda candidate: candidate.target is not target))
        return Answer(Code.OK, "", chosen_first, (Leg(target, wording.name_of(target, self.scene), path),))

    def _report(self, step: Step, grounding: Grounding) -> Answer:
        candidates = grounding.candidates
        if grounding.status == "not_found":
            message = f"I know of no {wording.asked_for(step)}."
        elif grounding.status == "ambiguous":
            rivals = [rival.target for rival in candidates[: grounding.ties]]
            message = wording.which_one(rivals, self.scene)
        else:
            message = f"That is {wording.name_of(candidates[0].target, self.scene)}."
        return Answer(Code(grounding.status), message, candidates)

    def _planner(self, floor: int) -> Planner:
        if floor not in self._planners:
            self._planners[floor] = self.planner_class(self.scene, self.robot, floor)
        return self._planners[floor]


def _shortest_way(
    planner: Planner, start: Pose2D, targets: Sequence[SceneObject | Region]
) -> tuple[SceneObject | Region, Array]:
    """The target with the shortest path, and that path. If there is none, the first one's Unreachable."""
    way, shortest_m, errors = None, math.inf, []
    for target in targets:
        outline = target.polygon if isinstance(target, Region) else target.outline()
        as_the_crow_flies_m = shapely.MultiPoint(outline).convex_hull.distance(shapely.Point(start[:2]))
        if as_the_crow_flies_m > shortest_m + _BESIDE_M:
            continue
        try:
            path = planner.plan(start, target)
        except Unreachable as error:
            errors.append(error)
            continue
        if path_length(path) < shortest_m:
            way, shortest_m = (target, path), path_length(path)
    if way is None:
        raise errors[0]
    return way


def _refusal(query: Query) -> Answer | None:
    """Why the robot will not set off: doing part of an instruction is worse than doing none."""
    if query.status != "ok":
        return Answer(Code.NOT_NAVIGATION, _NO_PLACE)
    if query.constraints:
        return Answer(
            Code.UNSUPPORTED, f"I cannot keep to {query.constraints[0].text!r}, so I will not move."
        )
    for number, step in enumerate(query.steps, 1):
        # Every leg ends with a stop, and after the last one the robot waits anyway.
        if step.action not in ("go", "stop") and (step.action, number) != ("wait", len(query.steps)):
            action = step.action.replace("_", " ")
            return Answer(Code.UNSUPPORTED, f"I cannot do step {number} ({action}), so I will not move.")
    return None if query.subject else Answer(Code.NOT_NAVIGATION, _NO_PLACE)


def _told(query: Query, answer: Answer) -> Answer:
    """The answer, with the parser's notice, such as that the LLM was not reached."""
    notice = f" ({query.notice})" if query.notice else ""
    return Answer(answer.status, answer.message + notice, answer.candidates, answer.legs)


def _rehearse_planning(robot: RobotProfile) -> None:
    """Plan to each kind of target in a bare room, which compiles every kernel for any real map."""
    side_m = 4 * robot.radius_m + 4
    frame = GridFrame(0.0, 0.0, side_m / 80, 80, 80)
    unbounded = np.full(frame.shape, np.inf, np.float32)
    grid = FloorGrid(frame, np.zeros_like(unbounded), unbounded, unbounded, np.zeros(frame.shape, bool))
    room = Region(id="room", label="room", polygon=((0, 0), (side_m, 0), (side_m, side_m), (0, side_m)))
    box = SceneObject(
        id="box", label="box", center=(side_m - 1, side_m - 1, 0), size=(1, 1, 1), region=room.id
    )
    planner = Planner(SceneMap((box,), (room,), (grid,)), robot)
    for target in (box, room, (side_m / 2, side_m / 2)):
        planner.plan(Pose2D(side_m / 4, side_m / 4), target)
