"""Ranks a map's objects and regions by how well they fit a description."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from sage_nav.geometry import Array, Pose2D
from sage_nav.grounding.glimpsed import is_glimpse, taken_for, with_glimpses
from sage_nav.grounding.layout import Layout
from sage_nav.grounding.replies import pick
from sage_nav.grounding.scores import TIE, Scores, noun_words
from sage_nav.grounding.scoring import Scorer
from sage_nav.grounding.summary import describe, summarize
from sage_nav.grounding.views import Speaker
from sage_nav.language import Description, MapSummary, use_vocabulary, vocabulary
from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.chat import ChatFault
from sage_nav.language.llm import LlmChooser
from sage_nav.language.query import ANY_THING
from sage_nav.language.replies import read_reply
from sage_nav.language.words import singular
from sage_nav.scene import Region, SceneMap, SceneObject
from sage_nav.scene.notes import shape_of
from sage_nav.settings import Settings

MAX_CANDIDATES = 10
_CLEAR_GLIMPSE = 0.65  # under this score, the robot asks before it goes
_CLOSED = (
    "fridge",
    "freezer",
    "cabinet",
    "drawer",
    "locker",
    "box",
    "dishwasher",
    "oven",
    "safe",
    "vending machine",
)


@dataclass(frozen=True)
class Candidate:
    target: SceneObject | Region
    score: float  # 0 to 1
    reasons: tuple[str, ...] = ()  # the factors of the score, such as "in the kitchen: 1.00"


@dataclass(frozen=True)
class Grounding:
    status: Literal["ok", "ambiguous", "not_found"]
    candidates: tuple[Candidate, ...]  # best first, whatever the status
    ties: int  # how many things the words fit as well as the first; with one, "ambiguous" asks "this one?"
    caveat: str | None = None  # a sentence on what was said and does not hold, to be told with any status


class Grounder:
    def __init__(self, scene: SceneMap, settings: Settings) -> None:
        use_vocabulary(settings.vocabulary)
        self._scene, self._settings, self._layout = scene, settings, Layout(scene)
        self._scorer = Scorer(scene, self._layout, settings)
        self._chooser = LlmChooser(settings.llm) if settings.llm else None

    @cached_property
    def summary(self) -> MapSummary:
        return summarize(self._layout)

    def ground(
        self, step: Description, speaker: Pose2D | None = None, floor: int = 0, *, said: str = ""
    ) -> Grounding:
        """`speaker`, on `floor`, is whom "nearest" and "on the left" are measured from.

        With the instruction in `said`, an LLM that the settings name may choose among equals.
        """
        viewer = Speaker.at(speaker, floor, self._layout) if speaker else None
        grounding = self._rank(step, viewer)
        if grounding.status == "not_found":
            return self._next_best(step, viewer) or self._glimpsed(step, viewer) or grounding
        if holder := self._store_of(step, grounding.candidates[0], viewer):
            return holder
        is_described = step.attributes or step.relations or len((step.object or "").split()) > 1
        return self._settled(grounding, said) if said and is_described else grounding

    def warm_up(self, step: Description) -> None:
        """Does the one-off work of both searches."""
        self._rank(step, None)
        self._glimpsed(step, None)

    def matches(self, place: Description) -> list[Candidate]:
        """Everything that the words do not rule out, however many."""
        scores = self._scorer.score(place, None)
        if not scores.possible.any() and (glimpsed := self._glimpsed(place, None)):
            return list(glimpsed.candidates[: glimpsed.ties])
        return [
            Candidate(self._layout.things[scores.rows[at]], float(scores.values[at]))
            for at in np.flatnonzero(scores.possible)
        ]

    def choose(
        self,
        reply: str,
        rivals: Sequence[SceneObject | Region],
        speaker: Pose2D | None = None,
        floor: int = 0,
    ) -> SceneObject | Region | None:
        """The rival that a reply to "which one?" picks; None for a new instruction or no answer."""
        if any(map(is_glimpse, rivals)) and self._with_glimpses:
            return self._with_glimpses.choose(reply, rivals, speaker, floor)
        viewer = Speaker.at(speaker, floor, self._layout) if speaker else None
        rows = np.array([self._row_of[type(rival), rival.id] for rival in rivals], dtype=int)
        meaning = read_reply(reply, self._reply_parser) if len(rows) else None
        index = pick(meaning, rows, self._layout, self._scorer, viewer) if meaning else None
        return None if index is None else rivals[index]

    def is_reply(self, text: str) -> bool:
        """Whether words that pick no rival still try to, and so are no new instruction."""
        meaning = read_reply(text, self._reply_parser)
        return meaning is not None and meaning.only_answers

    @cached_property
    def _row_of(self) -> dict[tuple[type, str], int]:
        return {(type(thing), thing.id): row for row, thing in enumerate(self._layout.things)}

    @cached_property
    def _reply_parser(self) -> BuiltinParser:
        return BuiltinParser(self.summary.names)

    @cached_property
    def _with_glimpses(self) -> Grounder | None:
        scene = with_glimpses(self._scene)
        return Grounder(scene, self._settings) if scene else None

    def _glimpsed(self, place: Description, speaker: Speaker | None) -> Grounding | None:
        """A thing that was joined to its neighbour, or taken for wall, may still show in a glimpse."""
        if place.object in (None, ANY_THING) or self._with_glimpses is None:
            return None
        grounding = self._with_glimpses._rank(place, speaker)
        if grounding.status == "not_found":
            return grounding
        tied, others = grounding.candidates[: grounding.ties], grounding.candidates[grounding.ties :]
        tied = tuple(replace(each, target=taken_for(place, each.target)) for each in tied)
        status = grounding.status if tied[0].score >= _CLEAR_GLIMPSE else "ambiguous"
        caveat = grounding.caveat or "I have only glimpsed it, and may be wrong."
        return Grounding(status, (*tied, *others), grounding.ties, caveat)

    def _rank(self, place: Description, speaker: Speaker | None) -> Grounding:
        scores = self._scorer.score(place, speaker)
        values = _possible_first(scores)
        tied = np.flatnonzero(scores.possible & (values >= TIE * values.max(initial=0)))
        remoteness = self._remoteness(scores.rows, speaker)
        takes_any = place.any or (_is_plural(place) and len(set(self._layout.room[scores.rows[tied]])) == 1)
        if takes_any and speaker and len(tied):  # the best scores among those that will do go to the nearest
            tied = np.union1d(tied, np.flatnonzero(scores.rivals(scores.possible & ~scores.doubtful, 1, TIE)))
            values[tied[np.argsort(remoteness[tied])]] = np.sort(values[tied])[::-1]
        best = np.lexsort((remoteness, -values.round(4)))[:MAX_CANDIDATES]
        things = self._layout.things
        candidates = tuple(
            Candidate(things[scores.rows[at]], round(float(values[at]), 4), scores.reasons(at)) for at in best
        )
        caveat = _caveat(candidates[0], scores.failings(best[0])) if candidates else None
        if not len(tied):
            return Grounding("not_found", candidates, 0, caveat)
        is_sure = (len(tied) == 1 or takes_any) and not scores.doubtful[best[0]]
        return Grounding("ok" if is_sure else "ambiguous", candidates, len(tied), caveat)

    def _remoteness(self, rows: Array, speaker: Speaker | None) -> Array:
        floors_apart = np.abs(self._layout.floor[rows] - (speaker.floor if speaker else 0))
        return 1e4 * floors_apart + (np.abs(self._layout.xy[rows] - speaker.xy) if speaker else 0)

    def _store_of(self, place: Description, best: Candidate, speaker: Speaker | None) -> Grounding | None:
        """ "A drink from the fridge" is in the fridge, and is not the carton on the counter beside it."""
        stores = [each for each in _holders(place) if _is_closed(each)]
        if not (stores and place.any and getattr(place, "task", None)):
            return None
        store = self._rank(stores[0], speaker)
        if store.status == "not_found":
            return None
        center = shape_of(best.target).centroid
        return None if any(shape_of(each.target).covers(center) for each in store.candidates) else store

    def _next_best(self, place: Description, speaker: Speaker | None) -> Grounding | None:
        """Where to look for what the map lacks: in the fridge that was named, or where the need is met."""
        is_inside = getattr(place, "task", None) or any(each.type == "inside" for each in place.relations)
        for anchor in _holders(place):
            if place.need or (is_inside and _is_closed(anchor)):
                holder = self._rank(anchor, speaker)
                caveat = f"My map shows the {noun_words(anchor)}, but no {noun_words(place)}."
                return replace(holder, caveat=caveat) if holder.status != "not_found" else None
        for name in vocabulary().needs.get(place.need or "", {}).get("things", ()):
            (step,) = self._reply_parser.parse(f"go to the {name}").steps or (Description(object=name),)
            update = {
                "object": step.object,
                "region": (place.object and place.region) or step.region,
                "attributes": (),
            }
            if (grounding := self._rank(place.model_copy(update=update), speaker)).status == "ok":
                return grounding
        return None

    def _settled(self, grounding: Grounding, said: str) -> Grounding:
        """Lets the LLM pick among the ties, where it sees a difference that geometry does not."""
        if (
            self._chooser is None
            or grounding.status != "ambiguous"
            or not 1 < grounding.ties <= MAX_CANDIDATES
        ):
            return grounding
        tied = grounding.candidates[: grounding.ties]
        rows = [self._row_of[type(each.target), each.target.id] for each in tied]
        try:
            index = self._chooser.choose(said, tuple(describe(self._layout, row) for row in rows))
        except ChatFault as fault:
            return replace(grounding, caveat=f"The language model could not choose: {fault}.")
        if index is None:
            return grounding
        chosen = Candidate(
            tied[index].target, tied[0].score, (*tied[index].reasons, "chosen by the language model")
        )
        others = (each for each in grounding.candidates if each is not tied[index])
        lowered = tuple(replace(each, score=round(each.score * TIE, 4)) for each in others)
        return Grounding("ok", (chosen, *lowered), 1, grounding.caveat)


def _possible_first(scores: Scores) -> Array:
    """The scores, with those of things that are ruled out scaled to lie below all others."""
    least = scores.values[scores.possible].min(initial=1.0)
    most = scores.values[~scores.possible].max(initial=1e-9)
    return np.where(scores.possible, scores.values, scores.values * min(1.0, TIE * 0.99 * least / most))


def _holders(place: Description) -> list[Description]:
    """The things in, on or by which it is said to be."""
    return [
        anchor.model_copy(update={"region": anchor.region or place.region})
        for relation in place.relations
        if relation.type in ("inside", "near", "on") and not relation.negated
        for anchor in relation.anchors
    ]


def _is_closed(place: Description) -> bool:
    return vocabulary().is_a(place.object or "", *_CLOSED)


def _is_plural(place: Description) -> bool:
    noun = (place.object or "").rpartition(" ")[2]
    return singular(noun) != noun


def _caveat(candidate: Candidate, failings: list[str]) -> str | None:
    return (
        f"The closest match is the {candidate.target.label}, but {' and '.join(failings)}."
        if failings
        else None
    )
