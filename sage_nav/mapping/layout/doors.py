"""Finds doors: openings in the walls between rooms, with the swing of their leaves, and shut ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.mapping.layout.outlines import owners_of
from sage_nav.mapping.layout.regions import is_a
from sage_nav.mapping.layout.walls import mended_walls
from sage_nav.scene import Door, FloorGrid, SceneObject
from sage_nav.scene.passages import DoorState

SAME_DOOR_M = 0.5
_WIDTHS_M = (0.55, 2.0)
_WIDEST_LEAF_M = 1.25  # a wider door has two
_LEAST_WALL_M = 0.45  # in line with an opening
_INTO_ROOM_M = 0.75  # past a half-open leaf
_SAMPLE_M = 0.04
_TURNS_RAD = np.radians(np.arange(0, 180, 3))
_SHIFTS_M = np.arange(-12, 13) * _SAMPLE_M
_ALONG_M = np.arange(-45, 46) * _SAMPLE_M
_SWINGS_DEG = np.arange(-100, 101, 4)
_AJAR_DEG, _WIDE_OPEN_DEG = 10, 68
_THICKEST_LEAF_M, _LOWEST_LEAF_M = 0.35, 1.4


def find_doors(
    grid: FloorGrid, rooms: Sequence[shapely.Polygon], objects: Sequence[SceneObject]
) -> list[Door]:
    """The doors of one floor, with no id, floor or regions yet."""
    frame, walls = grid.frame, mended_walls(grid.wall, grid.frame.resolution_m)
    soft_walls = ndimage.gaussian_filter(walls, _SAMPLE_M / frame.resolution_m, output=np.float32)
    low_things = grid.wall | (grid.obstacle_m < 0.5)
    doors: list[Door] = []
    owners = owners_of(rooms, ~walls, frame)
    for place_xy in frame.center_of(_meeting_cells(owners, walls)):
        door = _opening_at(place_xy, owners, walls, soft_walls, frame)
        if door and not any(math.dist(door.center, other.center) < SAME_DOOR_M for other in doors):
            doors.append(door.model_copy(update={"state": _state_of(door, low_things, frame)}))
    for leaf in (item for item in objects if _is_leaf(item)):
        door = _shut_by(leaf, low_things, frame)
        if door and not any(_hangs_in(door, other) for other in doors):
            doors.append(door)
    return doors


def _meeting_cells(owners: Array, walls: Array) -> Array:
    """[N, 2] the most open cell of each stretch along which two rooms meet."""
    stretches, _ = ndimage.label((owners > 0) & (ndimage.maximum_filter(owners, 3) > owners), np.ones((3, 3)))
    room = ndimage.distance_transform_edt(~walls)
    members = ndimage.value_indices(stretches, ignore_value=0).values()
    return np.reshape([np.transpose(cells)[room[cells].argmax()] for cells in members], (-1, 2))


def _opening_at(
    place_xy: Array, owners: Array, walls: Array, soft_walls: Array, frame: GridFrame
) -> Door | None:
    """Of the lines near a place that cross a gap between two rooms, the one that runs along most wall."""
    along = np.column_stack([np.cos(_TURNS_RAD), np.sin(_TURNS_RAD)])[:, None]
    across = along[..., ::-1] * (-1, 1)
    middles = place_xy + _SHIFTS_M[:, None] * across
    points = middles[:, :, None] + _ALONG_M[:, None] * along[:, None]
    hits, half = frame.values_at(walls, points), len(_ALONG_M) // 2
    back, ahead = hits[..., half::-1].argmax(axis=2), hits[..., half:].argmax(axis=2)
    widths_m = (back + ahead) * _SAMPLE_M
    fits = (back > 0) & (ahead > 0) & (widths_m >= _WIDTHS_M[0]) & (widths_m <= _WIDTHS_M[1])
    centers = middles + along * (ahead - back)[..., None] * _SAMPLE_M / 2
    before, behind = (frame.values_at(owners, centers + side * _INTO_ROOM_M * across) for side in (-1, 1))
    fits &= (before != behind) & (np.minimum(before, behind) > 0)
    wall_m = np.zeros(fits.shape, np.float32)
    wall_m[fits] = frame.values_at(soft_walls, points[fits]).sum(axis=1) * _SAMPLE_M
    best = np.unravel_index(wall_m.argmax(), wall_m.shape)
    if wall_m[best] < _LEAST_WALL_M:
        return None
    return _door(centers[best], float(widths_m[best]), float(_TURNS_RAD[best[0]]), "open")


def _state_of(door: Door, low_things: Array, frame: GridFrame) -> DoorState:
    """A leaf is a thin line of obstacle from one of the jambs."""
    leaf_m = door.width_m if door.width_m <= _WIDEST_LEAF_M else door.width_m / 2
    out_m, aside_m = np.linspace(0.3, 0.85, 12) * leaf_m, np.arange(-7, 8) * 0.03
    swings = np.exp(1j * np.radians(_SWINGS_DEG))[:, None, None]
    leaves = swings * (out_m[:, None] + 1j * aside_m) - door.width_m / 2
    both = np.stack([leaves, -leaves])  # from either jamb
    points = Pose2D(*door.center, door.yaw or 0.0).apply(np.stack([both.real, both.imag], axis=-1))
    hits = frame.values_at(low_things, points)
    on_leaf = hits[..., np.abs(aside_m) < 0.07]
    is_leaf = (on_leaf.any(axis=3).mean(axis=2) > 0.85) & (hits[..., [0, -1]].mean(axis=(2, 3)) < 0.35)
    swing_deg = np.abs(np.broadcast_to(_SWINGS_DEG, is_leaf.shape)[is_leaf])
    fit = on_leaf.mean(axis=(2, 3))[is_leaf] * (swing_deg < _WIDE_OPEN_DEG)
    if not fit.any():
        return "open"
    return "closed" if swing_deg[fit.argmax()] < _AJAR_DEG else "half-open"


def _is_leaf(item: SceneObject) -> bool:
    thickness_m, length_m = sorted(item.size[:2])
    has_the_shape = _WIDTHS_M[0] <= length_m <= _WIDTHS_M[1] and thickness_m <= _THICKEST_LEAF_M
    return has_the_shape and item.size[2] >= _LOWEST_LEAF_M and item.is_sure and is_a(item, "door")


def _shut_by(leaf: SceneObject, low_things: Array, frame: GridFrame) -> Door | None:
    """A shut leaf is solid all along, and meets the wall at both ends."""
    width_m, yaw = max(leaf.size[:2]), leaf.yaw + math.pi / 2 * (leaf.size[1] > leaf.size[0])
    across = np.stack(
        np.meshgrid(np.linspace(-1, 1, 25) * (width_m / 2 + 0.18), np.linspace(-0.12, 0.12, 7)), -1
    )
    solid = frame.values_at(low_things, Pose2D(*leaf.center[:2], yaw).apply(across)).max(axis=0)
    is_shut = solid.mean() > 0.8 and solid[:2].any() and solid[-2:].any()
    return _door(np.array(leaf.center[:2]), width_m, yaw, "closed") if is_shut else None


def _hangs_in(leaf: Door, doorway: Door) -> bool:
    """Whether a leaf is that doorway's own, swung back or not."""
    if doorway.state == "closed":
        return math.dist(leaf.center, doorway.center) < SAME_DOOR_M
    return leaf.threshold().distance(doorway.threshold()) < 0.15


def _door(center_xy: Array, width_m: float, yaw: float, state: DoorState) -> Door:
    x, y = center_xy.round(3).tolist()
    return Door(id="", center=(x, y), width_m=round(width_m, 2), yaw=round(yaw, 3), state=state)
