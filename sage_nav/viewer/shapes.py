"""The things of a map as line segments [N, 2, 3], and which of them a click means."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, product

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sage_nav.geometry import Array, Pose2D
from sage_nav.navigator.legs import Thing
from sage_nav.scene import Region, SceneObject, shape_of

_LEAST_SIDE_M = 0.15  # so that a thing that is only a point can be seen and clicked
_LIFT_M = 0.07  # clear of the floor's own Gaussians, and of the grid
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))  # of a unit cube
_EDGE_ENDS = np.concatenate([(a, b) for a, b in combinations(_CORNERS, 2) if np.count_nonzero(a - b) == 1])


def polyline(points_xy: ArrayLike, z: float, closed: bool = False) -> Array:
    flat = np.asarray(points_xy, float)[:, :2]
    points = np.column_stack([flat, np.full(len(flat), z + _LIFT_M)])
    segments = np.stack([points, np.roll(points, -1, axis=0)], axis=1)
    return segments if closed else segments[:-1]


def outlines(things: Sequence[Thing], floor_z: float) -> Array:
    """An object's box, or a region's edge on the floor."""
    edges = (polyline(thing.polygon, floor_z, closed=True) for thing in things if isinstance(thing, Region))
    return joined([*edges, _boxes([thing for thing in things if isinstance(thing, SceneObject)])])


def joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.empty((0, 2, 3)), *parts])


def anchor(thing: Thing, floor_z: float) -> tuple[float, float, float]:
    """Where its label goes."""
    if isinstance(thing, Region):
        x, y = shape_of(thing).representative_point().coords[0]
        return x, y, floor_z + _LIFT_M
    return thing.center[0], thing.center[1], thing.center[2] + thing.size[2] / 2


def floor_point(origin: Array, direction: Array, floor_z: float) -> tuple[float, float] | None:
    if (floor_z - origin[2]) * direction[2] <= 0:
        return None
    x, y, _ = origin + direction * (floor_z - origin[2]) / direction[2]
    return float(x), float(y)


def pick(things: Sequence[Thing], origin: Array, direction: Array, floor_z: float) -> Thing | None:
    """The first object on the ray, or a smaller one within it. Else the smallest region where it lands."""
    spans = [(item, _span(item, origin, direction)) for item in things if isinstance(item, SceneObject)]
    hits = sorted(((span, item) for item, span in spans if span), key=lambda hit: hit[0])
    if hits:
        (_, leaves), _ = hits[0]
        return min((item for (enters, _), item in hits if enters <= leaves), key=lambda o: _sides(o).prod())
    point = floor_point(origin, direction, floor_z)
    rooms = [
        r for r in things if isinstance(r, Region) and point and shapely.contains_xy(shape_of(r), *point)
    ]
    return min(rooms, key=lambda room: shape_of(room).area, default=None)


def _sides(item: SceneObject) -> Array:
    return np.maximum(item.size, _LEAST_SIDE_M)


def _boxes(items: Sequence[SceneObject]) -> Array:
    table = np.reshape([(*item.center, *_sides(item), item.yaw) for item in items], (-1, 1, 7))
    x, y, z = np.moveaxis(_EDGE_ENDS * table[..., 3:6], -1, 0)
    cos, sin = np.cos(table[..., 6]), np.sin(table[..., 6])
    return (table[..., :3] + np.stack([cos * x - sin * y, sin * x + cos * y, z], axis=-1)).reshape(-1, 2, 3)


def _span(item: SceneObject, origin: Array, direction: Array) -> tuple[float, float] | None:
    """How far along the ray it enters and leaves the object's box."""
    box_from_map = Pose2D(0.0, 0.0, -item.yaw).matrix()[:3, :3]
    start, along = box_from_map @ (origin - item.center), box_from_map @ direction
    planes = (np.outer((-0.5, 0.5), _sides(item)) - start) / np.where(along, along, 1e-12)
    enters, leaves = planes.min(axis=0).max(), planes.max(axis=0).min()
    return (enters, leaves) if 0 < enters <= leaves else None
