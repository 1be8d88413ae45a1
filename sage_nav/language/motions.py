"""Reads what follows a verb of motion: "(go) back to the sofa", "(move) two steps left", "(turn) around"."""

from __future__ import annotations

import math

from sage_nav.language.grammar import Cursor, as_number
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_constraint
from sage_nav.language.nouns import read_noun_phrase
from sage_nav.language.places import read_place, read_referent
from sage_nav.language.query import Constraint, Description, Direction, Step

# Where to stand, which says more than "at": the planner chooses the side.
_POSITIONS = ("left_of", "right_of", "behind", "between", "opposite", "under")
_TURN_PARTICLES = ("by", "almost", "turn", "yourself")
_OPPOSITE: dict[Direction, Direction] = {
    "forward": "backward",
    "backward": "forward",
    "left": "right",
    "right": "left",
}


def read_travel(cursor: Cursor, plan: Itinerary, verb: str = "") -> bool:
    """Adds the goals that follow, or else a move; False if the words give neither."""
    start, has_goal = cursor.at, False
    direction, distance_m = None, None
    while True:
        if (amount := cursor.quantity("metres")) is not None:
            distance_m = amount
            cursor.take_word("away")
            has_goal |= cursor.take_word("from", "of") and _go(plan, read_place(cursor))
        elif not has_goal and (where := cursor.take("home") or cursor.take("here")):
            plan.steps.append(Step(action="go_home" if where == "home" else "come"))
            return True
        elif read_constraint(cursor, plan):
            continue
        elif _read_goal(cursor, plan):
            has_goal = True
        elif not has_goal and cursor.sees("direction"):
            direction = cursor.take("direction")
        elif not _skip_aside(cursor):
            break
    returns = verb == "return" or (verb in ("go", "come", "head") and cursor.words[start] == "back")
    if has_goal and distance_m is not None:
        plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
    elif not has_goal and returns and distance_m is None:
        plan.steps.append(Step(action="go_back"))
    elif not has_goal and (direction or distance_m is not None):
        plan.steps.append(_move(direction or "forward", distance_m))
    else:
        return has_goal
    return True


def read_turn(cursor: Cursor, plan: Itinerary) -> bool:
    """Adds a turn, and the goal of "turn left to the sofa"; False for "turn the radio on"."""
    angle_rad = _read_angle(cursor)
    if angle_rad is not None:
        if cursor.meaning("relation") in ("near", "next_to", "in_front_of"):  # "turn left at the fridge"
            cursor.take("relation")
            _go(plan, read_place(cursor))
        plan.steps.append(
            Step(action="turn", direction="left" if angle_rad >= 0 else "right", angle_rad=angle_rad)
        )
    leads_on = cursor.word() in ("to", "toward", "towards", "so") and read_travel(cursor, plan)
    return leads_on or angle_rad is not None


def read_bare_motion(cursor: Cursor, plan: Itinerary) -> bool:
    """Motion without its verb: "forward two steps", "back up", "(and then) to the bedroom"."""
    if cursor.take("reverse"):
        plan.steps.append(_move("backward", cursor.quantity("metres")))
        return True
    has_turned = bool(plan.steps) and plan.steps[-1].action == "turn" and not cursor.sees("relation")
    if cursor.meaning("direction") in ("left", "right") and (has_turned or cursor.sees("degrees", ahead=2)):
        return read_turn(cursor, plan)
    return (_is_move(cursor, plan) or _is_goal(cursor, plan)) and read_travel(cursor, plan)


def _is_move(cursor: Cursor, plan: Itinerary) -> bool:
    """A direction with a distance, or by itself; but a lone "right" agrees to something."""
    start = cursor.at
    direction = cursor.take("direction")
    is_alone = direction not in (None, "right") and cursor.word() == ";" and (start == 0 or plan.after_then)
    has_distance = cursor.quantity("metres") is not None and (direction or cursor.sees("direction"))
    cursor.at = start
    return bool(is_alone or has_distance)


def _is_goal(cursor: Cursor, plan: Itinerary) -> bool:
    if plan.after_then and plan.steps:
        return cursor.sees("goal")
    opens = cursor.at == 0 or bool(plan.steps) or cursor.word(-1) == "please"
    return opens and cursor.word() in ("to", "toward", "towards") and not cursor.sees("relation")


def _move(direction: Direction, distance_m: float | None) -> Step:
    if distance_m is not None and distance_m < 0:
        direction, distance_m = _OPPOSITE[direction], -distance_m
    return Step(action="move", direction=direction, distance_m=distance_m)


def _read_angle(cursor: Cursor) -> float | None:
    side, angle_deg = None, None
    while True:
        if (amount := cursor.quantity("degrees")) is not None:
            angle_deg = amount
        elif (amount := as_number(cursor.word())) is not None:
            angle_deg, cursor.at = amount, cursor.at + 1
        elif cursor.meaning("direction") in ("left", "right") and not _is_sided_goal(cursor):
            side = cursor.take("direction")
        elif cursor.word() == "about" and as_number(cursor.word(1)) is not None:
            cursor.at += 1
        elif not (side or angle_deg) and cursor.take("about_turn"):
            angle_deg = 180.0
        elif cursor.length("goal") > 1 or not (cursor.take("filler") or cursor.take_word(*_TURN_PARTICLES)):
            break
    if side is None and angle_deg is None:
        return None
    return math.radians(90.0 if angle_deg is None else angle_deg) * (-1 if side == "right" else 1)


def _is_sided_goal(cursor: Cursor) -> bool:
    """Whether this is "to the left cabinet", a goal, and not "to the left", a direction."""
    start = cursor.at
    place = read_noun_phrase(cursor) if cursor.take("goal") and cursor.sees("determiner") else None
    cursor.at = start
    return bool(place and place.relations)


def _read_goal(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    if cursor.length("direction") > 1 and not (_is_sided_goal(cursor) or cursor.sees("relation")):
        return False
    position = cursor.take("relation") if cursor.meaning("relation") in _POSITIONS else None
    if position or cursor.take("goal") or cursor.sees("floor") or cursor.word() == "there":
        cursor.skip("filler")
        cursor.take_word("to")  # said twice
        if _go(plan, read_referent(cursor, plan.topic)):
            if position:
                plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
            return True
    cursor.at = start
    return False


def _skip_aside(cursor: Cursor) -> bool:
    """Steps over what changes nothing: a filler, where the robot starts from, or what it holds."""
    if cursor.sees("then", "verb"):
        return False
    if cursor.take("filler") or cursor.take("particle"):
        return True
    if cursor.take_word("from", "with"):
        read_noun_phrase(cursor)
        return True
    return False


def _go(plan: Itinerary, place: Description | None) -> bool:
    if place is not None:
        plan.go(place)
    return place is not None
