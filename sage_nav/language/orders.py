"""Reads the clauses that start with a verb."""

from __future__ import annotations

from sage_nav.language.descriptions import is_known, place_of
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.motions import FACING, read_travel, sees_distance
from sage_nav.language.nouns import continues_name, may_be_a_verb, name_length, read_noun_phrase
from sage_nav.language.places import read_details, read_place, read_referent, read_statement
from sage_nav.language.query import Description, Step

_TOWARDS = ("to", "into", "onto", "toward", "towards")


def read_order(cursor: Cursor, plan: Itinerary) -> bool:
    if name_length(cursor) > cursor.length("verb"):  # "water cooler"
        return False
    word = cursor.word()
    if word in ("take", "cover") and sees_distance(cursor, 1):  # "take two steps"
        return cursor.take_word(word) and read_travel(cursor, plan)
    if cursor.sees("checks") and not cursor.sees("request"):
        return _read_check(cursor, plan)
    is_new_verb = plan.nouns_are_goals and cursor.sees("onward", ahead=1) and may_be_a_verb(cursor)
    if plan.held and may_be_a_verb(cursor) and _sets_it_down(cursor):  # "plonk it on the table"
        cursor.at += 1
        _read_put(cursor, plan, word)
        return True
    verb = cursor.take("verb") or (is_new_verb and cursor.take_word(word) and "go") or None
    if word in ("look", "gaze") and cursor.length("direction", -1) > 1 and not continues_name(cursor, 2):
        return False  # "look to the left"
    if verb == "go":
        _read_go(cursor, plan, word)
    elif verb in ("reach", "find", "search", "survey"):
        return _read_sought(cursor, plan, verb)
    elif verb in ("carry", "take"):
        return _read_carry(cursor, plan, word, fetches=verb == "carry")
    elif verb == "lead":
        return _read_escort(cursor, plan)
    elif verb == "put":
        _read_put(cursor, plan, word)
    elif verb in ("wait", "stop"):
        _read_halt(cursor, plan, verb)
    elif verb == "follow":
        plan.steps.append(Step(**dict(read_place(cursor) or Description()), action="follow"))
    elif verb in ("act", "use") or (
        verb == "turn" and not (cursor.word() in FACING and read_travel(cursor, plan))
    ):
        return _read_chore(cursor, plan, word, uses=verb == "use")
    return verb is not None


def _sets_it_down(cursor: Cursor) -> bool:
    onto = 2 + (cursor.word(2) in ("down", "off"))
    is_onto = cursor.word(onto) in ("on", "onto") and cursor.sees("determiner", ahead=onto + 1)
    return is_onto and cursor.word(1) in ("it", "them") and cursor.meaning("verb") in (None, "use")


def _read_go(cursor: Cursor, plan: Itinerary, word: str) -> None:
    if word in ("move", "walk", "return", "run", "rush", "relocate") and _has_an_object(cursor):
        _read_carry(cursor, plan, word, fetches=False)  # "move the box to the hall"
        return
    if word in ("pop", "slip", "stand", "park") and _has_an_object(cursor):
        _read_put(cursor, plan, word)
        return
    if cursor.words[cursor.at - 1 : cursor.at + 2] == ["go", "ahead", ";"] and not (plan.steps or plan.there):
        cursor.at += 1  # it gives leave, and no direction
        return
    is_slip = word == "got"  # for "go", but only where a goal follows
    plan.told_to_go |= not is_slip
    if (is_slip and cursor.word() != "to") or read_travel(cursor, plan, word) or is_slip:
        return
    if word == "go" and cursor.word() not in (",", ";") and not plan.errand:
        plan.errand = _place_of_errand(cursor, plan)
    if cursor.sees("verb"):
        return
    cursor.at += cursor.word() == "two" and cursor.sees("determiner", ahead=1)  # heard for "to"
    start = cursor.at
    place = read_place(cursor)  # "go kitchen"
    if place and (is_known(place) or word in ("goto", "navigate")) and not cursor.sees("copula"):
        plan.go(place)
    elif place is None and cursor.word() == ";" and word == "go" and plan.there and not plan.steps:
        plan.go(plan.there)
    else:
        cursor.at = start


def _read_check(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "see if anyone is in the lab": a chore, which leads there only with an order to go."""
    cursor.at += cursor.length("checks") - cursor.sees("determiner", ahead=cursor.length("checks") - 1)
    if place := _place_of_errand(cursor, plan):
        plan.mention(place)
        plan.errand = plan.errand or (place if plan.told_to_go else None)
    plan.has_chore, plan.nouns_are_goals = True, False
    while cursor.word() not in (",", ";") and not cursor.sees("then", "and", "constraint"):
        cursor.at += 1
    return True


def _place_of_errand(cursor: Cursor, plan: Itinerary) -> Description | None:
    """Where "go and see whether anyone is in the lab" leads, whatever is to be done there."""
    end = cursor.words.index(";", cursor.at)
    rest = Cursor(cursor.words[: end + 1])
    rest.at = cursor.at
    while (rest.word() != ";" and not rest.sees("negation", "constraint")) or rest.word() == "if":
        if rest.word() in ("it", "him", "her", "them") and rest.word(1) == ";":
            return plan.there
        is_place = (
            rest.word() == "the" or rest.sees("in_region", ahead=-1) or rest.word(-1) in ("if", "whether")
        )
        place = read_noun_phrase(rest) if is_place else None
        if place and is_known(place) and not vocabulary().is_a(place.object or "", "person"):
            place = read_details(rest, place)
            is_placed = rest.take("copula") and rest.meaning("relation") not in (None, "with")
            return read_statement(rest, place) if is_placed else place  # "see if my keys are by the sofa"
        rest.at += place is None
    return None


def _has_an_object(cursor: Cursor) -> bool:
    return cursor.meaning("determiner") in ("definite", "owned", "in_hand") or cursor.word() in ("it", "them")


def _read_sought(cursor: Cursor, plan: Itinerary, verb: str) -> bool:
    cursor.take_word("me", "us")
    is_lost = verb == "find" and cursor.meaning("determiner") == "owned"  # maps list few belongings
    if cursor.word() == "there" or (place := read_referent(cursor, plan.topic)) is None:
        return read_travel(cursor, plan)
    plan.go(place, "find" if is_lost else None, nearby=verb != "reach")
    if verb != "find" and cursor.take_word("for") and (sought := read_referent(cursor, plan.topic)):
        plan.go(sought, "find", nearby=True)
    return True


def _read_carry(cursor: Cursor, plan: Itinerary, word: str, *, fetches: bool) -> bool:
    """Both legs of a carry. To take a thing asks for travel only with a "from" or a "to"."""
    if _skip_company(cursor):
        return read_travel(cursor, plan)
    cursor.take_word("me", "us")
    in_hand, start = cursor.meaning("determiner") == "in_hand", cursor.at
    if in_hand and not read_noun_phrase(cursor):  # the robot has it, so only where it goes matters
        cursor.take("determiner")
    thing = None if in_hand else read_referent(cursor, plan.topic)
    if cursor.take("carried") or thing == plan.handed:
        thing = None
    from_afar = not {"from", "off"}.isdisjoint(cursor.words[start : cursor.at])
    comes_back = cursor.word() == "back" and word == "bring" and cursor.word(1) in (";", ",", "please")
    cursor.skip("carried_along")
    comes_back |= cursor.sees("here") and not cursor.sees("goal", ahead=cursor.length("here"))
    if thing:
        _act_on(thing, plan, word, travels=fetches or from_afar or cursor.word() in _TOWARDS)
        plan.held = plan.topic
    if comes_back and plan.last_goal:
        plan.steps.append(Step(action="come"))
    is_brought = cursor.take("here") is not None and comes_back
    before = len(plan.steps)
    found = is_brought or read_travel(cursor, plan) or cursor.at > start
    if word in ("move", "shift"):  # "move it 10 cm to the left" is no move of the robot's
        plan.steps[before:] = [step for step in plan.steps[before:] if step.action != "move"]
    if thing and len(plan.steps) > 1 and plan.steps[-2].task == word and cursor.sees("it_is", ahead=1):
        plan.topic = place_of(plan.steps[-2])  # "take the cup to the sink; it is on the desk"
    return found


def _read_escort(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "(show) Sarah to the kitchen". Whoever that is, the goal is where they are led or met."""
    if not _skip_company(cursor) and cursor.sees("goal", ahead=1) and not name_length(cursor):
        cursor.at += 1
    return cursor.sees("goal") and read_travel(cursor, plan)


def _skip_company(cursor: Cursor) -> bool:
    return cursor.sees("goal", ahead=cursor.length("company")) and bool(cursor.take("company"))


def _read_put(cursor: Cursor, plan: Itinerary, word: str) -> None:
    """In "put it on the table" the goal is the table, if the thing was to be fetched or dropped off."""
    cursor.take_word("down")
    is_definite = cursor.word() == "the"
    thing = None if cursor.take("pronoun") else read_noun_phrase(cursor)
    is_definite &= not cursor.take("carried")
    plan.told_to_go |= word == "drop" and "off" in cursor.words[cursor.words.index(word) : cursor.at + 1]
    if thing and is_definite and plan.told_to_go and not plan.steps and is_known(thing):
        plan.held = _with_origin(cursor, thing)
    cursor.take_word("off", "down", "back", "away", "over", "up")
    if plan.held and not any(step.task for step in plan.steps) and cursor.sees("goal", "relation"):
        plan.go(plan.held, "take")
    plan.has_chore |= not plan.speaker_acts
    read_travel(cursor, plan if plan.steps or plan.told_to_go else Itinerary())


def _with_origin(cursor: Cursor, thing: Description) -> Description:
    """All up to the last "on" of "put the mug from the desk on the shelf" tells which mug."""
    end = next(at for at in range(cursor.at, len(cursor.words)) if cursor.words[at] in (";", ",", "and"))
    onto = max((at for at in range(cursor.at, end) if cursor.words[at] in ("on", "onto", "into")), default=0)
    origin = Cursor([*cursor.words[cursor.at : onto], ";"])
    thing = read_details(origin, thing)
    cursor.at += origin.at
    return thing


def _read_chore(cursor: Cursor, plan: Itinerary, word: str, *, uses: bool) -> bool:
    is_handed = word == "hold" and cursor.meaning("determiner") in ("in_hand", "owned")
    cursor.take("round_about")  # "vacuum around the sofa"
    thing = read_referent(cursor, plan.topic)
    if word == "give" and thing and cursor.meaning("determiner") == "indefinite":  # "give the sink a scrub"
        while cursor.word() not in (";", ",", "and", "to"):
            cursor.at += 1
    if thing and is_handed:
        plan.topic = plan.handed = thing
    elif thing and not (plan.speaker_acts and plan.steps):
        _act_on(thing, plan, word, travels=False)
        if uses and plan.speaker_acts and is_known(thing):  # "I need to use the printer"
            plan.wish = plan.topic
    plan.speaker_acts = False  # speech has no commas: "I want to watch TV switch it on"
    return thing is not None


def _act_on(thing: Description, plan: Itinerary, task: str, *, travels: bool) -> None:
    """By itself "open the door" moves nothing; "go to the hall and open the door" leads to the door."""
    under_way = bool(plan.steps) or (plan.told_to_go and not plan.speaker_acts)
    if travels or (under_way and (is_known(thing) or not thing.any)):
        plan.go(thing, task, nearby=True)
    else:
        plan.mention(thing)
        plan.nouns_are_goals = False
        plan.has_chore |= not plan.speaker_acts


def _read_duration(cursor: Cursor) -> float | None:
    cursor.skip("a_while")
    start = cursor.at
    cursor.take_word("for")
    cursor.take_word("about", "around", "another")
    if (duration_s := cursor.quantity("seconds")) is None:
        cursor.at = start
    return duration_s


def _read_where_to_halt(cursor: Cursor, plan: Itinerary) -> bool:
    """Up to the "for" of "wait by the door for ten seconds", which is no limit on travel."""
    end = next(
        (at for at in range(cursor.at, len(cursor.words)) if cursor.words[at] in ("for", "until", ";")),
        cursor.at,
    )
    where = Cursor([*cursor.words[cursor.at : end], ";"])
    found = read_travel(where, plan)
    cursor.at += min(where.at, end - cursor.at)
    return found


def _read_halt(cursor: Cursor, plan: Itinerary, verb: str) -> None:
    duration_s = _read_duration(cursor)
    names_a_place = not cursor.take("here") and _read_where_to_halt(cursor, plan)
    duration_s = _read_duration(cursor) if duration_s is None else duration_s
    if duration_s is not None:
        plan.steps.append(Step(action="wait", duration_s=abs(duration_s)))
    elif verb == "stop" and not (names_a_place or plan.steps):
        plan.steps.append(Step(action="stop"))
