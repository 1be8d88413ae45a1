"""Words to a target and a path: parser, grounder, planner."""

from __future__ import annotations

from sage_nav.errors import Unreachable
from sage_nav.geometry import Pose2D
from sage_nav.grounding import Grounder, Grounding
from sage_nav.language import Query, Step, make_parser
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Leg
from sage_nav.navigator.status import Code
from sage_nav.planning import Planner
from sage_nav.robots import RobotProfile
from sage_nav.scene import SceneMap
from sage_nav.settings import Settings

_NO_PLACE = "That names no place to go to. Try: go to the kitchen."


class Guide:
    """No request affects another. Bad input, such as empty text or a start in a wall, raises BadInput."""

    def __init__(self, scene: SceneMap, robot: RobotProfile, settings: Settings) -> None:
        self.scene, self.robot = scene, robot
        self._parser = make_parser(settings)
        self._grounder = Grounder(scene, settings)
        self._planners: dict[int, Planner] = {}

    def warm_up(self) -> None:
        """Do all one-off work now, so that none of it happens while a robot moves."""
        for floor in range(len(self.scene.floors)):
            self._planner(floor).warm_up()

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
        legs, rankings = [], []
        for step in steps:
            grounding = self._grounder.ground(step, start)
            if grounding.status == "not_found" or (grounding.status == "ambiguous" and not best):
                return self._report(step, grounding)
            target = grounding.candidates[0].target
            name = wording.name_of(target, self.scene)
            try:
                legs.append(Leg(target, name, self._planner(floor).plan(start, target)))
            except Unreachable as error:
                return Answer(Code.UNREACHABLE, f"I cannot reach {name}: {error}", grounding.candidates)
            rankings.append(grounding.candidates)
            start = Pose2D(*legs[-1].path[-1].tolist())
        message = wording.setting_off([leg.name for leg in legs], steps)
        return Answer(Code.OK, message, dict(zip(steps, rankings, strict=True))[query.subject], tuple(legs))

    def _report(self, step: Step, grounding: Grounding) -> Answer:
        targets = [candidate.target for candidate in grounding.candidates]
        if grounding.status == "not_found":
            message = f"I know of no {wording.asked_for(step)}."
        elif grounding.status == "ambiguous":
            message = wording.which_one(targets, self.scene)
        else:
            message = f"That is {wording.name_of(targets[0], self.scene)}."
        return Answer(Code(grounding.status), message, grounding.candidates)

    def _planner(self, floor: int) -> Planner:
        if floor not in self._planners:
            self._planners[floor] = Planner(self.scene, self.robot, floor)
        return self._planners[floor]


def _refusal(query: Query) -> Answer | None:
    """Why the robot will not set off: doing part of an instruction is worse than doing none."""
    if query.status != "ok" or query.subject is None:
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
    return None


def _told(query: Query, answer: Answer) -> Answer:
    """The answer, with the parser's notice, such as that the LLM was not reached."""
    notice = f" ({query.notice})" if query.notice else ""
    return Answer(answer.status, answer.message + notice, answer.candidates, answer.legs)
