"""Reads the clauses that start with a verb."""

from __future__ import annotations

from sage_nav.language.descriptions import is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.motions import read_travel, read_turn
from sage_nav.language.nouns import name_length, read_noun_phrase
from sage_nav.language.places import read_place, read_referent
from sage_nav.language.query import Description, Step

_TOWARDS = ("to", "into", "onto", "toward", "towards")


def read_order(cursor: Cursor, plan: Itinerary) -> bool:
    if name_length(cursor) > cursor.length("verb"):  # "water cooler"
        return False
    word = cursor.word()
    if word == "take" and cursor.sees("metres", ahead=2):  # "take two steps"
        return cursor.take_word(word) and read_travel(cursor, plan)
    verb = cursor.take("verb")
    if verb == "go":
        _read_go(cursor, plan, word)
    elif verb in ("reach", "find", "search"):
        return _read_sought(cursor, plan, verb)
    elif verb in ("carry", "take"):
        return _read_carry(cursor, plan, word, fetches=verb == "carry")
    elif verb == "put":
        _read_put(cursor, plan)
    elif verb in ("wait", "stop"):
        _read_halt(cursor, plan, verb)
    elif verb == "follow":
        plan.steps.append(Step(**dict(read_place(cursor) or Description()), action="follow"))
    elif verb == "act" or (verb == "turn" and not read_turn(cursor, plan)):
        return _read_chore(cursor, plan, word)
    return verb is not None


def _read_go(cursor: Cursor, plan: Itinerary, word: str) -> None:
    if word in ("move", "walk", "return") and cursor.meaning("determiner") in ("definite", "in_hand"):
        _read_carry(cursor, plan, word, fetches=False)  # "move the box to the hall"
        return
    is_slip = word == "got"  # for "go", but only where a goal follows
    plan.told_to_go |= not is_slip
    if read_travel(cursor, plan, word) or is_slip or cursor.sees("verb"):
        return
    if (place := read_place(cursor)) and (is_known(place) or word in ("goto", "navigate")):  # "go kitchen"
        plan.go(place)


def _read_sought(cursor: Cursor, plan: Itinerary, verb: str) -> bool:
    cursor.take_word("me", "us")
    if (place := read_referent(cursor, plan.topic)) is None:
        return read_travel(cursor, plan)
    plan.go(place, nearby=verb != "reach")
    if verb == "search" and cursor.take_word("for") and (sought := read_referent(cursor, plan.topic)):
        plan.go(sought, nearby=True)
    return True


def _read_carry(cursor: Cursor, plan: Itinerary, word: str, *, fetches: bool) -> bool:
    """Both legs of a carry. To take a thing asks for travel only with a "from" or a "to"."""
    cursor.take_word("me", "us")
    in_hand, start = cursor.meaning("determiner") == "in_hand", cursor.at
    thing = read_referent(cursor, plan.topic)
    from_afar = "from" in cursor.words[start : cursor.at]
    cursor.take_word("up", "back", "over", "out")
    if thing and not in_hand:
        _act_on(thing, plan, word, travels=fetches or from_afar or cursor.word() in _TOWARDS)
        plan.held = plan.topic
    return bool(cursor.take("here")) or read_travel(cursor, plan) or cursor.at > start


def _read_put(cursor: Cursor, plan: Itinerary) -> None:
    """In "put it on the table" the goal is the table, if the thing was to be fetched first."""
    if not cursor.take("pronoun"):
        read_noun_phrase(cursor)
    if plan.held and not any(step.task for step in plan.steps) and cursor.sees("goal", "relation"):
        plan.go(plan.held, "take")
    read_travel(cursor, plan if plan.steps else Itinerary())


def _read_chore(cursor: Cursor, plan: Itinerary, word: str) -> bool:
    thing = read_referent(cursor, plan.topic)
    if thing:
        _act_on(thing, plan, word, travels=False)
    return thing is not None


def _act_on(thing: Description, plan: Itinerary, task: str, *, travels: bool) -> None:
    """By itself "open the door" moves nothing; "go to the hall and open the door" leads to the door."""
    under_way = bool(plan.steps) or plan.told_to_go
    if travels or (under_way and (is_known(thing) or not thing.any)):
        plan.go(thing, task, nearby=True)
    else:
        plan.mention(thing)
        plan.nouns_are_goals = False


def _read_halt(cursor: Cursor, plan: Itinerary, verb: str) -> None:
    if cursor.take_word("for"):
        cursor.take_word("me", "us")
    duration_s = cursor.quantity("seconds")
    names_a_place = not cursor.sees("here") and read_travel(cursor, plan)
    if duration_s is not None:
        plan.steps.append(Step(action="wait", duration_s=abs(duration_s)))
    elif verb == "stop" and not (names_a_place or plan.steps):
        plan.steps.append(Step(action="stop"))
