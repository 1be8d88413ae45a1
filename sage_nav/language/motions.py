"""Reads what follows a verb of motion: "(go) back to the sofa", "(move) two steps left", "(turn) around"."""

from __future__ import annotations

import math

from sage_nav.language.grammar import Cursor, as_number
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.places import read_noun_phrase, read_place
from sage_nav.language.query import ANY_ROOM, Constraint, Description, Direction, Step

_SIDES = ("left_of", "right_of", "behind", "between", "opposite", "under")
_OPPOSITE: dict[Direction, Direction] = {
    "forward": "backward",
    "backward": "forward",
    "left": "right",
    "right": "left",
}


def read_referent(cursor: Cursor, plan: Itinerary) -> Description | None:
    """A place, or a pronoun for the one last spoken of."""
    if cursor.length("pronoun") >= max(cursor.length("determiner"), 1) and not cursor.sees("there_is"):
        cursor.take("pronoun")
        return plan.topic
    if cursor.word() == "where" and cursor.sees("determiner", ahead=1):  # "to where the sofa is"
        cursor.at += 1
        place = read_place(cursor)
        cursor.take("copula")
        return place
    return read_place(cursor)


def read_constraint(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    if cursor.length("constraint") <= max(
        cursor.length("filler"), cursor.length("then"), cursor.length("goal")
    ):
        return False
    kind, place = cursor.take("constraint"), None
    if kind in ("avoid", "via"):
        place = read_referent(cursor, plan)
        if kind == "via" and (place is None or place == Description(region=ANY_ROOM)):
            return True  # "look around" and "across the room" choose no route
    elif kind in ("condition", "prohibition"):
        skip_clause(cursor)
    plan.constraints.append(Constraint(type=kind, text=cursor.text_since(start), place=place))
    return True


def skip_clause(cursor: Cursor) -> None:
    """Moves to the next comma, "then" or order."""
    start = cursor.at
    while cursor.word() not in (",", ";", "then"):
        is_order = cursor.meaning("verb") in ("go", "reach", "find", "carry") and not cursor.sees(
            "not_an_order", ahead=-1
        )
        if cursor.at > start and is_order and cursor.word(-1) not in ("and", "or"):
            return
        cursor.at += 1


def read_travel(cursor: Cursor, plan: Itinerary, verb: str = "") -> bool:
    """Adds the goals that follow, or else a move; False if the words give neither."""
    start, goals = cursor.at, 0
    direction: Direction | None = None
    distance_m = None
    while True:
        if (amount := cursor.quantity("metres")) is not None:
            distance_m = amount
            if cursor.take_word("from", "of") or (cursor.word() == "away" and cursor.take("constraint")):
                goals += _go(plan, read_place(cursor))
        elif not goals and (action := cursor.take("home") or cursor.take("here")):
            plan.steps.append(Step(action="go_home" if action == "home" else "come"))
            return True
        elif read_constraint(cursor, plan):
            continue
        elif _read_goal(cursor, plan):
            goals += 1
        elif not goals and (way := cursor.take("direction")):
            direction = way
        elif cursor.word() == "from":  # where the robot starts is known to it
            cursor.at += 1
            read_noun_phrase(cursor)
        elif cursor.sees("then", "verb") or not (cursor.take("filler") or cursor.take("particle")):
            break
    if goals and distance_m is not None:
        plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
    elif (
        not goals
        and distance_m is None
        and (
            verb == "return"
            or (verb in ("go", "come", "head") and cursor.text_since(start).startswith("back"))
        )
    ):
        plan.steps.append(Step(action="go_back"))
    elif not goals and (direction or distance_m is not None):
        plan.steps.append(move(direction or "forward", distance_m))
    else:
        return goals > 0
    return True


def move(direction: Direction, distance_m: float | None) -> Step:
    if distance_m is not None and distance_m < 0:
        direction, distance_m = _OPPOSITE[direction], -distance_m
    return Step(action="move", direction=direction, distance_m=distance_m)


def read_turn(cursor: Cursor, plan: Itinerary) -> bool:
    """Adds a turn, and the goal of "turn left to the sofa"; False for "turn the radio on"."""
    side, angle_deg = None, None
    while True:
        if (amount := cursor.quantity("degrees")) is not None:
            angle_deg = amount
        elif (amount := as_number(cursor.word())) is not None:
            angle_deg, cursor.at = amount, cursor.at + 1
        elif cursor.meaning("direction") in ("left", "right") and not _goal_follows(cursor):
            side = cursor.take("direction")
        elif cursor.sees("about_turn") and not (side or angle_deg):
            angle_deg = cursor.take("about_turn") and 180.0
        elif not (cursor.take("filler") or cursor.take_word("by", "almost", "about", "turn", "yourself")):
            break
    if side or angle_deg is not None:
        if cursor.take_word("at"):  # "turn left at the fridge"
            _go(plan, read_place(cursor))
        angle_rad = math.radians(90.0 if angle_deg is None else angle_deg) * (-1 if side == "right" else 1)
        plan.steps.append(
            Step(action="turn", direction="left" if angle_rad >= 0 else "right", angle_rad=angle_rad)
        )
    return (cursor.word() in ("to", "toward", "towards") and read_travel(cursor, plan)) or bool(
        side or angle_deg
    )


def _goal_follows(cursor: Cursor) -> bool:
    """ "to the left cabinet" is a goal, where "to the left" is a direction."""
    start = cursor.at
    found = (
        cursor.take("goal")
        and cursor.sees("determiner")
        and (place := read_noun_phrase(cursor))
        and place.relations
    )
    cursor.at = start
    return bool(found)


def _read_goal(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    if (
        cursor.sees("direction")
        and cursor.length("direction") > 1
        and not (_goal_follows(cursor) or cursor.sees("relation"))
    ):
        return False
    side = cursor.take("relation") if cursor.meaning("relation") in _SIDES else None
    if side or cursor.take("goal") or cursor.sees("floor") or cursor.word() == "there":
        cursor.skip("filler")
        cursor.take_word("to")  # said twice
        if _go(plan, read_referent(cursor, plan)):
            if side:
                plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
            return True
    cursor.at = start
    return False


def _go(plan: Itinerary, place: Description | None) -> bool:
    if place is not None:
        plan.go(place)
    return place is not None
