"""Reads what follows a verb of motion: "(go) back to the sofa", "(drive) home", "(step) left"."""

from __future__ import annotations

from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_constraint
from sage_nav.language.nouns import continues_name, read_noun_phrase
from sage_nav.language.places import read_place, read_referent
from sage_nav.language.query import Action, Constraint, Description, Direction, Step

# Where to stand, which says more than "at": the planner chooses the side.
_POSITIONS = ("left_of", "right_of", "behind", "between", "opposite", "under")
_OPPOSITE: dict[Direction, Direction] = {
    "forward": "backward",
    "backward": "forward",
    "left": "right",
    "right": "left",
}
FACING = ("to", "toward", "towards", "so")  # after a turn, these lead on to a goal


def read_travel(cursor: Cursor, plan: Itinerary, verb: str = "") -> bool:
    """Adds the goals that follow, or else a move; False if the words give neither."""
    start, has_goal = cursor.at, False
    direction, distance_m, keeps_away = None, None, False
    while True:
        if (amount := _read_distance(cursor)) is not None:
            distance_m = amount
            cursor.take_word("away")
            if cursor.take_word("from", "of") and _go(plan, read_place(cursor)):
                has_goal = keeps_away = True
        elif not has_goal and (action := _read_known_goal(cursor)):
            is_placed = cursor.sees("goal") and cursor.sees("determiner", ahead=cursor.length("goal"))
            has_goal = not (action == "come" and is_placed)  # "to me at the sofa" is to the sofa
            plan.steps += [Step(action=action)] * has_goal
        elif read_constraint(cursor, plan, is_reached=has_goal):
            continue
        elif not (has_goal and cursor.word() == "for") and _read_goal(cursor, plan):
            has_goal = True
        elif not has_goal and cursor.sees("direction"):
            direction = cursor.take("direction")
        elif not _skip_aside(cursor):
            break
    returns = verb == "return" or (verb in ("go", "come", "head") and cursor.words[start] == "back")
    if keeps_away or (has_goal and distance_m is not None and direction is None):
        plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
    elif not has_goal and returns and cursor.word() == "to" and cursor.word(1) != "where":
        return False  # "go back to sleep"
    elif not has_goal and returns and distance_m is None:
        plan.steps.append(Step(action="go_back"))
    elif not has_goal and (direction or distance_m is not None):
        plan.steps.append(move(direction or "forward", distance_m))
        if cursor.number() is not None:  # in a unit that is not known
            plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
    else:
        return has_goal
    return True


def _read_distance(cursor: Cursor) -> float | None:
    """The "by" of "by two metres" names neither a place nor a time."""
    start = cursor.at
    cursor.take("by_amount")
    if (amount := cursor.quantity("metres")) is None:
        cursor.at = start
    return amount


def sees_distance(cursor: Cursor, ahead: int = 0) -> bool:
    start = cursor.at
    cursor.at += ahead
    found, cursor.at = _read_distance(cursor) is not None, start
    return found


def _read_known_goal(cursor: Cursor) -> Action | None:
    """The places that need no description."""
    actions: dict[str, Action] = {"home": "go_home", "here": "come", "previous": "go_back"}
    kind = max(actions, key=cursor.length)
    is_longer_name = cursor.word(cursor.length(kind) - 1) in ("home", "base") and continues_name(
        cursor, cursor.length(kind)
    )
    return actions[kind] if not is_longer_name and cursor.take(kind) else None


def read_bare_motion(cursor: Cursor, plan: Itinerary) -> bool:
    """Motion without its verb: "forward", "back home", "(and then) to the bedroom"."""
    if cursor.word() in ("retrace", "backtrack", "back") and (action := _read_known_goal(cursor)):
        plan.steps.append(Step(action=action))
        return True
    if plan.last_goal and cursor.word(-1) in ("and", "then") and cursor.take("and_back"):
        plan.steps.append(Step(action="go_back"))
        return True
    is_alone = (
        cursor.meaning("direction") not in (None, "right") and cursor.word(cursor.length("direction")) == ";"
    )
    is_move = is_alone and (cursor.at == 0 or plan.after_then)  # a lone "right" agrees to something
    before = len(plan.steps)
    if not ((is_move or _is_goal(cursor, plan)) and read_travel(cursor, plan)):
        return False
    if cursor.word() == "to" and plan.steps[before:] == [move("backward", None)]:  # "back to you"
        del plan.steps[before:]
    return True


def _is_goal(cursor: Cursor, plan: Itinerary) -> bool:
    if plan.after_then and plan.steps:
        return cursor.sees("goal")
    opens = cursor.word(-1) in (";", ",", "please", "now", "and", "then") or bool(plan.steps)
    is_towards = cursor.word(cursor.length("goal") - 1) in ("to", "toward", "towards", "into")
    return (
        opens
        and is_towards
        and cursor.sees("goal")
        and max(map(cursor.length, ("relation", "direction"))) < 2
    )


def move(direction: Direction, distance_m: float | None) -> Step:
    if distance_m is not None and distance_m < 0:
        direction, distance_m = _OPPOSITE[direction], -distance_m
    return Step(action="move", direction=direction, distance_m=distance_m)


def _is_sided_goal(cursor: Cursor) -> bool:
    """Whether this is "to the left cabinet", a goal, and not "to the left", a direction."""
    start = cursor.at
    place = read_noun_phrase(cursor) if cursor.take("goal") and cursor.sees("determiner") else None
    cursor.at = start
    return bool(place and place.relations)


def _read_goal(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    if (
        cursor.word() == "to"
        and cursor.sees("verb", "constraint", ahead=1)
        and cursor.sees("goal", "determiner", ahead=2)
    ):
        return False  # "to stand by the door"
    if cursor.length("direction") > max(cursor.length("relation"), 1) and not _is_sided_goal(cursor):
        return False
    is_position = cursor.meaning("relation") in _POSITIONS and "side" not in cursor.words[start : start + 5]
    position = cursor.take("relation") if is_position else None
    if position or cursor.sees("floor", "purpose") or cursor.take("goal") or cursor.word() == "there":
        if not cursor.sees("purpose"):
            cursor.skip("filler")
        cursor.at += cursor.word() == "," and cursor.word(-1) == "to"  # "go to: kitchen"
        if _go(plan, read_referent(cursor, plan.there if cursor.word() == "there" else plan.topic)):
            if position:
                plan.constraints.append(Constraint(type="position", text=cursor.text_since(start)))
            return True
    cursor.at = start
    return False


def _skip_aside(cursor: Cursor) -> bool:
    """Steps over what changes nothing: a filler, where the robot starts from, or what it holds."""
    if cursor.sees("then", "verb", "viewpoint", "order"):
        return False
    if cursor.word() == "over" and cursor.word(1) == "there":
        return cursor.take_word("over")
    leaves = cursor.word() == "off" and (cursor.word(1) == "of" or cursor.sees("determiner", ahead=1))
    if leaves or (cursor.word(-1), cursor.word()) == ("out", "of"):
        cursor.at += 1  # "get out of the kitchen" does not lead there
        cursor.take_word("of")
        if not cursor.take_word("here"):
            read_noun_phrase(cursor)
        return True
    if cursor.take("filler") or cursor.take("particle"):
        return True
    if cursor.take_word("from", "with"):
        if not (cursor.take_word("here") or cursor.take("pronoun")):
            read_noun_phrase(cursor)
        return True
    return False


def _go(plan: Itinerary, place: Description | None) -> bool:
    if place is not None:
        plan.go(place)
    return place is not None
