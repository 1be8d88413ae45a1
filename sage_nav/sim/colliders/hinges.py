"""Finds the doors that swing: a leaf with one edge at a jamb of a doorway."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D, wrap_angle
from sage_nav.mapping.layout.regions import is_a
from sage_nav.scene import Door, SceneMap, SceneObject
from sage_nav.scene.passages import DoorState
from sage_nav.sim.colliders.grids import height_range

_AT_JAMB_M = 0.25
_THICKEST_LEAF_M, _LOWEST_LEAF_M = 0.35, 1.4
_WIDEST_SWING_RAD = math.radians(110)
_SWEEP_RAD = math.radians(3)
_SHUT_RAD, _OPEN_RAD = math.radians(10), math.radians(68)


class Hinge(NamedTuple):
    """An upright axis. Angles count anticlockwise from where the leaf stands."""

    xy: tuple[float, float]
    lower_rad: float
    upper_rad: float
    shut_rad: float
    doorway: str  # its id

    def state_after(self, new_from_old: Array) -> DoorState:
        swing_rad = abs(wrap_angle(Pose2D.from_matrix(new_from_old).yaw - self.shut_rad))
        return "closed" if swing_rad < _SHUT_RAD else "half-open" if swing_rad < _OPEN_RAD else "open"


def find_hinges(scene: SceneMap) -> dict[str, Hinge]:
    """By the leaf's id. A closed door with no room behind it stays fixed."""
    doors = [d for d in scene.doors if d.yaw is not None and (d.state != "closed" or len(d.regions) == 2)]
    free = {asset.object_id for asset in scene.assets}
    hinges = {}
    for leaf in (item for item in scene.objects if doors and item.id not in free and _is_leaf(item)):
        if places := list(_places(leaf, doors)):
            _, door, edge, tip, shut_rad = min(places, key=lambda place: place[0])
            # A closed door does not show which way it opens.
            sides = (-1, 1) if abs(shut_rad) < _SHUT_RAD else (-math.copysign(1, shut_rad),)
            ends_rad = [0.0, shut_rad, *(shut_rad + side * _WIDEST_SWING_RAD for side in sides)]
            furniture = _in_the_way(leaf, scene, free)
            lower, upper = (_free_swing(edge, tip, end, furniture) for end in (min(ends_rad), max(ends_rad)))
            hinges[leaf.id] = Hinge((float(edge[0]), float(edge[1])), lower, upper, shut_rad, door.id)
    return hinges


def _is_leaf(item: SceneObject) -> bool:
    return min(item.size[:2]) <= _THICKEST_LEAF_M and item.size[2] >= _LOWEST_LEAF_M and is_a(item, "door")


def _places(leaf: SceneObject, doors: list[Door]) -> Iterator[tuple[float, Door, Array, Array, float]]:
    """Each way to hang it: the gap to the jamb, the doorway, the leaf's two edges, the turn that shuts it."""
    half_m, yaw = max(leaf.size[:2]) / 2, leaf.yaw + math.pi / 2 * (leaf.size[1] > leaf.size[0])
    edges = Pose2D(*leaf.center[:2], yaw).apply([(-half_m, 0), (half_m, 0)])
    for door in (door for door in doors if door.floor == leaf.floor and door.width_m > half_m):
        jambs = shapely.get_coordinates(door.threshold())
        for edge, tip in (edges, edges[::-1]):
            for jamb, other in (jambs, jambs[::-1]):
                shut_rad = wrap_angle(math.atan2(*(other - jamb)[::-1]) - math.atan2(*(tip - edge)[::-1]))
                if math.dist(edge, jamb) <= _AT_JAMB_M:
                    yield math.dist(edge, jamb), door, edge, tip, shut_rad


def _in_the_way(leaf: SceneObject, scene: SceneMap, free: set[str]) -> shapely.STRtree:
    low_z, high_z = height_range(leaf)
    outlines = [
        shapely.MultiPoint(item.outline()).convex_hull
        for item in scene.objects
        if item is not leaf and item.id not in free and not _is_leaf(item)
        if height_range(item)[0] < high_z and height_range(item)[1] > low_z + 0.1
    ]
    return shapely.STRtree(outlines)


def _free_swing(edge: Array, tip: Array, end_rad: float, furniture: shapely.STRtree) -> float:
    """How far towards `end_rad` the leaf turns before it meets something that it does not touch now."""
    turns_rad = np.linspace(0, end_rad, math.ceil(abs(end_rad) / _SWEEP_RAD) + 1)
    leaves = shapely.linestrings([(edge, edge + Pose2D(0, 0, turn).apply(tip - edge)) for turn in turns_rad])
    steps, met = furniture.query(leaves, "intersects")
    return float(turns_rad[steps[~np.isin(met, met[steps == 0])].min(initial=len(turns_rad)) - 1])
