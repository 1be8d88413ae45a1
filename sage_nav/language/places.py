"""Reads the description of a place: a noun, then details such as "by the door in the room with the piano"."""

from __future__ import annotations

from sage_nav.language.descriptions import IT, Place, changed, is_known, related, with_attributes
from sage_nav.language.grammar import Cursor
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.nouns import continues_name, read_floor, read_noun_phrase
from sage_nav.language.query import ANY_ROOM, ANY_THING, Description, Relation

_MAX_DEPTH = 4  # of anchors within anchors


def read_place(cursor: Cursor, depth: int = 0) -> Description | None:
    """The place described at the cursor, which moves past it; None, and no move, if there is none."""
    place = read_noun_phrase(cursor)
    return place and read_details(cursor, place, depth)


def read_referent(cursor: Cursor, topic: Description | None, depth: int = 0) -> Description | None:
    """A place, or a pronoun for the one last spoken of."""
    if cursor.length("pronoun") >= max(cursor.length("determiner"), 1) and not cursor.sees("there_is"):
        cursor.take("pronoun")
        return topic
    if cursor.sees("determiner", ahead=1) and cursor.take_word("where"):  # "to where the sofa is"
        place = read_place(cursor, depth)
        cursor.take("copula")
        return place
    return read_place(cursor, depth)


def read_details(cursor: Cursor, place: Place, depth: int = 0) -> Place:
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


def read_statement(cursor: Cursor, place: Place) -> Place:
    """`place` with what follows "it is": adjectives, then details."""
    cursor.skip("filler")
    return read_details(cursor, _read_predicate(cursor, place) or place)


def _read_predicate(cursor: Cursor, place: Place) -> Place | None:
    """Reads "(that is) not red", "(it is) the big one", "not the one in the kitchen"."""
    start = cursor.at
    prefix = "not " if cursor.take_word("not") else ""
    other = read_place(cursor, _MAX_DEPTH - 1) if cursor.sees("determiner") else None
    if other and other.object and other.object in (ANY_THING, place.object):
        inside = (
            [Relation(type="inside", anchors=(Description(region=other.region),))] if other.region else []
        )
        relations = [
            r.model_copy(update={"negated": r.negated != bool(prefix)}) for r in (*other.relations, *inside)
        ]
        return related(with_attributes(place, [prefix + word for word in other.attributes]), *relations)
    cursor.at = start + bool(prefix)
    words, links = [], ("and", "or", "nor") if prefix else ("and",)
    while cursor.word() in vocabulary().attributes and not cursor.sees("determiner", ahead=1):
        words.append(prefix + vocabulary().attributes[cursor.word()])
        cursor.at += 1 + (cursor.word(1) in links and cursor.word(2) in vocabulary().attributes)
    if words:
        return with_attributes(place, words)
    cursor.at = start
    return None


def _read_detail(cursor: Cursor, place: Place, depth: int) -> Place | None:
    start = cursor.at
    if cursor.length("constraint") > cursor.length("relation") or cursor.length("filler") > 1:
        return None
    if (floor := read_floor(cursor)) is not None:
        return changed(place, floor=floor)
    if cursor.word() == "made" or (cursor.word() == "in" and cursor.word(1) in vocabulary().colors):
        cursor.at += 1
        cursor.take_word("of", "from")
        detailed = _read_predicate(cursor, place)
    else:
        detailed = _read_order(cursor, place) or _read_relation(cursor, place, depth)
    if detailed is None:
        cursor.at = start
    return detailed or (_read_predicate(cursor, place) if depth == 0 and cursor.word() == "not" else None)


def _read_order(cursor: Cursor, place: Place) -> Place | None:
    """In "the second chair from the left" one counts from that side, and not from the speaker."""
    start, rank = cursor.at, cursor.take("ordinal")
    counted = [
        relation for relation in place.relations if relation.type == "nearest" and not relation.anchors
    ]
    if (rank or counted) and (side := cursor.take("from_side")):
        others = tuple(relation for relation in place.relations if relation not in counted)
        return related(changed(place, relations=others), Relation(type=side, rank=rank or counted[0].rank))
    cursor.at = start
    return None


def _read_relation(cursor: Cursor, place: Place, depth: int) -> Place | None:
    negated = cursor.word() == "not" and not cursor.sees("relation") and cursor.take_word("not")
    start, anchored = cursor.at, cursor.length("relation")
    idle, lone = cursor.length("no_relation"), cursor.length("lone_relation")
    if idle > max(lone, anchored) and not continues_name(cursor, idle):
        cursor.at += idle
        return place
    if lone > anchored and not continues_name(cursor, lone):
        return related(place, Relation(type=cursor.take("lone_relation"), negated=negated))
    if depth < _MAX_DEPTH:
        if not negated and (placed := _read_region(cursor, place, depth)):
            return placed
        cursor.at = start
        if relation := _read_anchors(cursor, place, depth):
            if IT in relation.anchors and (depth > 0 or place.object is None):  # "with a vase on it"
                return place
            return _with_relation(place, relation.model_copy(update={"negated": negated}))
    cursor.at = start
    kind = cursor.take("lone_relation")
    return related(place, Relation(type=kind, negated=negated)) if kind else None


def _with_relation(place: Place, relation: Relation) -> Place:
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
    anchor = read_referent(cursor, IT, depth + 1) if kind else None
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


def _read_region(cursor: Cursor, place: Place, depth: int) -> Place | None:
    """Reads "in the kitchen", "of the room with the piano". After "in", an unknown noun is a region."""
    word = cursor.word()
    if cursor.meaning("relation") == "on":  # also "in the corner of"
        cursor.take("relation")
        if cursor.word(-1) == "of" and cursor.word(-2) != "top":
            place = related(place, Relation(type="in_corner" if cursor.word(-2) == "corner" else "in_center"))
    elif not (cursor.take("in_region") or (_is_door(place) and cursor.take_word("to", "into"))):
        return None
    room = read_noun_phrase(cursor)
    if room is None or room.object == ANY_THING:
        return None
    if room.object and word == "in" and (not is_known(room) or vocabulary().room_named(room.object)):
        room = changed(room, object=None, region=room.object)
    if room.object:
        return None
    if room.region == ANY_ROOM:
        room = read_details(cursor, room, depth + 1)
    if room.attributes or room.relations:
        return related(place, Relation(type="inside", anchors=(room,)))
    region = room.region if place.object and room.region != ANY_ROOM else place.region
    return changed(place, region=region, floor=place.floor if room.floor is None else room.floor)


def _is_door(place: Description) -> bool:
    entry = vocabulary().object_named((place.object or "").rpartition(" ")[2])
    return entry is not None and entry.label == "door"
