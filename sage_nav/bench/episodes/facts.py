"""What surely holds of each object and room, and what may. A description must leave nothing in between."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import shapely

from sage_nav.bench.episodes.nouns import Nouns, in_words, lore, nouns_of
from sage_nav.scene import Region, SceneObject, shape_of

Fact = tuple[str, ...]  # as ("is", "chair"), ("in", "kitchen"), ("next_to", "table") or ("empty",)
_TRUSTED = 0.5  # the confidence from which a label found from pixels is spoken
_NEXT_TO_M = 0.5
_NEAR_M = 1.5  # nobody says "next to" of a wider gap
_LANDMARK_M = 0.4  # a smaller thing locates only what is smaller still


class Thing:
    """An object, measured."""

    def __init__(self, item: SceneObject) -> None:
        self.item, self.shape = item, shape_of(item)
        self.x, self.y, self.z = item.center
        self.bottom_z, self.top_z = self.z - item.size[2] / 2, self.z + item.size[2] / 2
        self.area_m2, self.span_m = self.shape.area, max(item.size)
        nouns = nouns_of(item.label)
        is_trusted = item.confidence is None or item.confidence >= _TRUSTED
        self.nouns = nouns if is_trusted else nouns._replace(sure=frozenset())

    def shares_room(self, other: Thing) -> bool:
        return self.item.region is not None and self.item.region == other.item.region


class Facts:
    def __init__(self) -> None:
        self.sure: dict[Fact, set[str]] = defaultdict(set)  # to ids
        self.possible: dict[Fact, set[str]] = defaultdict(set)  # with the sure ones
        self.of: dict[str, set[Fact]] = defaultdict(set)  # the sure facts of an id

    def add(self, id_: str, fact: Fact, is_sure: bool) -> None:
        self.possible[fact].add(id_)
        if is_sure:
            self.sure[fact].add(id_)
            self.of[id_].add(fact)

    def add_nouns(self, id_: str, relation: str, nouns: Nouns, is_sure: bool = True) -> None:
        for noun in nouns.possible:
            self.add(id_, (relation, noun), is_sure and noun in nouns.sure)

    def fitting(self, *facts: Fact) -> tuple[set[str], set[str]]:
        """The ids of which they all surely hold, and those of which they may."""
        return (
            set.intersection(*(self.sure[fact] for fact in facts)),
            set.intersection(*(self.possible[fact] for fact in facts)),
        )


def facts_of_objects(things: Sequence[Thing], regions: Sequence[Region]) -> Facts:
    facts, rooms = Facts(), {region.id: region for region in regions}
    for thing in things:
        facts.add_nouns(thing.item.id, "is", thing.nouns)
        for place, is_sure in _places_of(thing, rooms):
            facts.add_nouns(thing.item.id, "in", nouns_of(place.label), is_sure)
        for attribute, is_sure in _attributes_of(thing.item):
            facts.add(thing.item.id, ("attribute", attribute), is_sure)
    may_be_laden, laden = set(), set()
    for thing, other, gap_m in _neighbours(things):
        facts.add_nouns(thing.item.id, "next_to", other.nouns, _is_next_to(thing, other, gap_m))
        if thing.z > other.z and (gap_m <= _NEXT_TO_M or not (thing.span_m and other.span_m)):
            is_upon = _is_upon(thing, other)
            is_above = gap_m <= 0.1 and _is_above(thing, other)
            facts.add_nouns(thing.item.id, "upon", other.nouns, is_upon)
            facts.add_nouns(other.item.id, "holds", thing.nouns, is_upon)
            facts.add_nouns(thing.item.id, "above", other.nouns, is_above)
            facts.add_nouns(other.item.id, "below", thing.nouns, is_above)
            laden |= {other} if is_upon else set()
        if gap_m == 0 and other.bottom_z + 0.1 < thing.bottom_z < other.top_z + 0.3:
            may_be_laden.add(other)
    for thing in things:
        if thing not in laden:  # pixels miss small things, so only labels can say that there is none
            is_known = thing.item.confidence is None and thing.area_m2 > 0 and thing not in may_be_laden
            facts.add(thing.item.id, ("empty",), is_known and bool(thing.nouns.sure & lore().surfaces))
    return facts


def facts_of_places(things: Sequence[Thing], regions: Sequence[Region]) -> Facts:
    facts, rooms = Facts(), {region.id: region for region in regions}
    for region in regions:
        facts.add(region.id, ("is", "room"), True)
        for place in (region, *(zone for zone in region.zones if zone.label != region.label)):
            facts.add_nouns(place.id, "is", nouns_of(place.label))
    for thing in things:
        for place, is_sure in _places_of(thing, rooms):
            facts.add_nouns(place.id, "with", thing.nouns, is_sure)
    return facts


def _places_of(thing: Thing, rooms: dict[str, Region]) -> Iterator[tuple[Region, bool]]:
    """Rooms and zones, and whether it is surely in each."""
    room = rooms.get(thing.item.region or "")
    if room:
        yield room, True
    near: Iterable[Region] = room.zones if room else rooms.values()
    for place in near:
        gap_m = shape_of(place).distance(shapely.Point(thing.x, thing.y))
        if gap_m <= _NEAR_M and place.floor == thing.item.floor:
            yield place, room is not None and gap_m == 0


def _attributes_of(item: SceneObject) -> Iterator[tuple[str, bool]]:
    """Of several colours only the first is sure, and a thing with none may have any."""
    stated = [word for word in map(in_words, item.attributes) if word]
    for family in lore().families:
        own = [word for word in stated if word in family]
        alike = [*own, *(other for word in own for other in family[word])]
        yield from ((word, word in own[:1]) for word in alike or family)
    yield from ((word, True) for word in stated if not any(word in family for family in lore().families))


def _neighbours(things: Sequence[Thing]) -> Iterator[tuple[Thing, Thing, float]]:
    """Each pair both ways round, with its gap."""
    if things:
        tree = shapely.STRtree([thing.shape for thing in things])
        pairs = tree.query(tree.geometries, "dwithin", _NEAR_M)
        gaps_m = shapely.distance(*tree.geometries[pairs])
        for first, second, gap_m in zip(*pairs.tolist(), gaps_m.tolist(), strict=True):
            if first != second and things[first].item.floor == things[second].item.floor:
                yield things[first], things[second], gap_m


def _is_next_to(thing: Thing, other: Thing, gap_m: float) -> bool:
    is_level = min(thing.top_z, other.top_z) - max(thing.bottom_z, other.bottom_z) > -0.3
    return (
        gap_m <= _NEXT_TO_M
        and is_level
        and thing.shares_room(other)
        and other.span_m >= min(_LANDMARK_M, thing.span_m)
        and not (_is_over(thing, other) or _is_over(other, thing))
    )


def _is_over(thing: Thing, other: Thing) -> bool:
    return bool(shapely.contains_xy(other.shape, thing.x, thing.y))


def _is_upon(thing: Thing, other: Thing) -> bool:
    """A shelf or a bed holds things below the top of its box."""
    lowest_z = other.bottom_z + 0.2 if other.nouns.sure & lore().surfaces else other.top_z - 0.1
    return (
        max(lowest_z, other.bottom_z + 0.1) <= thing.bottom_z <= other.top_z + 0.08
        and thing.area_m2 < other.area_m2
        and _is_over(thing, other)
    )


def _is_above(thing: Thing, other: Thing) -> bool:
    return (
        thing.bottom_z >= other.top_z + 0.25
        and min(thing.span_m, other.span_m) >= _LANDMARK_M
        and thing.shares_room(other)
    )
