"""Reads what an instruction forbids or restricts. None of it may be lost on the way to the query."""

from __future__ import annotations

from sage_nav.language.descriptions import is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.places import read_referent
from sage_nav.language.query import ANY_ROOM, Constraint, Description


def read_constraint(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "via the hall", "if it is empty", "in five minutes", "slowly"."""
    start, length = cursor.at, cursor.length("constraint")
    if length <= max(map(cursor.length, ("filler", "then", "goal"))) or length < cursor.length("verb"):
        return False
    kind, place = cursor.take("constraint"), None
    if kind in ("avoid", "via"):
        place = read_referent(cursor, plan.topic)
        if kind == "via" and place in (None, Description(region=ANY_ROOM)):
            return True  # "look around" and "across the room" choose no route
    elif kind in ("condition", "prohibition"):
        _skip_clause(cursor)
    plan.constraints.append(Constraint(type=kind, text=cursor.text_since(start), place=place))
    return True


def read_negation(cursor: Cursor, plan: Itinerary) -> bool:
    """A "don't go to" withdraws a goal; any other "don't" limits the whole errand."""
    start = cursor.at
    if not cursor.take("negation"):
        return False
    cursor.skip("filler")
    if cursor.take("harmless"):
        return True
    if (cursor.word(-1), cursor.word()) == ("not", ";"):  # "... no, don't"
        plan.steps.clear()
        return True
    verb = cursor.take("verb")
    plan.nouns_are_goals &= verb is None
    as_goal = (
        cursor.word() in ("to", "there") if verb == "go" else verb is None and not cursor.sees("constraint")
    )
    enters = cursor.take("goal") or cursor.take("constraint") or verb == "reach"
    place = read_referent(cursor, plan.topic)
    if not cursor.sees("verb"):
        _skip_clause(cursor)
    if place and as_goal and (verb or is_known(place)):
        plan.withdraw(place)
    else:
        text = cursor.text_since(start)
        plan.constraints.append(
            Constraint(type="avoid" if place and enters else "prohibition", text=text, place=place)
        )
    return True


def _skip_clause(cursor: Cursor) -> None:
    """Moves to the next comma, "then", or order that no "and" ties to this clause."""
    start = cursor.at
    while cursor.word() not in (",", ";", "then"):
        is_tied = (
            cursor.at == start or cursor.word(-1) in ("and", "or") or cursor.sees("not_an_order", ahead=-1)
        )
        if not is_tied and cursor.meaning("verb") in ("go", "reach", "find", "carry"):
            return
        cursor.at += 1
