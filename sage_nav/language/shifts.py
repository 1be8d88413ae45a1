"""Reads a turn, or a move by a distance, whose words may come in any order: "45 degrees to the left"."""

from __future__ import annotations

import math
from dataclasses import dataclass

from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.motions import FACING, move, read_travel
from sage_nav.language.nouns import continues_name, may_be_a_verb, name_length
from sage_nav.language.places import read_place
from sage_nav.language.query import Constraint, Direction, Step

_SLIGHT_TURN_DEG = 20.0
_MAX_PART_WORDS = 12
# Of wordings that are as long, the first counts.
_PARTS = ("in_place", "slightly", "part_turn", "direction", "about_turn", "shift", "filler", "shift_padding")


@dataclass
class _Said:
    verb: str | None = None  # a meaning of `shift`, "go", or "new" for one that is not known
    direction: Direction | None = None
    distance_m: float | None = None
    angle_deg: float | None = None
    usual_deg: float | None = None  # of "around" and "slightly", unless an angle is given
    is_whole: bool = False  # its clause says nothing else


def read_shift(cursor: Cursor, plan: Itinerary) -> bool:
    start, is_first = cursor.at, cursor.sees("verb", "shift")
    opens = plan.nouns_are_goals and not cursor.sees("copula", "pronoun", ahead=-1)
    said = _read_parts(cursor, takes_any_verb=opens)
    if not _is_an_order(said, cursor, is_first, opens):
        return False
    follows_a_turn = bool(plan.steps) and plan.steps[-1].action == "turn"
    if (angle_rad := _angle_of(said, follows_a_turn)) is not None:
        if cursor.meaning("relation") in ("near", "next_to", "in_front_of"):  # "turn left at the fridge"
            cursor.take("relation")
            if place := read_place(cursor):
                plan.go(place)
        side: Direction = "left" if angle_rad >= 0 else "right"
        plan.steps.append(Step(action="turn", direction=side, angle_rad=angle_rad))
        if cursor.word() in FACING:
            read_travel(cursor, plan)
    elif _is_a_move(said, cursor) and (
        said.is_whole or said.distance_m is None or not _leads_somewhere(cursor)
    ):
        usual: Direction = "backward" if said.verb == "reverse" else "forward"
        plan.steps.append(move(said.direction or usual, said.distance_m))
    else:
        return False
    if cursor.number() is not None or (cursor.word() == "a" and cursor.sees("ordinal", ahead=1)):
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
        return said.verb == "reverse" and (said.is_whole or cursor.word() == "from")
    has_a_way = said.verb in ("go", "reverse") or (said.verb != "turn" and said.direction is not None)
    return has_a_way and (said.is_whole or not _leads_somewhere(cursor))


def _leads_somewhere(cursor: Cursor) -> bool:
    """As in "two metres to the sofa" or "from the sofa", but not "a step to stand by the sofa"."""
    is_purpose = cursor.word() == "to" and cursor.sees("verb", ahead=1)
    return not is_purpose and (cursor.sees("goal", "relation") or cursor.word() in ("from", "of", "away"))


def _read_parts(cursor: Cursor, takes_any_verb: bool) -> _Said:
    """The cursor ends after the last part that tells something, or at the end of the clause."""
    said, end = _Said(), cursor.at
    is_weak = cursor.length("shift") >= cursor.length("verb") or cursor.meaning("verb") == "turn"
    if cursor.meaning("verb") == "go" and not is_weak:
        said.verb = cursor.take("verb")
    elif takes_any_verb and may_be_a_verb(cursor) and not cursor.sees("verb", "number", "amount", *_PARTS):
        said.verb, cursor.at = "new", cursor.at + 1
    while cursor.word() != ";" and (kind := _read_part(cursor, said)):
        end = end if kind in ("shift", "filler", "shift_padding") else cursor.at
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
    meaning, length = cursor.meaning(kind), cursor.length(kind)
    if (
        not length
        or name_length(cursor) > length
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
        if said.verb == "go" and (has_amount or said.direction):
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
    if (distance_m := cursor.quantity("metres")) is not None:
        said.distance_m = distance_m
    elif (angle_deg := cursor.quantity("degrees")) is not None:
        said.angle_deg = angle_deg
    elif said.verb in ("turn", "light"):  # "turn left 45", "do a 180"
        start = cursor.at
        said.angle_deg = cursor.number()
        if said.angle_deg is not None and said.verb == "light":
            is_a_turn = said.angle_deg in (90, 180, 360) and not continues_name(cursor, 0)
            said.verb, said.angle_deg = ("turn", said.angle_deg) if is_a_turn else (said.verb, None)
        cursor.at = start if said.angle_deg is None else cursor.at
    return said.distance_m is not None or said.angle_deg is not None


def _is_roughly(cursor: Cursor, length: int) -> bool:
    """ "Around" is no about-turn in "around 30 degrees", nor in "left around the table"."""
    return length == 1 and (
        Cursor([cursor.word(1)]).number() is not None or cursor.sees("determiner", ahead=1)
    )
