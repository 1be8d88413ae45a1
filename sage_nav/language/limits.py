"""Reads what an instruction forbids or restricts. None of it may be lost on the way to the query."""

from __future__ import annotations

from sage_nav.language.descriptions import THIS_ROOM, is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.nouns import name_length
from sage_nav.language.places import read_place, read_referent
from sage_nav.language.query import ANY_ROOM, Constraint, Description, Relation


def read_constraint(cursor: Cursor, plan: Itinerary, *, is_reached: bool = False) -> bool:
    """Reads "via the hall", "if it is empty", "in five minutes", "slowly".

    `is_reached` says that the clause has named its goal already.
    """
    start, length = cursor.at, cursor.length("constraint")
    others = ("filler", "then", "goal", "viewpoint", "a_while")
    if length <= max(map(cursor.length, others)) or length < cursor.length("verb") or sees_order(cursor):
        return False
    follows_its_goal = is_reached or (cursor.word(-1) == "," and not plan.after_then and plan.last_goal)
    kind = cursor.take("constraint")
    places: list[Description | None] = [None]
    if kind in ("avoid", "via"):
        places = read_places(cursor, plan) or places
        if kind == "avoid" and places[0] is None and cursor.word().endswith("ing"):
            _skip_clause(cursor)  # "avoid turning left"
        if kind == "via" and (places[0] is None or is_anywhere(places[0])):
            return True  # "look around" and "across the room" choose no route
    elif kind in ("condition", "prohibition"):
        _skip_clause(cursor)
    step = len(plan.steps) - bool(follows_its_goal) if kind == "via" else None
    plan.hints += [
        Relation(type="near", anchors=(place,))
        for place in places
        if kind == "via" and place and place.object
    ]
    text = cursor.text_since(start)
    plan.constraints += [Constraint(type=kind, text=text, place=place, step=step) for place in places]
    return True


def is_anywhere(place: Description) -> bool:
    """A bare "the room" or "the house"."""
    name = place.region or ""
    return place == Description(region=name) and (name == ANY_ROOM or Cursor([name]).sees("building"))


def read_places(cursor: Cursor, plan: Itinerary) -> list[Description | None]:
    """Reads "the kitchen, the hall and the study"."""
    is_here = cursor.word() == "here" or (cursor.word() == "this" and cursor.word(1) in ("room", "area"))
    cursor.at += is_here * (1 + (cursor.word() == "this"))
    places = [THIS_ROOM if is_here else read_referent(cursor, plan.topic)]
    while places[-1] is not None:
        start = cursor.at
        is_linked = cursor.take_word(",") | cursor.take_word("and", "or", "nor")
        place = read_place(cursor) if is_linked and not cursor.sees("verb", "filler", "request") else None
        if place is None or not is_known(place) or cursor.sees("copula"):
            cursor.at = start
            break
        places.append(place)
    return places if places[0] else []


def sees_order(cursor: Cursor) -> bool:
    """Whether "before" or "after" is followed by travel, and so orders the steps and sets no condition."""
    ahead = cursor.length("order")
    is_travel = cursor.meaning("verb", ahead) in ("go", "reach", "take", "carry")
    is_travel |= cursor.meaning("shift", ahead) not in (None, "light") or cursor.word(ahead) == "make"
    return ahead > 0 and is_travel and cursor.word(ahead) != "reaching"


def read_negation(cursor: Cursor, plan: Itinerary) -> bool:
    """A "don't go to" withdraws a goal; any other "don't" limits the whole errand."""
    start = cursor.at
    if cursor.length("constraint") > cursor.length("negation") or not cursor.take("negation"):
        return False
    is_for_good = "never" in cursor.words[start : cursor.at] or cursor.word(-1) == "ever"
    cursor.skip("filler")
    if cursor.take("harmless"):
        return True
    if (cursor.word(-1), cursor.word()) == ("not", ";"):  # "... no, don't"
        plan.call_off(cursor.at)
        return True
    verb = cursor.take("verb")
    plan.nouns_are_goals &= verb is None
    is_a_noun = verb is None and (
        cursor.sees("determiner", "pronoun") or name_length(cursor) > 0 or cursor.word() == "to"
    )
    as_goal = cursor.word() in ("to", "there") and not is_for_good if verb == "go" else is_a_noun
    as_goal &= not (plan.steps and cursor.word(-2) == ";" and cursor.word(-1) == "no" and name_length(cursor))
    enters = cursor.take("goal") or cursor.take("constraint") or verb == "reach"
    places = [read_referent(cursor, plan.topic, 1)] if is_a_noun else read_places(cursor, plan)
    if not cursor.sees("verb") and not (is_a_noun and cursor.word() == "but"):
        _skip_clause(cursor)
    for place in places or [None]:
        if place and as_goal and (verb or is_known(place) or cursor.words[start] != "no"):
            plan.withdraw(place)
        else:
            is_avoided = place and enters
            plan.constraints.append(
                Constraint(
                    type="avoid" if is_avoided else "prohibition", text=cursor.text_since(start), place=place
                )
            )
    return True


def _skip_clause(cursor: Cursor) -> None:
    """Moves to the next comma, "then", or order that no "and" ties to this clause."""
    start = cursor.at
    while cursor.word() not in (",", ";", "then"):
        is_tied = (
            cursor.at == start
            or cursor.word().endswith("ing")
            or cursor.word(-1) in ("and", "or")
            or cursor.sees("not_an_order", ahead=-1)
        )
        if not is_tied and cursor.meaning("verb") in ("go", "reach", "find", "carry"):
            return
        cursor.at += 1
