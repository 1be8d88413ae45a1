"""Reads the description of a place: a noun, then details such as "by the door in the room with the piano"."""

from __future__ import annotations

from sage_nav.language.descriptions import (
    IT,
    Place,
    changed,
    completed,
    excluding,
    is_door,
    is_known,
    related,
    same_noun,
    with_attributes,
)
from sage_nav.language.details import read_counting, read_stranded, skip_link, with_relation
from sage_nav.language.grammar import Cursor
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.nouns import continues_name, is_participle, name_length, read_floor, read_noun_phrase
from sage_nav.language.query import ANY_ROOM, ANY_THING, Description, Relation

_SPEAKER = ("me", "you", "us", "here")
_MAX_DEPTH = 4  # of anchors within anchors


def read_place(cursor: Cursor, depth: int = 0) -> Description | None:
    """The place described at the cursor, which moves past it; None, and no move, if there is none."""
    if cursor.word() == "the" and cursor.sees("same_room") and (room := _read_same_room(cursor, depth)):
        return room
    place = read_noun_phrase(cursor)
    return place and read_details(cursor, place, depth)


def read_referent(cursor: Cursor, topic: Description | None, depth: int = 0) -> Description | None:
    """A place, or a pronoun for the one last spoken of."""
    length = cursor.length("pronoun")
    is_described = (
        length > 1
        and cursor.word(length - 1) == "one"
        and cursor.sees("relation", "lone_relation", ahead=length)
    )
    if length >= max(cursor.length("determiner"), 1) and not (cursor.sees("there_is") or is_described):
        cursor.take("pronoun")
        return topic
    if (
        (place := read_place(cursor, depth)) is None
        and cursor.sees("determiner", ahead=1)
        and cursor.take_word("where", "wherever")
    ):
        place = read_place(cursor, depth)  # "to where the sofa is"
        cursor.take("copula")
    return place


def read_details(cursor: Cursor, place: Place, depth: int = 0) -> Place:
    """`place` with what is said after its noun. After a comma or "and", that is about the outermost thing."""
    while cursor.length("carried") < 3:
        start = cursor.at
        if depth == 0:
            cursor.take_word(",")
            cursor.take_word("and", "but")
        detailed = _read_detail(cursor, place, depth)
        while detailed is None and skip_link(cursor, place):
            detailed = _read_detail(cursor, place, depth) or _read_predicate(cursor, place)
        if detailed is None:
            cursor.at = start
            break
        place = detailed
    return place


def read_statement(cursor: Cursor, place: Place) -> Place:
    """`place` with what follows "it is": adjectives, then details."""
    cursor.skip("filler")
    cursor.take_word("actually")
    return read_details(cursor, _read_predicate(cursor, place) or place)


def _read_predicate(cursor: Cursor, place: Place) -> Place | None:
    """Reads "(that is) not red", "(it is) the big one", "not the one in the kitchen"."""
    start = cursor.at
    denies = cursor.take("excluding") is not None
    if (other := _read_same_thing(cursor, place, denies)) is not None:
        return other
    cursor.at = start + (denies := cursor.word(start - cursor.at) == "not")
    words, links = [], ("and", "or", "nor", ",") if denies else ("and", ",")
    cursor.skip("empty_adjective")
    while cursor.word() in vocabulary().attributes and not cursor.sees("determiner", ahead=1):
        words.append("not " * denies + cursor.word())
        cursor.at += 1 + (cursor.word(1) in links and cursor.word(2) in vocabulary().attributes)
    if words:
        cursor.at += 2 * (cursor.word() == "in" and cursor.word(1) in ("color", "colour"))
        return with_attributes(place, words)
    cursor.at = start
    return None


def _read_same_thing(cursor: Cursor, place: Place, denies: bool) -> Place | None:
    """Another mention of it, as in "the chair, the red one", or of one that is not meant."""
    is_stated = denies or cursor.sees("copula", ahead=-1)
    other = read_place(cursor, _MAX_DEPTH - 2) if cursor.sees("determiner") else None
    if other is None or not (other.object == ANY_THING or (is_stated and same_noun(place, other))):
        return None
    return excluding(place, other) if denies else completed(place, other)


def _read_detail(cursor: Cursor, place: Place, depth: int) -> Place | None:
    start = cursor.at
    relation_length = max(
        map(cursor.length, ("relation", "lacks", "bare", "excluding", "lone_relation", "no_relation"))
    )
    if (
        max(cursor.length("constraint"), cursor.length("filler") * (cursor.length("filler") > 1))
        > relation_length
    ):
        return None
    if (floor := read_floor(cursor)) is not None:
        return changed(place, floor=floor)
    if cursor.take("bare"):
        return with_attributes(place, ["empty"])
    for reader in (
        _read_make,
        _read_superlative,
        read_counting,
        _read_room_mate,
        _read_relation,
        read_stranded,
    ):
        if detailed := reader(cursor, place, depth):
            return detailed
        cursor.at = start
    restates = cursor.sees("excluding") or (cursor.word(-1) == "," and cursor.sees("determiner"))
    return _read_predicate(cursor, place) if depth == 0 and restates else None


def _read_make(cursor: Cursor, place: Place, depth: int) -> Place | None:
    """Reads "made of oak", "in red", "with a red finish"."""
    is_with = cursor.meaning("relation") == "with" and not cursor.sees("in_make")
    if not cursor.take("relation" if is_with else "in_make"):
        return None
    cursor.at += is_with and cursor.sees("determiner")
    made = _read_predicate(cursor, place) if cursor.word() in vocabulary().attributes else None
    return made if cursor.take("finish") or not (is_with or continues_name(cursor, 0)) else None


def _read_superlative(cursor: Cursor, place: Place, depth: int) -> Place | None:
    """Reads "(that is) the biggest of all", "(that stands) taller than any other"."""
    if not cursor.sees("copula", ahead=-1):
        return None
    cursor.take_word("the")
    kind = None if cursor.sees("relation", "lone_relation") else cursor.take("superlative")
    if kind in (None, "left_of", "right_of") or not (cursor.take("of_all") or not continues_name(cursor, 0)):
        return None
    return related(place, Relation(type=kind))


def _read_room_mate(cursor: Cursor, place: Place, depth: int) -> Place | None:
    room = _read_same_room(cursor, depth)
    return related(place, Relation(type="inside", anchors=(room,))) if room else None


def _read_same_room(cursor: Cursor, depth: int) -> Description | None:
    start = cursor.at
    if depth < _MAX_DEPTH and cursor.take("same_room") and (mate := read_place(cursor, depth + 1)):
        return Description(region=ANY_ROOM, relations=(Relation(type="with", anchors=(mate,)),))
    cursor.at = start
    return None


def _read_relation(cursor: Cursor, place: Place, depth: int) -> Place | None:
    negated = cursor.word() == "not" and not cursor.sees("relation") and cursor.take_word("not")
    if depth < _MAX_DEPTH and cursor.take("lacks"):
        lacked = read_place(cursor, depth + 1) if not cursor.word().endswith("ing") else None
        return (
            with_relation(place, Relation(type="with", anchors=(lacked,), negated=True)) if lacked else None
        )
    start, anchored = cursor.at, cursor.length("relation")
    idle, lone = cursor.length("no_relation"), cursor.length("lone_relation")
    if idle > max(lone, anchored) and not continues_name(cursor, idle):
        cursor.at += idle
        return place
    if lone > anchored and (cursor.word(lone) in ("left", "right") or not continues_name(cursor, lone)):
        place = related(place, Relation(type=cursor.take("lone_relation"), negated=negated))
        is_sided = cursor.word(-1) in ("back", "front") and cursor.word() in (
            "left",
            "right",
        )  # "at the back left"
        return related(place, Relation(type=cursor.take("superlative"))) if is_sided else place
    if depth < _MAX_DEPTH:
        if not negated and (placed := _read_region(cursor, place, depth)):
            return placed
        cursor.at = start
        if relation := _read_anchors(cursor, place, depth):
            return with_relation(place, relation.model_copy(update={"negated": negated}))
    cursor.at = start
    kind = None if name_length(cursor, lone) else cursor.take("lone_relation")
    return related(place, Relation(type=kind, negated=negated)) if kind else None


def _read_anchors(cursor: Cursor, place: Description, depth: int) -> Relation | None:
    superlatives = {relation.type for relation in place.relations if not (relation.anchors or relation.loose)}
    if (
        {"nearest", "farthest"} & superlatives
        and cursor.word() in ("to", "from")
        and cursor.word(1) in _SPEAKER
    ):
        cursor.at += 2
        return next(each for each in place.relations if each.type in ("nearest", "farthest"))
    says_where, kind = cursor.word() in ("where", "whose", "on", "upon", "in"), cursor.take("relation")
    if kind is None and place.any and cursor.take_word("has", "contains", "holds"):  # "whichever room has"
        kind = "with"
    if kind is None and "nearest" in superlatives and cursor.take_word("to"):
        kind = "nearest"
    elif kind is None and cursor.take_word("from", "of"):
        kind = "farthest" if "farthest" in superlatives else "near"
    is_carried = kind == "with" and cursor.word(-1) == "with" and cursor.meaning("determiner") == "in_hand"
    anchor = read_referent(cursor, IT, depth + 1) if kind and not is_carried else None
    if anchor is None:
        return None
    if kind == "on" and (anchor.object or "").endswith(" side"):  # "on the window side"
        kind, anchor = "near", changed(anchor, object=(anchor.object or "").removesuffix(" side"))
    anchors = [anchor]
    while kind in ("between", "with") and cursor.word() == "and" and not cursor.sees("verb", ahead=1):
        cursor.at += 1
        if (other := read_place(cursor, depth + 1)) is None:
            cursor.at -= 1
            break
        anchors.append(other)
        if len(anchors) == 2 and kind == "between":
            break
    if kind == "with" and says_where and cursor.take("copula"):
        anchors[-1] = _read_predicate(cursor, anchors[-1]) or anchors[-1]
        cursor.at += is_participle(cursor.word()) or cursor.word() == "kept"
    return Relation(type=kind, anchors=tuple(anchors))


def _read_region(cursor: Cursor, place: Place, depth: int) -> Place | None:
    """Reads "in the kitchen", "of the room with the piano". After "in", an unknown noun is a region."""
    word = cursor.word()
    is_origin = "from" in cursor.words[max(cursor.at - 4, 0) : cursor.at]  # "from the door to the study"
    if cursor.meaning("relation") == "on":  # also "in the corner of"
        cursor.take("relation")
        if cursor.word(-1) == "of" and cursor.word(-2) != "top":
            place = related(place, Relation(type="in_corner" if cursor.word(-2) == "corner" else "in_center"))
    elif not (
        cursor.take("in_region") or (is_door(place) and not is_origin and cursor.take_word("to", "into"))
    ):
        return None
    room = read_noun_phrase(cursor)
    if room is None or room.object == ANY_THING or room.need:
        return None
    is_a_room = not (is_known(room) or room.attributes or room.any) or vocabulary().room_named(
        room.object or ""
    )
    if room.object and word == "in" and is_a_room:
        room = changed(room, object=None, region=room.object)
    if room.object:
        return None
    if place.object and place.region and word == "in" and vocabulary().is_thing(place.region):
        holder = Description(object=place.region, region=room.region)  # "in the closet in the bedroom"
        place = related(place, Relation(type="inside", anchors=(holder,)))
    if cursor.word(-1) == "corner":  # "in the kitchen corner"
        place = related(place, Relation(type="in_corner"))
    if room.region == ANY_ROOM:
        room = read_details(cursor, room, depth + 1)
    if room.attributes or room.relations:
        place = related(place, Relation(type="inside", anchors=(room,)))
    region = room.region if place.object and room.region != ANY_ROOM else place.region
    return changed(place, region=region, floor=place.floor if room.floor is None else room.floor)
