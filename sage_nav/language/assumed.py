"""Where a chore or a remark leads, for a robot that takes every instruction to ask for travel."""

from __future__ import annotations

from collections.abc import Callable

from sage_nav.language.descriptions import changed, is_known, whereabouts
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.limits import is_anywhere
from sage_nav.language.places import read_place
from sage_nav.language.query import Description, Step
from sage_nav.language.shifts import read_shift


def assume_travel(words: list[str], plan: Itinerary, may_be_mapped: Callable[[Step], bool]) -> None:
    """Leaves out the goals that no map lists, and with none left takes the places that are named."""
    steps = [_findable(step, plan.has_chore, may_be_mapped) for step in plan.steps]
    said, plan.steps = plan.steps, [step for step in steps if step]
    forbids = plan.excluded or any(limit.type != "via" for limit in plan.constraints)
    if not (plan.steps or plan.errand or plan.aside or forbids):
        _visit_what_is_named(words, plan)
    plan.steps = plan.steps or ([] if plan.wish or plan.errand else said)


def _findable(step: Step, has_chore: bool, may_be_mapped: Callable[[Step], bool]) -> Step | None:
    """One with a task leads to where its thing is said to be, should the map lack that."""
    if step.action != "go":
        return step
    if any(not relation.loose for relation in whereabouts(step)) and step.object:
        return step if step.task or (may_be_mapped(step) and not has_chore) else changed(step, task="visit")
    return step if may_be_mapped(step) else None


def _visit_what_is_named(words: list[str], plan: Itinerary) -> None:
    """The places of one sentence, in turn: of one that reads as an order, if there is one."""
    text = " ".join(words).replace("; it needs", ", needs").replace("; it has to", ", has to")  # they run on
    sentences = [Cursor([*sentence.split(), ";"]) for sentence in text.split(";")]
    sentences.sort(key=lambda sentence: sentence.sees("subject", "it_is"))
    places = next(filter(None, map(_places_in, sentences)), [])
    visits = Itinerary()
    if not places:
        _read_any_shift(Cursor(words), visits)
    elif plan.has_chore or not plan.wish or len(places) > 1:
        for place in places:
            visits.after_then = True
            visits.go(place, "move" if place is not places[-1] else "visit")
    plan.steps, plan.constraints = visits.steps, [] if visits.steps else plan.constraints


def _read_any_shift(cursor: Cursor, plan: Itinerary) -> None:
    """After words that are not known: "I beseech you to advance a metre"."""
    while not cursor.done:
        start = cursor.at
        if not (cursor.sees("verb", "shift") and read_shift(cursor, plan)):
            cursor.at = start + 1


def _places_in(sentence: Cursor) -> list[Description]:
    """Of a thing that is not known, where it is: "see if my keys are by the sofa"."""
    places = []
    while not sentence.done:
        is_named = sentence.meaning("determiner") not in (None, "in_hand") and sentence.word() != "your"
        if (place := read_place(sentence) if is_named else None) is None:
            sentence.at += 1
        elif (is_known(place) or place.relations) and not vocabulary().is_a(place.object or "", "person"):
            is_placed_next = sentence.sees("copula") and sentence.sees("relation", ahead=1)
            places += (
                [] if is_anywhere(place) or (is_placed_next and sentence.word() in ("is", "are")) else [place]
            )
    return places
