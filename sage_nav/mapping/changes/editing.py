"""A person's changes to the objects, regions and doors of a map."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import shapely
from rapidfuzz import process

from sage_nav.errors import BadInput
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.changes.aligning import labels_of
from sage_nav.mapping.changes.carrying import carried_over
from sage_nav.mapping.changes.heirs import heir_rows, pooled, renumbered
from sage_nav.mapping.layout.outlines import closed, corners_of
from sage_nav.mapping.layout.regions import is_a
from sage_nav.mapping.things.boxes import shape_fields
from sage_nav.scene import Door, Edit, Labels, Region, SceneMap, SceneObject, new_ids, shape_of, with_zones
from sage_nav.scene.notes import same_name
from sage_nav.scene.passages import DoorState

Thing = SceneObject | Region | Door
_Thing = TypeVar("_Thing", SceneObject, Region, Door)
_THICKEST_WALL_M = 0.6


class Editor:
    """Each change sees the ones before it. Ids stay as they are."""

    def __init__(self, scene: SceneMap) -> None:
        self._scene, self._labels = scene, labels_of(scene)
        self.edits: list[Edit] = []
        self.heirs: dict[str, str | None] = {}

    def find(self, name: str) -> Thing:
        """By its id, or by a label or name that it alone has."""
        places: list[SceneObject | Region] = [*self._labels.objects, *with_zones(self._labels.regions)]
        things: list[Thing] = [*places, *self._labels.doors]
        found = (
            [thing for thing in things if thing.id == name]
            or [thing for thing in things if same_name(thing.id, name)]
            or [place for place in places if any(same_name(n, name) for n in (place.label, *place.names))]
        )
        if len(found) > 1:
            ids = ", ".join(thing.id for thing in found[:10])
            raise BadInput(f"{len(found)} things are called {name!r}; give one by its id: {ids}")
        if not found:
            like = process.extractOne(name, [thing.id for thing in things], score_cutoff=75)
            hint = f"did you mean {like[0]}?" if like else "info --json lists the ids"
            raise BadInput(f"the map has no object, region or door {name!r}; {hint}")
        return found[0]

    def rename(self, name: str, label: str) -> None:
        thing = self.find(name)
        if isinstance(thing, Door):
            raise BadInput(f"{thing.id} is a doorway, which has no label")
        by_a_person = {"confidence": None} if isinstance(thing, SceneObject) else {}
        self._apply([thing], [thing.model_copy(update={"label": label} | by_a_person)])

    def merge(self, names: Sequence[str]) -> None:
        """The first keeps its id and label."""
        things = list({thing.id: thing for thing in map(self.find, names)}.values())
        ids = ", ".join(thing.id for thing in things)
        objects = [thing for thing in things if isinstance(thing, SceneObject)]
        regions = [thing for thing in things if isinstance(thing, Region)]
        room_of = {zone.id: room.id for room in self._labels.regions for zone in room.zones}
        if max(len(objects), len(regions)) != len(things) or len(things) < 2:
            raise BadInput(f"cannot merge {ids}: give two or more objects, or two or more regions")
        if len({(thing.floor, room_of.get(thing.id)) for thing in things}) > 1:
            raise BadInput(f"cannot merge {ids}: they must be on one floor, and zones must be of one room")
        names_of_all = dict.fromkeys(name for thing in (objects or regions) for name in thing.names)
        whole = _one_object(objects) if objects else _one_region(regions)
        self._apply(things, [type(things[0])(**dict(things[0]) | whole | {"names": tuple(names_of_all)})])

    def delete(self, name: str) -> None:
        """Only the name goes: what stands there still blocks the way."""
        self._apply([self.find(name)], [])

    def set_door(self, name: str, state: DoorState) -> None:
        door = self.find(name)
        if not isinstance(door, Door):
            raise BadInput(f"{door.id} is no doorway; info lists the doorways")
        self._apply([door], [door.model_copy(update={"state": state})])

    def add(self, label: str, place: shapely.Point | shapely.Polygon, floor: int) -> None:
        """An object at a point, which is on the ground if it has no z, or a region."""
        [id_] = new_ids([label], self._labels.ids() | labels_of(self._scene).ids())
        if isinstance(place, shapely.Polygon):
            self._apply([], [Region(id=id_, label=label, polygon=corners_of(place), floor=floor)])
        else:
            ground_z = self._scene.floors[floor].level_z if floor < len(self._scene.floors) else 0.0
            center = (place.x, place.y, place.z if place.has_z else ground_z)
            self._apply([], [SceneObject(id=id_, label=label, center=center, floor=floor)])

    def finish(self) -> SceneMap:
        scene, (objects, regions, doors, stairways) = self._scene, self._labels
        if not self.edits:
            return scene
        if bare := {r.floor for r in scene.regions if scene.floors} - {region.floor for region in regions}:
            raise BadInput(f"floor {min(bare)} would have no region left; rename the last one instead")
        rows = heir_rows(scene.objects, objects, self.heirs)
        edited = assemble_map(
            objects,
            scene.floors,
            regions=regions,
            doors=doors,
            stairways=stairways,
            edits=(*scene.edits, *self.edits),
            gaussians=renumbered(scene.gaussians, rows) if scene.gaussians else None,
            embeddings=scene.embeddings
            and replace(scene.embeddings, objects=pooled(scene.embeddings.objects, rows, len(objects))),
            map_from_source=scene.map_from_source,
            seeks_doors=scene.format_version == 1 or any(map(_bears_on_doors, self.edits)),  # 1 stored none
        )
        return carried_over(scene, edited, self.heirs)

    def _apply(self, before: Sequence[Thing], after: Sequence[Thing]) -> None:
        edit = Edit(before=tuple(before), after=tuple(after))
        self._labels = _edited(self._labels, edit)
        self.edits.append(edit)
        heirs = {thing.id: after[0].id if after else None for thing in before}
        self.heirs = heirs | {id_: heirs.get(heir or "", heir) for id_, heir in self.heirs.items()}


def _edited(labels: Labels, edit: Edit) -> Labels:
    taken_out = {thing.id for thing in edit.before}
    put_in: dict[str, Any] = {thing.id: thing for thing in edit.after}
    added = () if edit.before else edit.after

    def changed(things: Iterable[_Thing]) -> tuple[_Thing, ...]:
        return tuple(put_in.get(t.id, t) for t in things if t.id in put_in or t.id not in taken_out)

    rooms = [room.model_copy(update={"zones": changed(room.zones)}) for room in changed(labels.regions)]
    new_rooms = [thing for thing in added if isinstance(thing, Region)]
    objects = [
        item.model_copy(update={"region": None}) if any(_holds(room, item) for room in new_rooms) else item
        for item in changed(labels.objects)
    ]
    objects += [thing for thing in added if isinstance(thing, SceneObject)]
    return Labels(tuple(objects), (*rooms, *new_rooms), changed(labels.doors), labels.stairways)


def _bears_on_doors(edit: Edit) -> bool:
    """Whether it changes a door, makes a thing one, or redraws rooms."""
    redraws_rooms = len(edit.before) != len(edit.after) and isinstance((*edit.before, *edit.after)[0], Region)
    return redraws_rooms or any(
        isinstance(thing, Door) or (isinstance(thing, SceneObject) and is_a(thing, "door"))
        for thing in edit.after
    )


def _holds(room: Region, item: SceneObject) -> bool:
    return room.floor == item.floor and shapely.intersects_xy(shape_of(room), *item.center[:2])


def _one_object(parts: Sequence[SceneObject]) -> dict[str, Any]:
    corners = [
        (x, y, part.center[2] + side * part.size[2])
        for part in parts
        for x, y in part.outline()
        for side in (-0.5, 0.5)
    ]
    return shape_fields(np.array(corners)) | {"region": None, "confidence": None}


def _one_region(parts: Sequence[Region]) -> dict[str, Any]:
    """With the wall between them."""
    whole = closed(shapely.union_all([shape_of(part) for part in parts]), _THICKEST_WALL_M)
    if not isinstance(whole, shapely.Polygon):
        raise BadInput(f"cannot merge {', '.join(part.id for part in parts)}: they do not adjoin")
    return {"polygon": corners_of(whole), "zones": [zone for part in parts for zone in part.zones]}
