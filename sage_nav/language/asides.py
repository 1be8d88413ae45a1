"""Reads questions about the map, and what the robot is to remember: names, its home, and lifted keep-outs."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile

from rapidfuzz import fuzz

from sage_nav.language.corrections import sees_correction
from sage_nav.language.descriptions import THIS_ROOM, changed, is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_places
from sage_nav.language.nouns import name_length, read_noun_phrase
from sage_nav.language.places import read_place, read_referent
from sage_nav.language.query import ANY_ROOM, ANY_THING, Aside, Constraint, Description
from sage_nav.language.words import plain

_MAX_NAME_WORDS = 6
_MAX_BAN_WORDS = 20
_A_ROOM = Description(region=ANY_ROOM, any=True)


def read_aside(cursor: Cursor, plan: Itinerary) -> bool:
    if sees_correction(cursor):  # "forget what I said" names nothing to forget
        return False
    start = cursor.at
    readers: tuple[Callable[[Cursor, Itinerary], Aside | None], ...] = (
        _read_opened,
        _read_permission,
        _read_naming,
    )
    for reader in readers:
        if aside := reader(cursor, plan):
            plan.aside, plan.nouns_are_goals = plan.aside or aside, False
            if aside.type == "where_is" and aside.place:
                plan.mention(aside.place)
            return True
        cursor.at = start
    return False


def read_verdict(cursor: Cursor, plan: Itinerary, place: Description) -> bool:
    """What follows a place: "is off limits", "is allowed again", "is called the den"."""
    start = cursor.at
    if cursor.take("is_allowed"):
        plan.aside = Aside(type="allow", place=place)
    elif cursor.sees("is_now") and cursor.sees("barred", ahead=cursor.length("is_now")):
        cursor.skip("is_now", "barred")
        plan.constraints.append(Constraint(type="avoid", text=cursor.text_since(start), place=place))
    elif cursor.take("named") and (name := _read_name(cursor)):
        plan.aside = _naming(place, name)
    else:
        cursor.at = start
    return cursor.at > start


def read_ban(cursor: Cursor, plan: Itinerary) -> bool:
    """ "Mark the kitchen as a no-go zone" gives it no such name."""
    start = cursor.at
    if not cursor.take("declare") or cursor.sees("barred"):
        return False
    clause = takewhile(lambda ahead: cursor.word(ahead) != ";", range(_MAX_BAN_WORDS))
    if (length := next((ahead for ahead in clause if cursor.sees("barred", ahead=ahead)), None)) is None:
        return False
    named = Cursor([*cursor.words[cursor.at : cursor.at + length], ";"])
    places = read_places(named, plan) or [None] * named.take_word("this", "it", "that")
    if named.word() != ";" or not places:  # "make your way to the sofa and keep out of the hall"
        return False
    cursor.at += length
    cursor.take("barred")
    text = cursor.text_since(start)
    plan.constraints += [
        Constraint(type="avoid" if place else "prohibition", text=text, place=place) for place in places
    ]
    return True


def as_typed(name: str, text: str) -> str:
    """A name with the capitals and the spelling that it has in the text."""
    words = name.split()
    typed = list(re.finditer(r"[^\W_]+(?:['\u2019]s\b)?", text))
    spans = [
        text[first.start() : last.end()] for first, last in zip(typed, typed[len(words) - 1 :], strict=False)
    ]
    return max(reversed(spans), key=lambda span: fuzz.ratio(plain(span), name), default=name)


def _read_opened(cursor: Cursor, plan: Itinerary) -> Aside | None:
    """Those that a wording of their own opens."""
    for _ in range(3):  # "do you know | where", "tell me | what is in"
        cursor.at += not cursor.sees("aside") and cursor.word() in (
            "do",
            "you",
            "tell",
            "me",
            "show",
            "any",
            "know",
            "i",
        )
    if cursor.word(-1) == "show":
        return None
    kind = cursor.take("aside")
    if kind in (None, "where_am_i"):
        return kind and Aside(type=kind)
    if kind == "forget":
        name = _read_name(cursor) if not cursor.sees("pronoun", "verb", "goal") else None
        return Aside(type=kind, name=name) if name and name != "that" else None
    if kind == "allow":
        places = [place for place in read_places(cursor, plan) if place]
        return (
            Aside(type=kind, place=None if places[0] == THIS_ROOM else places[0], also=tuple(places[1:]))
            if places
            else None
        )
    is_here = cursor.word() in ("here", ";") or cursor.word(-1) == "here"
    place = None if is_here else read_referent(cursor, plan.topic)
    if place is None and (kind == "where_is" or not is_here):
        return None
    if kind == "where_is":
        cursor.at += cursor.word() in ("is", "are", "go", "in") and cursor.word(1) in (";", ",")
    is_this_room = (
        place is not None and place.region == ANY_ROOM and all(each.loose for each in place.relations)
    )
    return Aside(type=kind, place=None if is_this_room and kind != "where_is" else place)


def _read_permission(cursor: Cursor, plan: Itinerary) -> Aside | None:
    """ "You can go into the nursery" is an order; with "again" it lifts a keep-out."""
    place = read_place(cursor) if cursor.take("may_enter") else None
    return Aside(type="allow", place=place) if place and cursor.take("once_more") else None


def _read_naming(cursor: Cursor, plan: Itinerary) -> Aside | None:
    if cursor.word() == "where" and (place := _read_where_can_i(cursor)):
        return Aside(type="where_is", place=place)
    is_told = cursor.take("naming") is not None
    cursor.at += is_told and cursor.word() == "that" and cursor.word(1) == "this"
    if not (is_told or cursor.word() in ("this", "here")) or cursor.word() in ("me", "us"):
        return None
    is_spot, is_pointed_at = cursor.sees("this_spot"), cursor.sees("this_place")
    place = _read_named_place(cursor)
    is_told &= is_pointed_at or cursor.word() != "is"  # "remember the kitchen is dirty"
    is_told |= cursor.take("named") is not None
    if place is None or not (cursor.take_word("is", "as") or is_told):
        return None
    if cursor.sees("constraint") or cursor.word() in ("for", "to", "from", "in", "on", "at", "with"):
        return None  # "save the cake for later"
    start = cursor.at
    name = _read_name(cursor)
    if name is None or not (is_told or _is_a_name(cursor, start)):
        return None
    return Aside(type="name", name=name) if is_spot else _naming(place, name)


def _read_where_can_i(cursor: Cursor) -> Description | None:
    """ "Where can I sit?" and "where do we eat?" ask for what meets a need."""
    cursor.at += 2
    words = Cursor(["where", *cursor.words[cursor.at :]])
    place = read_place(words)
    cursor.at += words.at - 1
    return place


def _read_named_place(cursor: Cursor) -> Description | None:
    """The subject of "this | is ...", "call this | Bob", "call the desk by the window | Bob's desk"."""
    start = cursor.at
    if cursor.word() == "this" and cursor.word(1) in ("room", "area"):
        cursor.at += 2
        return _A_ROOM
    if cursor.sees("this_place") and not _names_a_kind(cursor):
        cursor.take("this_place")
        return Description(object=ANY_THING)
    ends = [at for at in range(start + 2, len(cursor.words)) if _opens_a_name(cursor.words, at)]
    end = ends[0] if ends else max(cursor.words.index(";", start) - 1, start) if not cursor.done else start
    subject = Cursor([*cursor.words[start:end], ";"])
    place = read_place(subject)
    cursor.at = start + subject.at
    return place


def _names_a_kind(cursor: Cursor) -> bool:
    """ "This desk is ..." and "call this desk Bob" do; in "call this kitchen" the noun is the name."""
    noun = Cursor([cursor.word(1), ";"])
    place = read_noun_phrase(noun)
    return bool(
        place and is_known(place) and cursor.word(2) not in (";", "please") and "'" not in cursor.word(1)
    )


def _opens_a_name(words: list[str], at: int) -> bool:
    follows_a_noun = not Cursor(words[at - 1 : at]).sees("relation", "function_word", "determiner")
    return words[at] in ("as", "is") or (
        follows_a_noun and (words[at] in ("the", "my") or words[at].endswith("'s"))
    )


def _read_name(cursor: Cursor) -> str | None:
    """The rest of the clause, without its article."""
    cursor.take_word("the", "a", "an")
    start = cursor.at
    while cursor.word() not in (";", ",", "and") and not cursor.sees("filler", "once_more"):
        cursor.at += 1
    return cursor.text_since(start) if 0 < cursor.at - start <= _MAX_NAME_WORDS else None


def _is_a_name(cursor: Cursor, start: int) -> bool:
    """ "This is Sam's desk" names it; "this is a red chair" and "this is the wrong way" do not."""
    phrase = Cursor([*cursor.words[start : cursor.at], ";"])
    determiner = phrase.meaning("determiner")
    is_a_spot = (
        determiner in ("definite", "owned") and cursor.sees("spot", ahead=-1) and _is_for_a_use(phrase)
    )
    place = read_noun_phrase(phrase)
    if place is None or phrase.word() != ";" or not {"wrong", "right", "not"}.isdisjoint(phrase.words):
        return False
    is_alone = all(word in (";", ",") for word in cursor.words[cursor.at :]) or cursor.sees(
        "filler", "once_more"
    )
    is_owned = any(word.endswith("'s") for word in phrase.words)
    is_of_a_room = cursor.words[start - 2] == "room" and determiner == "definite"
    is_particular = determiner != "indefinite" and not place.relations and (is_known(place) or is_a_spot)
    return is_owned or (is_alone and (is_particular or is_of_a_room))


def _is_for_a_use(phrase: Cursor) -> bool:
    """ "The charging spot" is; "the whole point" and "the best spot" are not."""
    return phrase.word(1).endswith("ing") or name_length(Cursor(phrase.words[1:])) > 0


def _naming(place: Description, name: str) -> Aside:
    """With a bare "this", the name itself tells what kind of thing is meant."""
    is_at_hand = place == _A_ROOM or any(each.type == "nearest" and each.loose for each in place.relations)
    if place.object == ANY_THING and not place.relations:
        kind = read_noun_phrase(Cursor(["the", *name.split(), ";"]))
        nouns = [word for word in (kind.object or "").split() if "'" not in word] if kind else []
        if kind is None or not is_known(kind):
            return Aside(type="name", name=name)
        place, is_at_hand = Description(object=" ".join(nouns)) if nouns else _A_ROOM, True
    if is_at_hand:
        place = changed(place, relations=(), any=True) if place.object else _A_ROOM
    return Aside(type="name", place=place, here=is_at_hand, name=name)
