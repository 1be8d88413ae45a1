"""Words to a target and a path: parser, grounder, planner."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Sequence
from dataclasses import replace

from sage_nav.errors import Unreachable
from sage_nav.geometry import Array, Pose2D
from sage_nav.grounding import Candidate, Grounder
from sage_nav.language import Description, Query, make_parser
from sage_nav.language.builtin import BuiltinParser
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Context, Refusal
from sage_nav.navigator.guidance.asides import Asides
from sage_nav.navigator.guidance.errand import Errand
from sage_nav.navigator.guidance.places import Places
from sage_nav.navigator.guidance.router import Hindrances, Router
from sage_nav.navigator.legs import Leg, Spot, Thing, Visit
from sage_nav.navigator.status import Code
from sage_nav.planning import Building, Planner
from sage_nav.robots import RobotProfile
from sage_nav.scene import SceneMap
from sage_nav.scene.notes import Notes
from sage_nav.settings import Settings

_NO_PLACE = Answer(Code.NOT_NAVIGATION, "That names no place to go to, so I am staying here.")
_NO_POSE = Answer(Code.NO_POSE, "I do not know where I am, so I will not move.")
_REHEARSAL = "go to the nearest red chair in the kitchen"
_NO_CONTEXT = Context()


class Guide:
    """No request affects another. Bad input, such as empty text or a start in a wall, raises BadInput."""

    planner_class: type[Planner] = Planner

    def __init__(
        self, scene: SceneMap, robot: RobotProfile, settings: Settings, notes: Notes | None = None
    ) -> None:
        self.scene, self.robot, self._settings = scene, robot, settings
        self.notes = notes or Notes()
        self.building = Building(scene, robot, self.planner_class).with_keep_outs(self.notes.keep_outs)
        self._learn_names()

    def with_notes(self, notes: Notes) -> Guide:
        """A guide that shares all that the new notes leave as it is."""
        guide = copy.copy(self)
        guide.notes, guide.building = notes, self.building.with_keep_outs(notes.keep_outs)
        if notes.names != self.notes.names:
            guide._learn_names()
        return guide

    def warm_up(self) -> None:
        """Do all one-off work now, so that none of it happens while a robot moves."""
        self.building.warm_up()
        for step in BuiltinParser().parse(_REHEARSAL).steps:  # never the LLM: that would send it something
            self._grounder.warm_up(step)

    def query(self, text: str, speaker: Pose2D | None = None, floor: int = 0) -> Answer:
        """Rank the thing that the errand is about."""
        places = self._places(text, self._parser.parse(text), {}, _NO_CONTEXT, best=False)
        query, answer = places.query, _NO_PLACE
        if query.aside:
            answer = self._answer(places, speaker, floor, _NO_CONTEXT)
        if place := query.subject or query.topic:
            ranking = places.report(place, places.ground(place, speaker, floor))
            answer = ranking if query.subject else replace(answer, candidates=ranking.candidates)
        return _told(places, answer)

    def matches(self, phrase: str) -> list[Candidate]:
        """All that a phrase such as "red chairs" fits, in no order."""
        query = self._parser.parse(phrase)
        return self._grounder.matches(query.subject or query.topic or Description(object=phrase))

    def plan(
        self,
        text: str,
        start: Pose2D | None,
        *,
        best: bool = False,
        floor: int = 0,
        context: Context = _NO_CONTEXT,
    ) -> Answer:
        """The legs for all that is asked, or none. With `best`, an ambiguous step takes its best match."""
        question = context.question
        if question and (choice := self._grounder.choose(text, question.rivals, start, floor)):
            places = self._places(
                question.text, question.query, question.chosen | {question.slot: choice}, context, best
            )
        elif question and self._grounder.is_reply(text):
            return Answer(Code.AMBIGUOUS, wording.which_one(question.rivals, self.named), question=question)
        else:
            places = self._places(text, self._parser.parse(text), {}, context, best)
        return _told(places, self._answer(places, start, floor, context))

    def plan_to(self, goal_xy: tuple[float, float], start: Pose2D, *, floor: int = 0) -> Answer:
        spot = Spot(f"({goal_xy[0]:.2f}, {goal_xy[1]:.2f})", goal_xy, floor=floor)
        try:
            legs = Router(self.building, Hindrances()).legs(spot, start, floor)
        except Unreachable as error:
            return Answer(Code.UNREACHABLE, str(error))
        return Answer(Code.OK, wording.setting_off(legs, ()), legs=tuple(legs))

    def replan(self, legs: Sequence[Leg], start: Pose2D, obstacles_xy: Array) -> Answer:
        """New paths for the same aims. The message says which passages the obstacles close."""
        router = Router(self.building, Hindrances(legs[0].avoid, obstacles_xy, legs[0].floor))
        cause = wording.blocked(router.closed_passages(legs[0].floor), self.named)
        try:
            rerouted = router.chain([leg.aim for leg in legs], start, legs[0].floor)
        except Unreachable:
            return Answer(Code.BLOCKED, f"{cause}, and I know of no other way, so I have stopped.")
        return Answer(Code.OK, f"{cause}. Going another way.", legs=rerouted)

    def try_another(self, legs: Sequence[Leg], start: Pose2D, obstacles_xy: Array) -> Answer:
        """The errand, with the next likely thing that can be reached in place of the first leg's target."""
        router = Router(self.building, Hindrances(legs[0].avoid, obstacles_xy, legs[0].floor))
        others = legs[0].aim.others if isinstance(legs[0].aim, Visit) else ()
        for number, other in enumerate(others, 1):
            aims = [Visit(other, others[number:]), *(leg.aim for leg in legs[1:])]
            with contextlib.suppress(Unreachable):
                rerouted = router.chain(aims, start, legs[0].floor)
                return Answer(Code.OK, f"Trying {rerouted[0].name}.", legs=rerouted)
        return Answer(Code.TARGET_GONE, "I know of no other that I can reach.")

    def climbs(self, legs: Sequence[Leg]) -> bool:
        return any(leg.floor or self.building.takes_stairs(leg.floor, leg.path) for leg in legs)

    @staticmethod
    def is_lesson(text: str) -> bool:
        """Quick, as it asks no model."""
        aside = BuiltinParser().parse(text).aside
        return aside is not None and aside.is_lesson

    def _learn_names(self) -> None:
        self.named = self.notes.named(self.scene)  # the map, with the names that were taught
        self._grounder = Grounder(self.named, self._settings)
        self._parser = make_parser(self._settings, self._grounder.summary)

    def _places(
        self, text: str, query: Query, chosen: dict[int, Thing], context: Context, best: bool
    ) -> Places:
        gone = context.gone.union(self.notes.gone)
        return Places(self.named, self._grounder, text, query, chosen, gone, best)

    def _answer(self, places: Places, pose: Pose2D | None, floor: int, context: Context) -> Answer:
        try:
            if places.query.aside:
                return Asides(places, self.notes, pose, floor).answer(places.query.aside)
            if places.query.status != "ok":
                return _NO_PLACE
            if pose is None:
                return _NO_POSE
            return Errand(self.building, places, context, self.notes.home, pose, floor).plan()
        except Refusal as refusal:
            return refusal.answer


def _told(places: Places, answer: Answer) -> Answer:
    """The answer, with what the grounder and the parser have to add, such as that the LLM was not reached."""
    notice = [f"({places.query.notice})"] if places.query.notice else []
    return replace(answer, message=" ".join([answer.message, *dict.fromkeys(places.caveats), *notice]))
