"""Reads a turn, or a move by a distance, whose words may come in any order: "45 degrees to the left"."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import takewhile

from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.motions import FACING, move, read_travel
from sage_nav.language.nouns import may_be_a_verb, name_length
from sage_nav.language.places import read_place
from sage_nav.language.query import Constraint, Direction, Step

_SLIGHT_TURN_DEG = 20.0
_MAX_PART_WORDS = 12
_MAX_SHIFT_WORDS = 40  # keeps the time linear on a long run of such words
_WAYS = ("ward", "wards")  # "forward" is a way to go, while "ahead" may be a place
# Of wordings that are as long, the first counts.
_PARTS = ("in_place", "slightly", "part_turn", "direction", "about_turn", "shift", "filler", "shift_padding")
_AFTER_AN_ANGLE = (*_PARTS, "and", "then", "order", "verb", "constraint", "relation")


@dataclass
class _Said:
    verb: str | None = None  # a meaning of `shift`, "go", or "new" for one that is not known
    direction: Direction | None = None
    distance_m: float | None = None
    angle_deg: float | None = None
    usual_deg: float | None = None  # of "around" and "slightly", unless an angle is given
    is_whole: bool = False  # its clause says nothing else


def read_shift(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    if cursor.sees("in_place") and cursor.word(cursor.length("in_place")) == ",":
        cursor.at += cursor.length("in_place") + 1
        cursor.skip("filler", "request")
    is_first = cursor.sees("verb", "shift")
    opens = plan.nouns_are_goals and not cursor.sees("copula", "pronoun", ahead=-1)
    said = _read_parts(cursor, takes_any_verb=opens)
    words = cursor.words[start : cursor.at]
    if not _is_an_order(said, cursor, is_first, opens) or _is_a_warning(said, words):
        return False
    follows_a_turn = bool(plan.steps) and plan.steps[-1].action == "turn"
    if (angle_rad := _angle_of(said, follows_a_turn)) is not None:
        is_placed = cursor.meaning("relation") in ("near", "next_to", "in_front_of")
        if is_placed and cursor.meaning("constraint") not in ("time", "speed"):  # "turn left at the fridge"
            cursor.take("relation")
            if place := read_place(cursor):
                plan.go(place)
        side: Direction = "left" if angle_rad >= 0 else "right"
        plan.steps.append(Step(action="turn", direction=side, angle_rad=angle_rad))
        if cursor.word() in FACING:
            read_travel(cursor, plan)
    elif _is_a_move(said, cursor):
        usual: Direction = "backward" if said.verb == "reverse" else "forward"
        plan.steps.append(move(said.direction or usual, said.distance_m))
        if "without" in words and said.direction in ("left", "right"):  # a base may have to turn for it
            plan.constraints.append(Constraint(type="prohibition", text=cursor.text_since(start)))
    else:
        return False
    has_more = not cursor.sees("constraint") and cursor.number() is not None
    if has_more or (cursor.word() == "a" and cursor.sees("ordinal", ahead=1)):
        # "A metre twenty" and "a seventh of a turn" are not understood, and a part of them would be wrong.
        plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
    plan.told_to_go |= said.verb == "go"
    return True


def _is_an_order(said: _Said, cursor: Cursor, has_verb_first: bool, opens: bool) -> bool:
    """Unlike "(it is) two metres to the left", "a left turn is tight" and "do the right thing"."""
    if said.is_whole:
        return has_verb_first or opens
    if cursor.sees("copula"):
        return False
    is_plain = said.verb in ("go", "turn", "reverse") and has_verb_first
    return is_plain or (
        said.verb in (None, "light", "turn") and (opens or has_verb_first) and cursor.sees("goal")
    )


def _is_a_warning(said: _Said, words: list[str]) -> bool:
    """As in "child two metres ahead" and "one step behind you", which say where something is."""
    if said.distance_m is None or said.verb not in (None, "new"):
        return False
    if said.verb is None:
        return "behind" in words
    return not (Cursor(words).sees("direction", ahead=1) or any(word.endswith(_WAYS) for word in words))


def _opens_with_a_new_verb(cursor: Cursor) -> bool:
    """Unlike "later turn left", "skip turning left" and "imagine turning left"."""
    is_known = cursor.sees("verb", "number", "amount", "constraint", "negation", *_PARTS)
    return may_be_a_verb(cursor) and not is_known and not cursor.word(1).endswith("ing")


def _angle_of(said: _Said, follows_a_turn: bool) -> float | None:
    """Counter-clockwise; None if it is no turn."""
    has_side = said.direction in ("left", "right")
    turns = said.verb in ("turn", "face") or (
        has_side and (said.verb == "light" or (follows_a_turn and not said.verb))
    )
    if said.distance_m is not None:
        return None
    if said.angle_deg is not None and (turns or has_side):
        angle_deg = said.angle_deg
    elif turns and (has_side or said.usual_deg == 180):
        angle_deg = said.usual_deg or 90.0
    elif turns and said.direction == "backward":
        angle_deg = 180.0
    else:
        return None
    return math.radians(angle_deg) * (-1 if said.direction == "right" else 1)


def _is_a_move(said: _Said, cursor: Cursor) -> bool:
    if said.distance_m is None:
        is_complete = said.is_whole or cursor.word() == "from" or cursor.sees("constraint")
        return said.verb == "reverse" and (is_complete or cursor.meaning("verb") == "turn")
    has_a_way = said.verb in ("go", "reverse") or (said.verb != "turn" and said.direction is not None)
    return has_a_way and (said.is_whole or _backs_away(said, cursor) or not _leads_somewhere(cursor))


def _backs_away(said: _Said, cursor: Cursor) -> bool:
    return said.verb == "reverse" and cursor.word() == "away"


def _leads_somewhere(cursor: Cursor) -> bool:
    """As in "two metres to the sofa" or "from the sofa", but not "a step to stand by the sofa"."""
    is_purpose = cursor.word() == "to" and cursor.sees("verb", ahead=1)
    return not is_purpose and (cursor.sees("goal", "relation") or cursor.word() in ("from", "of", "away"))


def _read_parts(cursor: Cursor, takes_any_verb: bool) -> _Said:
    """The cursor ends after the last part that tells something, or at the end of the clause."""
    said, end, last = _Said(), cursor.at, cursor.at + _MAX_SHIFT_WORDS
    is_weak = cursor.length("shift") >= cursor.length("verb") or cursor.meaning("verb") == "turn"
    if cursor.meaning("verb") == "go" and not is_weak:
        said.verb = cursor.take("verb")
    elif takes_any_verb and _opens_with_a_new_verb(cursor):
        said.verb, cursor.at = "new", cursor.at + 1
    while cursor.at < last and cursor.word() != ";" and (kind := _read_part(cursor, said)):
        tells = kind not in ("shift", "filler", "shift_padding") or (kind, said.verb) == ("shift", "reverse")
        end = cursor.at if tells else end
    said.is_whole = cursor.word() in (";", ",") or cursor.sees("and", "then", "order")
    cursor.at = cursor.at if said.is_whole else end
    return said


def _read_part(cursor: Cursor, said: _Said) -> str | None:
    """Its kind; None, and no move, at a word that is none or that starts another motion."""
    has_amount = said.distance_m is not None or said.angle_deg is not None
    if cursor.word() == ",":
        return "filler" if _runs_on(cursor, said, has_amount) and cursor.take_word(",") else None
    if not has_amount and not cursor.sees("part_turn") and _read_amount(cursor, said):
        return "amount"
    kind = max(_PARTS, key=lambda part: cursor.length(part) - (part == "filler" and cursor.word(1) == ","))
    if kind == "filler" and cursor.word() == "right" and _lacks_a_side(said, cursor):
        said.direction, cursor.at = "right", cursor.at + cursor.length(kind)  # "turn right now"
        return "direction"
    meaning, length = cursor.meaning(kind), cursor.length(kind)
    if (
        not length
        or name_length(cursor) > length
        or cursor.sees("hesitation")  # its "hang" is not that of "hang a left"
        or (kind == "shift_padding" and max(map(cursor.length, ("then", "order"))) >= length)
    ):
        return None
    if kind == "direction":
        is_of_a_thing = cursor.word(length - 2) == "the" and name_length(cursor, length)  # "the left lamp"
        is_of_a_thing |= cursor.word(-1) == "the" and cursor.word(length) == "of"  # "the back of the sofa"
        if is_of_a_thing or said.direction not in (None, meaning):
            return None
        said.direction = meaning
    elif kind == "shift":
        turns_next = said.verb == "reverse" and meaning == "turn"
        if turns_next or (said.verb == "go" and (has_amount or said.direction)):
            return None
        said.verb = said.verb if said.verb in ("turn", "reverse") and meaning != "turn" else meaning
    elif meaning == "opposite" and said.verb == "go":
        said.direction = "backward"  # "go a metre the other way"
    elif kind == "about_turn" and not _is_roughly(cursor, length):
        said.usual_deg, said.verb = 180.0, "turn" if meaning == "named" else said.verb
    elif kind == "slightly":
        said.usual_deg = _SLIGHT_TURN_DEG
    elif kind == "part_turn":
        said.angle_deg, said.verb = float(meaning), "turn"
    cursor.take(kind)
    return kind


def _lacks_a_side(said: _Said, cursor: Cursor) -> bool:
    """Whether a turn has none, before or after the filler at the cursor."""
    is_told = (
        said.direction
        or said.usual_deg
        or any(
            cursor.sees("direction", "about_turn", ahead=ahead)
            for ahead in takewhile(
                lambda at: cursor.word(at) not in (";", "then", "and"), range(2, _MAX_PART_WORDS)
            )
        )
    )
    return said.verb == "turn" and not is_told


def _runs_on(cursor: Cursor, said: _Said, has_amount: bool) -> bool:
    """Whether what a comma sets off is the part that is lacking: "turn right, 45 degrees"."""
    rest = Cursor(cursor.words[cursor.at + 1 : cursor.at + _MAX_PART_WORDS])
    if has_amount:
        is_lacking = said.direction is None and rest.take("direction") is not None
    else:
        rest.take("by_amount")
        is_lacking = (rest.quantity("degrees") or rest.quantity("metres")) is not None
    return (
        is_lacking
        and said.verb is not None
        and (rest.word() in (";", ",") or rest.sees("and", "then", "filler"))
    )


def _read_amount(cursor: Cursor, said: _Said) -> bool:
    start = cursor.at
    distance_m = cursor.quantity("metres")
    angle_deg = cursor.quantity("degrees") if distance_m is None else None
    is_bare = cursor.at == start
    angle_deg = _read_bare_angle(cursor, said) if is_bare else angle_deg
    if (distance_m is None and angle_deg is None) or cursor.sees("rate"):
        cursor.at = start
        return False
    said.distance_m, said.angle_deg = distance_m, angle_deg
    said.verb = "turn" if is_bare else said.verb
    return True


def _read_bare_angle(cursor: Cursor, said: _Said) -> float | None:
    """ "Turn left 45", "do a 180" and "left 90", but not "at 5", "3 times" or "for ten minutes"."""
    before, number = cursor.word(-1), cursor.number()
    counts_nothing = cursor.word() in (";", ",") or cursor.sees(*_AFTER_AN_ANGLE)
    if (
        number is None
        or before == "at"
        or cursor.word() == "more"
        or not counts_nothing
        or name_length(cursor)
    ):
        return None
    if said.verb == "light":
        return number if number in (90, 180, 360) and before in ("a", "another", "full", "complete") else None
    is_terse = said.verb is None and said.direction in ("left", "right") and number in (45, 90, 180)
    return number if said.verb == "turn" or is_terse else None


def _is_roughly(cursor: Cursor, length: int) -> bool:
    """ "Around" is no about-turn in "around 30 degrees", nor in "left around the table"."""
    return length == 1 and (
        Cursor([cursor.word(1)]).number() is not None or cursor.sees("determiner", ahead=1)
    )
