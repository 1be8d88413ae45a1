"""When objects are merged, deleted or found anew, all that refers to them follows their heirs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import unit
from sage_nav.scene import Notes, Region, SceneMap, SceneObject, shape_of, with_zones
from sage_nav.scene.notes import KeepOut, Name, find_bearers
from sage_nav.splats import Gaussians

Heirs = Mapping[str, str | None]  # by old id; one that is not listed is its own heir


def heir_rows(old: Sequence[SceneObject], new: Sequence[SceneObject], heirs: Heirs) -> Array:
    """[len(old)] the row in `new` of each one's heir, or -1."""
    rows: dict[str | None, int] = {item.id: row for row, item in enumerate(new)}
    return np.array([rows.get(heirs.get(item.id, item.id), -1) for item in old], np.int32)


def renumbered(gaussians: Gaussians, rows: Array) -> Gaussians:
    if gaussians.object_ids is None:
        return gaussians
    return replace(gaussians, object_ids=np.append(rows, -1).astype(np.int32)[gaussians.object_ids])


def pooled(embeddings: Array, rows: Array, count: int) -> Array:
    """[count, D] for each heir the mean of those that it stands for, as long as the longest of them."""
    sums, lengths = np.zeros((count + 1, embeddings.shape[1]), np.float32), np.zeros(count + 1, np.float32)
    np.add.at(sums, rows, embeddings)
    np.maximum.at(lengths, rows, np.linalg.norm(embeddings, axis=1))
    return (unit(sums) * lengths[:, None])[:-1]


def followed(notes: Notes, old: SceneMap, new: SceneMap, heirs: Heirs) -> Notes:
    """Notes on `old`, for a map in the same frame. A taught name stays with its bearer, and ends with it."""
    rooms, bearers = with_zones(old.regions), find_bearers(notes.names, old)
    things: dict[str | None, SceneObject | Region] = {item.id: item for item in new.objects}
    things |= {region.id: region for region in with_zones(new.regions)}

    def name(note: Name) -> Name | None:
        if (bearer := bearers.get(note)) is None:
            return note
        heir = things.get(heirs.get(bearer.id, bearer.id))
        return Name.for_thing(note.name, heir, new) if heir else None

    def keep_out(note: KeepOut) -> list[KeepOut]:
        """It covers what it did before. A room that has lost its label can no longer lead it elsewhere."""
        meant = [room for room in rooms if (room.label, room.floor) == (note.room, note.floor)]
        if all(room.id in things and things[room.id].label == room.label for room in meant):
            return [note]
        area = note.area(old).buffer(0.01)
        outlines = [room.polygon for room in meant if area.covers(shape_of(room))]
        return [
            note.model_copy(update={"polygon": polygon, "room": None})
            for polygon in dict.fromkeys([note.polygon, *outlines])
        ]

    return notes.but(
        map_id=new.map_id,
        names=[kept for note in notes.names if (kept := name(note))],
        keep_outs=[kept for note in notes.keep_outs for kept in keep_out(note)],
        gone=[id_ for id_ in notes.gone if id_ in things],
    )
