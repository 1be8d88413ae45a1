"""Reads a noun with the words before it: "the second big red office chair"."""

from __future__ import annotations

from typing import Any

from sage_nav.language.descriptions import changed, related, with_attributes
from sage_nav.language.grammar import Cursor, as_number
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.query import ANY_ROOM, ANY_THING, Description, Relation

_MAX_NAME_WORDS = 4
_MAX_LEAD_WORDS = 8  # "the far end of one of the"
_NOT_IN_A_NAME = (
    "function_word", "and", "determiner", "relation", "lone_relation", "filler", "request", "then",
    "constraint", "negation", "floor", "numbered_floor", "relative", "instead", "correction",
)  # fmt: skip


def read_noun_phrase(cursor: Cursor) -> Description | None:
    start = cursor.at
    determiner = None
    while (
        cursor.sees("determiner", "part") and name_length(cursor) < 2 and cursor.at < start + _MAX_LEAD_WORDS
    ):
        determiner = cursor.take("determiner") or (cursor.take("part") and None)
    place = _read_adjectives(cursor, Description(any=determiner == "indefinite"))
    words = _read_name(cursor, after_determiner=cursor.at > start)
    if words:
        return _named(place, words)
    if place.floor is not None:
        return changed(place, region=ANY_ROOM, any=True)
    cursor.at = start
    return None


def read_floor(cursor: Cursor) -> Any:
    start = cursor.at
    if not cursor.take("numbered_floor"):
        return cursor.take("floor")
    number = as_number(cursor.word(-1))
    return int(number) if number is not None else Cursor(cursor.words[start : cursor.at][-2:]).take("ordinal")


def name_length(cursor: Cursor, ahead: int = 0) -> int:
    """The number of words in the longest name of the vocabulary that starts here."""
    known = vocabulary()
    words = [cursor.word(ahead + index) for index in range(_MAX_NAME_WORDS)]
    length = next((index for index, word in enumerate(words) if word in (",", ";")), len(words))
    for end in range(length, 0, -1):
        if known.is_thing(name := " ".join(words[:end])) or known.room_named(name):
            return end
    return 0


def continues_name(cursor: Cursor, ahead: int) -> bool:
    if name_length(cursor, ahead):
        return True
    takes_more = cursor.sees("determiner", "pronoun", "goal", "direction", ahead=ahead + 1)
    return not (
        cursor.sees(*_NOT_IN_A_NAME, ahead=ahead) or (takes_more and cursor.sees("verb", ahead=ahead))
    )


def _read_adjectives(cursor: Cursor, place: Description) -> Description:
    rank = None
    while name_length(cursor) < 2:
        if (floor := read_floor(cursor)) is not None:
            place = changed(place, floor=floor)
        elif _describes(cursor, cursor.length("ordinal")):
            rank = cursor.take("ordinal")
        elif _describes(cursor, cursor.length("superlative")):
            place, rank = related(place, Relation(type=cursor.take("superlative"), rank=rank or 1)), None
        elif cursor.word() in vocabulary().attributes and _describes(cursor, 1):
            place = with_attributes(place, [vocabulary().attributes[cursor.word()]])
            cursor.at += 1
            cursor.take_word(",", "and")
        elif _describes(cursor, cursor.length("empty_adjective") or int(cursor.word().isdigit())):
            cursor.at += cursor.length("empty_adjective") or 1
        else:
            break
    return related(place, Relation(type="nearest", rank=rank)) if rank else place


def _describes(cursor: Cursor, length: int) -> bool:
    """Whether the next `length` words stand before a noun: "orange" does in "orange and white rug"."""
    joined = cursor.word(length) in (",", "and") and cursor.word(length + 1) in vocabulary().attributes
    return length > 0 and (
        joined or continues_name(cursor, length) or cursor.sees("superlative", ahead=length)
    )


def _read_name(cursor: Cursor, after_determiner: bool) -> list[str]:
    words: list[str] = []
    while not cursor.done and len(words) < 2 * _MAX_NAME_WORDS:
        if words and name_length(cursor) < 2 and _describes(cursor, cursor.length("empty_adjective")):
            cursor.take("empty_adjective")
        start, is_first, length = cursor.at, not words, name_length(cursor)
        if length > 1 or (
            length and is_first and (after_determiner or not cursor.sees("request", "filler", "verb"))
        ):
            cursor.at += length
        elif _is_name_word(cursor, is_first, after_determiner):
            cursor.at += 1
        else:
            break
        words += cursor.words[start : cursor.at]
    return words


def _is_name_word(cursor: Cursor, is_first: bool, after_determiner: bool) -> bool:
    word = cursor.word()
    if not is_first and word == "a":  # "meeting room A"
        return cursor.word(1) in (",", ";", "and", "then", "please")
    if not is_first and word == "of":  # "bottle of water", but not "door of the kitchen"
        return continues_name(cursor, 1) and not cursor.sees("determiner", ahead=1)
    if cursor.sees(*_NOT_IN_A_NAME):
        return (
            is_first and after_determiner and name_length(cursor, 1) > 0 and not cursor.sees("function_word")
        )
    if is_first:
        return after_determiner or not cursor.sees("verb", "direction", "small_talk")
    starts_clause = cursor.sees("determiner", "pronoun", ahead=1) and cursor.word(1) not in (
        "that",
        "there",
        "a",
        "one",
    )
    if starts_clause or (
        cursor.sees("metres", "degrees", "seconds", ahead=1) and as_number(word) is not None
    ):
        return False
    ends_name = cursor.word(1) in (",", ";") and cursor.meaning("verb") not in ("stop", "wait")
    return name_length(cursor) > 0 or ends_name or not cursor.sees("verb")


def _named(place: Description, words: list[str]) -> Description:
    """Decides whether the words name a thing, a room, or a thing by its room ("bathroom sink")."""
    known, name = vocabulary(), " ".join(words)
    noun = Cursor(words)
    if noun.length("stand_in") == len(words):
        return changed(place, object=ANY_THING)
    if noun.length("any_room") == len(words):
        return changed(place, region=ANY_ROOM)
    if known.is_thing(name):
        return changed(place, object=name)
    if words[-1] in ("area", "space") and known.room_named(" ".join(words[:-1])):  # "kitchen area"
        return changed(place, region=" ".join(words[:-1]))
    for split in range(1, len(words)):
        room, thing = " ".join(words[:split]), " ".join(words[split:])
        if known.room_named(room) and not known.is_thing(room) and known.is_thing(thing):
            return changed(place, region=room, object=thing)
    head = words[:-1] if len(words) > 1 and (words[-1].isdigit() or len(words[-1]) == 1) else words
    ends_in_room = head[-1] == ANY_ROOM or any(
        known.room_named(" ".join(head[at:])) for at in range(len(head))
    )
    return changed(place, region=name) if ends_in_room else changed(place, object=name)
