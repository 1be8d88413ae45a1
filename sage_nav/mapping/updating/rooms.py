"""Rooms and doors after an update. Old ones keep their ids and labels."""

from __future__ import annotations

import math

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D, transform_points
from sage_nav.mapping.layout.doors import SAME_DOOR_M
from sage_nav.mapping.layout.outlines import cells_in, corners_of, largest_piece
from sage_nav.mapping.updating.grids import in_empty_air
from sage_nav.scene import Door, Region, SceneMap, new_ids, shape_of

_SMALLEST_GAIN_M2 = 1.0
_SAME_ROOM = 0.3  # of the smaller one's area
_SEAM_M = 0.1
_THROUGH_M, _KNEE_M = np.linspace(-0.3, 0.3, 13), 0.4


def merged_rooms(old: SceneMap, new: SceneMap, taken_ids: set[str]) -> list[Region]:
    """Floor that is seen for the first time joins the room that it is part of, or makes a new one."""
    rooms, added = list(old.regions), []
    tree = shapely.STRtree([shape_of(room) for room in rooms])
    for room in new.regions:
        whole = shape_of(room)
        shapes = {row: shape_of(rooms[row]) for row in tree.query(whole) if rooms[row].floor == room.floor}
        gain = whole.difference(shapely.union_all(list(shapes.values())))
        gain = largest_piece(gain.buffer(-_SEAM_M, join_style="mitre").buffer(_SEAM_M, join_style="mitre"))
        if gain.area < _SMALLEST_GAIN_M2 or _was_seen(gain, old, room.floor):
            continue
        shares = {row: s.intersection(whole).area / min(s.area, whole.area) for row, s in shapes.items()}
        row = max(shares, key=shares.__getitem__, default=-1)
        if shares.get(row, 0) > _SAME_ROOM:
            grown = largest_piece(shapes[row].union(gain.buffer(_SEAM_M / 10, join_style="mitre")))
            rooms[row] = Region(**dict(rooms[row]) | {"polygon": corners_of(grown)})
        else:
            added.append(Region(**dict(room) | {"polygon": corners_of(gain)}))
    ids = iter(new_ids((part.label for room in added for part in (room, *room.zones)), taken_ids))
    for room in added:
        named = room.model_copy(update={"id": next(ids)})
        zones = tuple(zone.model_copy(update={"id": next(ids)}) for zone in room.zones)
        rooms.append(named.model_copy(update={"zones": zones}))
    return rooms


def doors_as_seen(old: SceneMap, new: SceneMap) -> list[Door]:
    """The old doors. A state that a person has set stays."""
    by_a_person = {thing.id for edit in old.edits for thing in edit.after}

    ways = np.reshape([_way_through(door, old) for door in old.doors], (-1, 3))
    ways_in_air = in_empty_air(ways, new.floors).reshape(-1, len(_THROUGH_M))

    def as_seen(door: Door, is_open: bool) -> Door:
        twins = (
            d for d in new.doors if d.floor == door.floor and math.dist(d.center, door.center) < SAME_DOOR_M
        )
        state = next((twin.state for twin in twins), "open" if is_open else door.state)
        return door if door.id in by_a_person else door.model_copy(update={"state": state})

    return [as_seen(door, all(in_air)) for door, in_air in zip(old.doors, ways_in_air, strict=True)]


def _way_through(door: Door, scene: SceneMap) -> Array:
    """[K, 3] points on a line across its threshold."""
    level_z = scene.floors[door.floor].level_z if door.floor < len(scene.floors) else math.nan
    map_from_door = Pose2D(*door.center, door.yaw or 0.0).matrix(level_z)
    return transform_points(map_from_door, np.array([(0, y, _KNEE_M) for y in _THROUGH_M]))


def _was_seen(shape: shapely.Polygon, old: SceneMap, floor: int) -> bool:
    """Floor that was seen and is in no room was left out on purpose."""
    if floor >= len(old.floors):
        return False
    grid = old.floors[floor]
    seen = grid.frame.values_at(~np.isnan(grid.floor_z), grid.frame.center_of(cells_in(shape, grid.frame)))
    return bool(seen.sum() * grid.frame.resolution_m**2 > shape.area / 2)
