"""Settles which thing each description in one instruction means, or says what stands in the way of that."""

from __future__ import annotations

from dataclasses import dataclass, field

from sage_nav.geometry import Pose2D
from sage_nav.grounding import Candidate, Grounder, Grounding
from sage_nav.language import Description, Query
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Question, Refusal
from sage_nav.navigator.legs import Thing
from sage_nav.navigator.status import Code
from sage_nav.scene import SceneMap, SceneObject

_LIKELY = 0.75  # of the best score: worth a look if the best is gone
_MAX_OTHERS = 3


@dataclass(frozen=True, eq=False)
class Meant:
    equals: tuple[Thing, ...]  # any of these will do
    likely: tuple[Thing, ...]  # and these, if those are gone
    candidates: tuple[Candidate, ...]

    def others(self, target: Thing) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.likely if thing is not target)[:_MAX_OTHERS]


@dataclass(eq=False)
class Places:
    scene: SceneMap
    grounder: Grounder
    text: str
    query: Query
    chosen: dict[int, Thing]  # by replies to earlier questions about this instruction
    gone: frozenset[str]
    best: bool  # never ask
    caveats: list[str] = field(default_factory=list)
    _slot: int = -1

    def ground(self, place: Description, speaker: Pose2D | None, floor: int) -> Grounding:
        grounding = self.grounder.ground(place, speaker, floor, said=self.text)
        self.caveats += [grounding.caveat] if grounding.caveat else []
        return grounding

    def one(self, place: Description, speaker: Pose2D | None, floor: int) -> Meant:
        """Raises a Refusal that asks which one, or says that there is none."""
        self._slot += 1
        if thing := self.chosen.get(self._slot):
            return Meant((thing,), (), (Candidate(thing, 1.0),))
        grounding = self.ground(place, speaker, floor)
        if grounding.status == "not_found":
            raise Refusal(self.report(place, grounding))
        ties = grounding.candidates[: grounding.ties]
        ties = tuple(each for each in ties if each.target.id not in self.gone) or ties
        only_one_left = len(ties) == 1 < grounding.ties
        if grounding.status == "ambiguous" and not (self.best or only_one_left):
            rivals = tuple(each.target for each in ties)
            question = Question(self.text, self.query, self._slot, rivals, self.chosen)
            message = wording.which_one(rivals, self.scene)
            raise Refusal(Answer(Code.AMBIGUOUS, message, grounding.candidates, question=question))
        likely = [each.target for each in grounding.candidates if each.score >= _LIKELY * ties[0].score]
        return Meant(
            tuple(each.target for each in ties if each.score == ties[0].score),
            tuple(thing for thing in likely if isinstance(thing, SceneObject) and thing.id not in self.gone),
            grounding.candidates,
        )

    def all(self, place: Description, speaker: Pose2D | None, floor: int) -> list[Thing]:
        """Everything that the words fit: where one is to be avoided, to avoid all is safe."""
        grounding = self.ground(place, speaker, floor)
        if grounding.status == "not_found":
            raise Refusal(self.report(place, grounding))
        if grounding.ties > len(grounding.candidates):
            message = f"I know {grounding.ties} that fit {wording.asked_for(place)!r}. Which do you mean?"
            raise Refusal(Answer(Code.AMBIGUOUS, message, grounding.candidates))
        return [each.target for each in grounding.candidates[: grounding.ties]]

    def report(self, place: Description, grounding: Grounding) -> Answer:
        candidates = grounding.candidates
        if grounding.status == "not_found":
            message = wording.none_known(place)
        elif grounding.status == "ambiguous":
            message = wording.which_one([each.target for each in candidates[: grounding.ties]], self.scene)
        else:
            message = f"That is {wording.name_of(candidates[0].target, self.scene)}."
        return Answer(Code(grounding.status), message, candidates)
