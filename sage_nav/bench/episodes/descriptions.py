"""Every description of a map's objects and rooms that leaves no doubt about which ones count."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sage_nav.bench.episodes.comparisons import Landmark, by_position, by_rank, front_of
from sage_nav.bench.episodes.facts import Fact, Facts, Thing, facts_of_objects, facts_of_places
from sage_nav.bench.episodes.nouns import lore, nouns_of
from sage_nav.bench.episodes.wording import Description, is_plural
from sage_nav.scene import SceneMap, shape_of

MOST_THAT_COUNT = 6
_MOST_RIVALS = 8  # that a person would compare
_LANDMARKS_IN_A_ROOM = 10


class Catalogue:
    """Things on all floors are rivals. The order of the lists depends on nothing but the map."""

    def __init__(self, scene: SceneMap) -> None:
        things = [Thing(item) for item in scene.objects]
        self._things = {thing.item.id: thing for thing in things}
        self._of_objects = facts_of_objects(things, scene.regions)
        self._of_places = facts_of_places(things, scene.regions)
        self._marks = _landmarks_by_room(things, scene)
        self.objects = _in_order([*_described(self._of_objects, self._of_places), *self._compared()])
        self.places = _in_order(list(_described(self._of_places, self._of_objects)))

    def all_called(self, nouns: Sequence[str]) -> tuple[str, ...]:
        """The objects and places that any of these nouns fits; none if that is in doubt."""
        found = [
            facts.fitting(("is", noun)) for facts in (self._of_objects, self._of_places) for noun in nouns
        ]
        sure, possible = (set[str]().union(*ids) for ids in zip(*found, strict=True))
        return tuple(sorted(sure)) if sure == possible and len(sure) <= MOST_THAT_COUNT else ()

    def may_have(self, noun: str) -> bool:
        return any(self._of_objects.possible["is", each] for each in nouns_of(noun).possible)

    def _compared(self) -> Iterator[Description]:
        for noun, room in _pools(self._of_objects):
            sure, possible = self._of_objects.fitting(("is", noun), *_within(room))
            if len(possible) <= _MOST_RIVALS:
                rivals = [self._things[id_] for id_ in sorted(possible)]
                marks, has_rivals = self._landmarks_for(rivals, room), len(sure) > 1
                ranked = by_rank(rivals, marks) if has_rivals else ()
                for thing, detail, words in (*ranked, *by_position(rivals, marks)):
                    if thing.item.id in sure:
                        yield Description((thing.item.id,), noun, room, detail, words, has_rivals)

    def _landmarks_for(self, rivals: Sequence[Thing], room: str | None) -> list[Landmark]:
        return [
            mark
            for region in dict.fromkeys(thing.item.region for thing in rivals)
            for mark in self._marks.get(region, ())
            if mark.thing not in rivals
            and self._of_objects.fitting(("is", mark.noun), *_within(room))[1] == {mark.thing.item.id}
        ]


def _described(facts: Facts, others: Facts) -> Iterator[Description]:
    """A noun, perhaps a room, and perhaps one more fact. `others` are things of the other sort."""
    for noun, room in _pools(facts):
        sure, possible = facts.fitting(("is", noun), *_within(room))
        is_countable = not is_plural(noun) and noun not in lore().uncounted
        most = MOST_THAT_COUNT if is_countable and noun != "room" else 1
        names_another = noun == "room" or (not room and others.sure["is", noun])  # a toilet, and its room
        if sure == possible and len(sure) <= most and not names_another:
            yield Description(tuple(sorted(sure)), noun, room)
        for fact in {fact for id_ in sure for fact in facts.of[id_] if fact[0] not in ("is", "in")}:
            fitting = sure & facts.sure[fact]
            is_few = len(fitting) <= (most if fact[0] == "attribute" else 1)
            if is_few and fitting == possible & facts.possible[fact] and noun not in fact[1:]:
                yield Description(tuple(sorted(fitting)), noun, room, fact[0], fact[1:], fitting != sure)


def _pools(facts: Facts) -> set[tuple[str, str | None]]:
    """Each noun, alone and with each room that holds one."""
    return {
        (noun, room)
        for own in facts.of.values()
        for noun in _words("is", own)
        for room in (None, *_words("in", own))
        if not (room and room in noun)  # nobody says "the kitchen cabinet in the kitchen"
    }


def _words(relation: str, facts: set[Fact]) -> list[str]:
    return [fact[1] for fact in facts if fact[0] == relation]


def _within(room: str | None) -> list[Fact]:
    return [("in", room)] if room else []


def _landmarks_by_room(things: Sequence[Thing], scene: SceneMap) -> dict[str | None, list[Landmark]]:
    """The largest things in each."""
    rooms = {region.id: shape_of(region) for region in scene.regions}
    marks: dict[str | None, list[Landmark]] = defaultdict(list)
    for thing in sorted(things, key=lambda thing: -thing.span_m):
        region = thing.item.region or ""
        if thing.nouns.sure and region in rooms and len(marks[region]) < _LANDMARKS_IN_A_ROOM:
            marks[region].append(
                Landmark(thing, max(thing.nouns.sure, key=len), front_of(thing, rooms[region]))
            )
    return marks


def _in_order(descriptions: list[Description]) -> list[Description]:
    return sorted(descriptions, key=lambda each: each._replace(room=each.room or ""))
