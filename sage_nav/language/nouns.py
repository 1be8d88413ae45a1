"""Reads a noun with the words before it: "the second big red office chair"."""

from __future__ import annotations

from typing import Any

from sage_nav.language.descriptions import UNNAMED, changed, completed, related, with_attributes
from sage_nav.language.grammar import Cursor, as_number
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.needs import need_of_goods, read_purpose
from sage_nav.language.query import ANY_ROOM, ANY_THING, Description, Relation

_MAX_NAME_WORDS = 4
_MAX_LEAD_WORDS = 8  # "the far end of one of the"
_NOT_IN_A_NAME = (
    "function_word", "and", "determiner", "relation", "lone_relation", "filler", "request", "then",
    "constraint", "negation", "floor", "numbered_floor", "relative", "instead", "correction", "desire",
    "excluding", "viewpoint", "hesitation",
)  # fmt: skip


# "This lamp" is the one at hand, and "the other lamp" is not.
_POINTERS = {
    "in_hand": (Relation(type="nearest", loose=True),),
    "other": (Relation(type="nearest", negated=True, loose=True),),
}
_PLACE_WORDS = (
    "left",
    "right",
    "middle",
    "center",
    "centre",
    "corner",
    "top",
    "bottom",
    "far",
    "near",
    "hand",
)


def read_noun_phrase(cursor: Cursor) -> Description | None:
    if purpose := read_purpose(cursor):
        return purpose
    start = cursor.at
    determiner = None
    while (
        cursor.sees("determiner", "part") and name_length(cursor) < 2 and cursor.at < start + _MAX_LEAD_WORDS
    ):
        determiner = None if cursor.take("part") else cursor.take("determiner")
    cursor.at += cursor.word() == "one" and determiner is not None and name_length(cursor, 1) > 0
    name_start = cursor.at
    place = _read_adjectives(cursor, Description(any=determiner == "indefinite"))
    words = _read_name(cursor, after_determiner=cursor.at > start)
    if words or place.relations:
        place = _named(place, words) if words else completed(UNNAMED, place)
        if determiner in (None, "indefinite") and (
            need := need_of_goods(cursor.words[name_start : cursor.at])
        ):
            return Description(object=" ".join(words), need=need, any=True)
        return related(_one_of(cursor, place), *_POINTERS.get(determiner or "", ()))
    if place.floor is not None:
        return changed(place, region=ANY_ROOM, any=True)
    cursor.at = start
    return None


def read_floor(cursor: Cursor) -> Any:
    if not cursor.take("numbered_floor"):
        return cursor.take("floor")
    number = Cursor([cursor.word(-1)]).number()
    return int(number) if number is not None else cursor.meaning("ordinal", -2)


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


def _one_of(cursor: Cursor, place: Description) -> Description:
    """Finds the noun of "the taller of the two lamps"."""
    start = cursor.at
    cursor.at += cursor.word() == "one" and cursor.word(1) == "of"
    if place.object == ANY_THING and cursor.take_word("of") and (group := read_noun_phrase(cursor)):
        return completed(group, place) if group.object != ANY_THING else place
    cursor.at = start
    return place


def _read_adjectives(cursor: Cursor, place: Description) -> Description:
    rank = None
    while name_length(cursor) < 2:
        if (floor := read_floor(cursor)) is not None:
            place = changed(place, floor=floor)
        elif _describes(cursor, cursor.length("ordinal")) or _counts_from_a_side(cursor):
            rank = cursor.take("ordinal")
        elif _describes(cursor, cursor.length("superlative")) or _picks_without_a_noun(cursor):
            place, rank = related(place, Relation(type=cursor.take("superlative"), rank=rank or 1)), None
        elif cursor.word() in vocabulary().attributes and _describes(cursor, 1):
            place = with_attributes(place, [cursor.word()])
            cursor.at += 1
            cursor.take_word(",", "and", "or")
            if length := _amendment_length(cursor):
                place, cursor.at = changed(place, attributes=place.attributes[:-1]), cursor.at + length
        elif cursor.word() == "non" and cursor.word(1) in vocabulary().attributes:
            place, cursor.at = with_attributes(place, [f"not {cursor.word(1)}"]), cursor.at + 2
        elif _describes(cursor, cursor.length("empty_adjective") or int(cursor.word().isdigit())):
            cursor.at += cursor.length("empty_adjective") or 1
            cursor.at += cursor.word() == "," and cursor.word(1) in vocabulary().attributes
        else:
            break
    return related(place, Relation(type="nearest", rank=rank)) if rank else place


def _counts_from_a_side(cursor: Cursor) -> bool:
    return cursor.sees("ordinal") and cursor.sees("from_side", ahead=1)


def _picks_without_a_noun(cursor: Cursor) -> bool:
    """ "The leftmost" does; "the left" and "the middle" are places."""
    length = cursor.length("superlative")
    return length > 0 and cursor.word(-1) == "the" and cursor.word(length - 1) not in _PLACE_WORDS


def _amendment_length(cursor: Cursor, ahead: int = 0) -> int:
    """The words between the adjectives of "the red, sorry, blue chair"."""
    length = cursor.length("correction", ahead) or int(cursor.word(ahead) == "sorry")
    length += length > 0 and cursor.word(ahead + length) == ","
    return length if cursor.word(ahead + length) in vocabulary().attributes else 0


def _describes(cursor: Cursor, length: int) -> bool:
    """Whether the next `length` words stand before a noun: "orange" does in "orange and white rug"."""
    if length == 0:
        return False
    linked = length + (cursor.word(length) in (",", "and", "or"))
    if (
        cursor.word(length) == "one"
        or cursor.word(linked) in vocabulary().attributes
        or _amendment_length(cursor, linked)
    ):
        return True
    return continues_name(cursor, length) or cursor.sees("superlative", "empty_adjective", ahead=length)


def _read_name(cursor: Cursor, after_determiner: bool) -> list[str]:
    words: list[str] = []
    while not cursor.done and len(words) < 2 * _MAX_NAME_WORDS:
        is_inner = words and name_length(cursor) < 2 and not cursor.sees("in_make")
        if is_inner and _describes(cursor, cursor.length("empty_adjective")):
            cursor.take("empty_adjective")
        start, is_first, length = cursor.at, not words, cursor.length("refuge") or name_length(cursor)
        if length > 1 or (
            length and is_first and (after_determiner or not cursor.sees("request", "filler", "verb"))
        ):
            cursor.at += length
        elif _is_name_word(cursor, is_first, after_determiner) and not _starts_something_else(cursor, words):
            cursor.at += 1
        else:
            break
        words += cursor.words[start : cursor.at]
    return words


def _starts_something_else(cursor: Cursor, words: list[str]) -> bool:
    """The "shoved" of "the chair shoved against the wall" is not a part of its name."""
    if not words or cursor.sees("ends_name") or cursor.length("copula") > 1 or cursor.length("in_make") > 1:
        return bool(words)
    if name_length(cursor) or name_length(cursor, 1):
        return False
    if cursor.word() in vocabulary().attributes and not cursor.sees("determiner", "goal", ahead=1):
        return not continues_name(cursor, 1)
    return is_participle(cursor.word()) and not continues_name(cursor, 1)


def may_be_a_verb(cursor: Cursor) -> bool:
    """In the imperative, and so neither "went" nor "leaning"."""
    is_other = cursor.sees(
        "function_word", "small_talk", "not_an_order", "determiner", "relation", "direction", "ends_name"
    )
    word = cursor.word()
    return word.isalpha() and not (
        is_other or name_length(cursor) or is_participle(word) or word in ("point", "look")
    )


def is_participle(word: str) -> bool:
    return len(word) > 4 and word.endswith(("ed", "ing", "ly"))


def _is_name_word(cursor: Cursor, is_first: bool, after_determiner: bool) -> bool:
    word = cursor.word()
    if not is_first and word == "a":  # "meeting room A"
        return not (
            continues_name(cursor, 1) or cursor.length("filler") > 1 or cursor.word(1) in ("quick", "once")
        )
    if word == "half" and cursor.word(1) in ("a", "an"):
        return False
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
    if noun.length("building") == len(words):
        return changed(place, region=name)
    if known.is_thing(name) or noun.length("refuge") == len(words):
        return changed(place, object=name)
    if len(words) > 1 and noun.length("stand_in", len(words) - 1):  # "the kitchen one", "that fern thing"
        named = _named(place, words[:-1])
        if named.object and words[-1].startswith("one"):
            return related(
                changed(place, object=ANY_THING),
                Relation(type="near", anchors=(_named(Description(), words[:-1]),)),
            )
        return changed(named, object=named.object or ANY_THING)
    if words[-1] == "corner" and len(words) > 1:
        return _named(place, words[:-1])
    if known.room_named(name):
        return changed(place, region=name)
    if words[-1] in ("area", "space") and known.room_named(" ".join(words[:-1])):  # "kitchen area"
        return changed(place, region=" ".join(words[:-1]))
    for split in range(1, len(words)):
        room, thing = " ".join(words[:split]), " ".join(words[split:])
        if known.room_named(room) and not known.is_thing(room) and known.is_thing(thing):
            is_a_kind = any(word.endswith("ing") for word in words[split - 1 : split])  # "dining stool"
            return changed(place, object=name) if is_a_kind else changed(place, region=room, object=thing)
    is_tag = Cursor(words[-1:]).number() is not None or len(words[-1]) == 1
    head = words[: -1 - (words[-2:-1] == ["number"])] if len(words) > 1 and is_tag else words
    head = head or words
    ends_in_room = head[-1] == ANY_ROOM or any(
        known.room_named(" ".join(head[at:])) for at in range(len(head))
    )
    return changed(place, region=name) if ends_in_room else changed(place, object=name)
