"""The things, rooms and attributes that the package knows by name, from the files in data/."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from sage_nav.language.words import name_key


@dataclass(frozen=True)
class ObjectEntry:
    label: str
    synonyms: tuple[str, ...]
    varieties: tuple[str, ...]  # those synonyms that are not synonyms of each other, as "spatula" and "ladle"
    kinds: tuple[str, ...]  # every hypernym, nearest first; not all are labels ("furniture")
    rooms: Mapping[str, float]  # room label -> how strongly the thing suggests it, 1 to 5
    structure: bool


@dataclass(frozen=True)
class RoomEntry:
    label: str
    synonyms: tuple[str, ...]


@dataclass(frozen=True)
class Vocabulary:
    objects: tuple[ObjectEntry, ...]
    rooms: tuple[RoomEntry, ...]
    colors: tuple[str, ...]
    materials: tuple[str, ...]
    attributes: Mapping[str, str]  # every form of a describing word -> its usual form ("grey" -> "gray")

    def phrases(self) -> tuple[str, ...]:
        """The texts whose embeddings a map stores: object labels first, in the order of `objects`."""
        labels = [entry.label for entry in self.objects] + [entry.label for entry in self.rooms]
        return tuple(dict.fromkeys([*labels, *self.colors, *self.materials]))

    def object_named(self, name: str) -> ObjectEntry | None:
        """The entry with this label or synonym, whatever its case, spacing or number."""
        return self._objects_by_key.get(name_key(name))

    def room_named(self, name: str) -> RoomEntry | None:
        return self._rooms_by_key.get(name_key(name))

    def objects_of_kind(self, name: str) -> tuple[ObjectEntry, ...]:
        """The hyponyms of a name: "couch" has none, "seat" has the chairs, sofas and stools."""
        entry = self.object_named(name)
        return tuple(self._objects_by_kind.get(name_key(entry.label if entry else name), ()))

    def is_thing(self, name: str) -> bool:
        """Whether this is a label, a synonym or a general word such as "appliance"."""
        return name_key(name) in self._objects_by_key or name_key(name) in self._objects_by_kind

    @cached_property
    def _objects_by_key(self) -> dict[str, ObjectEntry]:
        return {name_key(name): entry for entry in self.objects for name in (entry.label, *entry.synonyms)}

    @cached_property
    def _rooms_by_key(self) -> dict[str, RoomEntry]:
        return {name_key(name): entry for entry in self.rooms for name in (entry.label, *entry.synonyms)}

    @cached_property
    def _objects_by_kind(self) -> dict[str, list[ObjectEntry]]:
        by_kind: dict[str, list[ObjectEntry]] = {}
        for entry in self.objects:
            for kind in entry.kinds:
                by_kind.setdefault(name_key(kind), []).append(entry)
        return by_kind


def read_data(name: str) -> Any:
    """The content of one of this package's data files."""
    text = (files("sage_nav.language") / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def vocabulary() -> Vocabulary:
    objects, groups = read_data("objects"), read_data("attributes")

    def kinds_of(label: str) -> list[str]:
        parents = objects.get(label, {}).get("is", [])
        return parents + [kind for parent in parents for kind in kinds_of(parent)]

    return Vocabulary(
        objects=tuple(
            ObjectEntry(
                label=label,
                synonyms=(*row.get("aka", ()), *row.get("or", ())),
                varieties=tuple(row.get("or", ())),
                kinds=tuple(dict.fromkeys(kinds_of(label))),
                rooms=row.get("in", {}),
                structure=row.get("structure", False),
            )
            for label, row in objects.items()
        ),
        rooms=tuple(RoomEntry(label, tuple(names)) for label, names in read_data("rooms").items()),
        colors=tuple(groups["colors"]),
        materials=tuple(groups["materials"]),
        attributes={
            form: word
            for group in groups.values()
            for word, forms in group.items()
            for form in (word, *forms)
        },
    )
