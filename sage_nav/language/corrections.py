"""Reads the words that take back what was said: "no, the bed", "never mind", "hang on"."""

from __future__ import annotations

from itertools import takewhile

from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary

_AFTER_A_CORRECTION = ("determiner", "verb", "filler", "request", "desire", "and", "then", "negation")
_AFTER_A_PAUSE = ("verb", "shift", "direction", "request", "order")


def sees_correction(cursor: Cursor) -> bool:
    """ "Ignore that chair" is not "ignore that" with a new goal."""
    length = cursor.length("correction")
    may_point = cursor.word(length - 1) == "that" and cursor.word(length - 2) not in ("scratch", "make")
    opens_a_clause = cursor.word(length) in (",", ";") or cursor.sees(*_AFTER_A_CORRECTION, ahead=length)
    return length > 0 and (opens_a_clause or not may_point)


def read_correction(cursor: Cursor, plan: Itinerary) -> bool:
    if not sees_correction(cursor):
        return False
    amends = cursor.length("amendment") == cursor.length("correction")
    cursor.take("correction")
    plan.speaker_acts = False
    if amends and _sees_a_route(cursor):
        plan.drop_route()
    elif not _only_adds(cursor, plan):
        cursor.take("stays")
        plan.take_back(cursor.at)
    return True


def read_hesitation(cursor: Cursor, plan: Itinerary) -> bool:
    """ "Go to the sofa, hold on" asks for no drive yet, unlike "go to the sofa and wait"."""
    is_pause = cursor.length("pause") > cursor.length("hesitation")
    if cursor.at == 0 or not (is_pause or cursor.sees("hesitation")):
        return False
    if (is_pause and _is_led_up_to(cursor)) or _ends_a_description(cursor):
        return False
    cursor.take("pause" if is_pause else "hesitation")
    cursor.skip("filler")
    while cursor.take_word(",", ";"):
        cursor.skip("filler")
    is_order = cursor.sees(*_AFTER_A_PAUSE) and not cursor.sees("pause", "hesitation")
    if cursor.sees("then") or cursor.word() == "and" or (is_pause and is_order):
        return False  # "go to the sofa, wait, come back"
    plan.nouns_are_goals = True
    if _sees_a_route(cursor):
        plan.drop_route()
    else:
        plan.take_back(cursor.at)
    return True


def _is_led_up_to(cursor: Cursor) -> bool:
    """As "wait" is by "and just" or "when you get there,"."""
    gap = cursor.word(-1) in (",", "just", "please")
    follows_then = any(cursor.length("then", -gap - words) >= words for words in (1, 2))
    return follows_then or cursor.word(-1 - gap) in ("and", "to", "there", "arrive")


def _ends_a_description(cursor: Cursor) -> bool:
    """As in "the bench where people wait"."""
    clause = takewhile(lambda word: word not in (",", ";"), reversed(cursor.words[: cursor.at]))
    return not {"where", "which", "who"}.isdisjoint(clause)


def _sees_a_route(cursor: Cursor) -> bool:
    return bool(cursor.meaning("constraint", ahead=cursor.word() == ",") == "via")


def _only_adds(cursor: Cursor, plan: Itinerary) -> bool:
    """ "No rush", "actually, it is by the door" and "I am hungry, I had no lunch" take nothing back."""
    is_lack = cursor.word(-1) == "no" and cursor.word() not in (",", ";")
    is_stress = (cursor.word(-1), cursor.word()) == ("actually", ";") and cursor.word(-2) not in (";", "no")
    if not plan.steps and (is_lack or is_stress):
        return True
    return cursor.sees("harmless") or cursor.sees("it_is", ahead=cursor.word() == ",")
