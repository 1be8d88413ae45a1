"""Reads the description of a place: "the second red chair from the left in the room with the piano"."""

from __future__ import annotations

from typing import Any, TypeVar

from sage_nav.language.grammar import Cursor, as_number
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.query import ANY_ROOM, Description, Relation

STAND_IN = "one"  # the object of "the red one", until the clause reader knows of what
_MAX_DEPTH = 4
_MAX_NAME_WORDS = 4
_NOT_IN_A_NAME = (
    "function_word", "and", "determiner", "relation", "lone_relation", "filler", "request", "then", "constraint",
    "negation", "floor", "numbered_floor", "relative", "instead", "correction",
)  # fmt: skip
_Place = TypeVar("_Place", bound=Description)


def changed(place: _Place, **fields: Any) -> _Place:
    return place.model_copy(update=fields)


def related(place: _Place, *relations: Relation) -> _Place:
    """With more relations. A thing is in the room of what it stands by."""
    by_it = [relation for relation in relations if relation.type != "far_from" and not relation.negated]
    rooms = [anchor.region for relation in by_it for anchor in relation.anchors if anchor.object]
    region = place.region or next(filter(None, rooms), None)
    return changed(place, region=region, relations=(*place.relations, *relations))


def is_known(place: Description) -> bool:
    """Whether its noun is a room or a thing of the vocabulary."""
    words = (place.object or "").split()
    return not words or any(vocabulary().is_thing(" ".join(words[start:])) for start in range(len(words)))


def read_place(cursor: Cursor, depth: int = 0) -> Description | None:
    """The place described at the cursor, which moves past it; None, and no move, if there is none."""
    place = read_noun_phrase(cursor)
    return place and read_details(cursor, place, depth)


def read_noun_phrase(cursor: Cursor) -> Description | None:
    start = cursor.at
    determiner = None
    while cursor.sees("determiner", "part") and not name_length(cursor) > 1:
        determiner = cursor.take("determiner") or (cursor.take("part") and None)
    place = _read_adjectives(cursor, Description(any=determiner == "indefinite"))
    words = _read_name(cursor, after_determiner=cursor.at > start)
    if words:
        return _named(place, words)
    if place.floor is not None:
        return changed(place, region=ANY_ROOM, any=True)
    cursor.at = start
    return None


def read_details(cursor: Cursor, place: _Place, depth: int = 0) -> _Place:
    """`place` with what is said after its noun. After a comma or "and", that is about the outermost thing."""
    while True:
        start = cursor.at
        if depth == 0:
            cursor.take_word(",")
            cursor.take_word("and", "but")
        if cursor.word(1) in ("one", "ones") and cursor.word() == "the" and depth == 0:
            cursor.at += 2
        detailed = _read_detail(cursor, place, depth)
        while detailed is None and (cursor.take("relative") or cursor.take("filler")):
            detailed = _read_detail(cursor, place, depth) or _read_predicate(cursor, place)
        if detailed is None:
            cursor.at = start
            return place
        place = detailed


def read_statement(cursor: Cursor, place: _Place) -> _Place:
    """`place` with what follows "it is": adjectives, then details."""
    cursor.skip("filler")
    return read_details(cursor, _read_predicate(cursor, place) or place)


def _read_predicate(cursor: Cursor, place: _Place) -> _Place | None:
    """ "(that is) not red", "(it is) the big one"."""
    start = cursor.at
    prefix = "not " if cursor.take_word("not") else ""
    if cursor.sees("determiner") and (other := read_noun_phrase(cursor)) and other.object == STAND_IN:
        return related(
            _with_attributes(place, [prefix + word for word in other.attributes]), *other.relations
        )
    cursor.at = start + bool(prefix)
    words = []
    while cursor.word() in vocabulary().attributes and not cursor.sees("determiner", ahead=1):
        words.append(prefix + vocabulary().attributes[cursor.word()])
        cursor.at += 1 + (cursor.word(1) == "and" and cursor.word(2) in vocabulary().attributes)
    if words:
        return _with_attributes(place, words)
    cursor.at = start
    return None


def _with_attributes(place: _Place, words: list[str]) -> _Place:
    return changed(place, attributes=(*place.attributes, *words))


def _read_detail(cursor: Cursor, place: _Place, depth: int) -> _Place | None:
    start = cursor.at
    if cursor.length("constraint") > cursor.length("relation") or cursor.length("filler") > 1:
        return None
    if (floor := _read_floor(cursor)) is not None:
        return changed(place, floor=floor)
    if cursor.word() == "made" or (cursor.word() == "in" and cursor.word(1) in vocabulary().colors):
        cursor.at += 1
        cursor.take_word("of", "from")
        detailed = _read_predicate(cursor, place)
    else:
        detailed = _read_order(cursor, place) or _read_relation(cursor, place, depth)
    if detailed is None and depth == 0 and cursor.at == start and cursor.word() == "not":
        detailed = _read_predicate(cursor, place)
    if detailed is None:
        cursor.at = start
    return detailed


def _read_order(cursor: Cursor, place: _Place) -> _Place | None:
    """ "(the second chair) from the left" counts from that side, and not from the speaker."""
    start, rank = cursor.at, cursor.take("ordinal")
    counted = [
        relation for relation in place.relations if relation.type == "nearest" and not relation.anchors
    ]
    if (rank or counted) and (side := cursor.take("from_side")):
        others = tuple(relation for relation in place.relations if relation not in counted)
        return related(changed(place, relations=others), Relation(type=side, rank=rank or counted[0].rank))
    cursor.at = start
    return None


def _read_relation(cursor: Cursor, place: _Place, depth: int) -> _Place | None:
    negated = cursor.word() == "not" and not cursor.sees("relation") and cursor.take_word("not")
    start, anchored = cursor.at, cursor.length("relation")
    idle, lone = cursor.length("no_relation"), cursor.length("lone_relation")
    if idle > max(lone, anchored) and not _continues_name(cursor, idle):
        cursor.at += idle
        return place
    if lone > anchored and not _continues_name(cursor, lone):
        return related(place, Relation(type=cursor.take("lone_relation"), negated=negated))
    if depth < _MAX_DEPTH:
        if not negated and (placed := _read_region(cursor, place, depth)):
            return placed
        cursor.at = start
        if relation := _read_anchors(cursor, place, depth):
            return _with_relation(place, relation.model_copy(update={"negated": negated}))
    cursor.at = start
    kind = cursor.take("lone_relation")
    return related(place, Relation(type=kind, negated=negated)) if kind else None


def _with_relation(place: _Place, relation: Relation) -> _Place:
    """In "the nearest chair to the door", the anchor belongs to the superlative said before."""
    for earlier in place.relations:
        if earlier.type == relation.type and not earlier.anchors and earlier.type in ("nearest", "farthest"):
            place = changed(place, relations=tuple(other for other in place.relations if other != earlier))
            relation = relation.model_copy(update={"rank": earlier.rank})
    return related(place, relation)


def _read_anchors(cursor: Cursor, place: Description, depth: int) -> Relation | None:
    superlatives = {relation.type for relation in place.relations if not relation.anchors}
    kind = cursor.take("relation")
    if kind is None and "nearest" in superlatives and cursor.take_word("to"):
        kind = "nearest"
    elif kind is None and cursor.take_word("from", "of"):
        kind = "farthest" if "farthest" in superlatives else "near"
    anchor = read_place(cursor, depth + 1) if kind else None
    if anchor is None:
        return None
    anchors = [anchor]
    while kind in ("between", "with") and cursor.word() == "and" and not cursor.sees("verb", ahead=1):
        cursor.at += 1
        if (other := read_place(cursor, depth + 1)) is None:
            cursor.at -= 1
            break
        anchors.append(other)
    if kind == "with" and cursor.word(1) in (";", ",", "and"):
        cursor.take("copula")
    return Relation(type=kind, anchors=tuple(anchors))


def _read_region(cursor: Cursor, place: _Place, depth: int) -> _Place | None:
    """ "in the kitchen", "of the room with the piano". After "in", an unknown noun is taken for a region."""
    word = cursor.word()
    if cursor.meaning("relation") == "on" and cursor.word() == "on":
        cursor.at += 1
    elif not cursor.take("in_region"):
        return None
    room = read_noun_phrase(cursor)
    if room is None:
        return None
    if room.object and word == "in" and (not is_known(room) or vocabulary().room_named(room.object)):
        room = changed(room, object=None, region=room.object)
    if room.object:
        return None
    if room.region == ANY_ROOM:
        room = read_details(cursor, room, depth + 1)
    if room.attributes or room.relations:
        return related(place, Relation(type="inside", anchors=(room,)))
    region = place.region if room.region == ANY_ROOM or not place.object and place.region else room.region
    return changed(place, region=region, floor=place.floor if room.floor is None else room.floor)


def _read_floor(cursor: Cursor) -> Any:
    start = cursor.at
    if not cursor.take("numbered_floor"):
        return cursor.take("floor")
    number = as_number(cursor.word(-1))
    return int(number) if number is not None else Cursor(cursor.words[start : cursor.at][-2:]).take("ordinal")


def _read_adjectives(cursor: Cursor, place: Description) -> Description:
    rank = None
    while name_length(cursor) < 2:
        if (floor := _read_floor(cursor)) is not None:
            place = changed(place, floor=floor)
        elif _describes(cursor, cursor.length("ordinal")):
            rank = cursor.take("ordinal")
        elif _describes(cursor, cursor.length("superlative")):
            place, rank = related(place, Relation(type=cursor.take("superlative"), rank=rank or 1)), None
        elif cursor.word() in vocabulary().attributes and _describes(cursor, 1):
            place = _with_attributes(place, [vocabulary().attributes[cursor.word()]])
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
        joined or _continues_name(cursor, length) or cursor.sees("superlative", ahead=length)
    )


def _continues_name(cursor: Cursor, ahead: int) -> bool:
    return name_length(cursor, ahead) > 0 or not cursor.sees(*_NOT_IN_A_NAME, "verb", ahead=ahead)


def name_length(cursor: Cursor, ahead: int = 0) -> int:
    """The number of words in the longest name of the vocabulary that starts here."""
    known = vocabulary()
    words = [cursor.word(ahead + index) for index in range(_MAX_NAME_WORDS)]
    length = next((index for index, word in enumerate(words) if word in (",", ";")), len(words))
    for end in range(length, 0, -1):
        if known.is_thing(name := " ".join(words[:end])) or known.room_named(name):
            return end
    return 0


def _read_name(cursor: Cursor, after_determiner: bool) -> list[str]:
    start = cursor.at
    while not cursor.done and cursor.at - start < 2 * _MAX_NAME_WORDS:
        is_first, length = cursor.at == start, name_length(cursor)
        if length > 1 or (length and is_first and (after_determiner or not cursor.sees("request", "filler"))):
            cursor.at += length
        elif _is_name_word(cursor, is_first, after_determiner):
            cursor.at += 1
        else:
            break
    return cursor.words[start : cursor.at]


def _is_name_word(cursor: Cursor, is_first: bool, after_determiner: bool) -> bool:
    word = cursor.word()
    if not is_first and word == "a":  # "meeting room A"
        return cursor.word(1) in (",", ";", "and", "then", "please")
    if not is_first and word == "of":  # "bottle of water", but not "door of the kitchen"
        return _continues_name(cursor, 1) and not cursor.sees("determiner", ahead=1)
    if cursor.sees(*_NOT_IN_A_NAME):
        return (
            is_first and after_determiner and name_length(cursor, 1) > 0 and not cursor.sees("function_word")
        )
    if is_first:
        return after_determiner or not cursor.sees("verb", "direction")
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
        return changed(place, object=STAND_IN)
    if noun.length("any_room") == len(words):
        return changed(place, region=ANY_ROOM)
    if known.is_thing(name):
        return changed(place, object=name)
    for split in range(1, len(words)):
        room, thing = " ".join(words[:split]), " ".join(words[split:])
        if known.room_named(room) and not known.is_thing(room) and known.is_thing(thing):
            return changed(place, region=room, object=thing)
    head = words[:-1] if len(words) > 1 and (words[-1].isdigit() or len(words[-1]) == 1) else words
    ends_in_room = head[-1] == ANY_ROOM or any(
        known.room_named(" ".join(head[at:])) for at in range(len(head))
    )
    return changed(place, region=name) if ends_in_room else changed(place, object=name)
