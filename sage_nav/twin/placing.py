"""Where else an object could stand: on the same floor or top, clear of other things, and in nobody's way."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array, Pose2D
from sage_nav.mapping.layout.outlines import cells_in
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, FloorGrid, SceneMap, SceneObject

_TRIES = 300
_LEAST_MOVE_M = 0.15
_GAP_M = 0.04
_LONGEST_LEGS_M = 0.35  # that a map may have missed
_NOOK_M2 = 0.3  # so much floor may be cut off

_Test = Callable[[shapely.Polygon], bool]


def riders_of(item: SceneObject, objects: Sequence[SceneObject]) -> list[SceneObject]:
    """What stands on it, and on those."""
    direct = [other for other in objects if _rests_on(other, item)]
    every = [*direct, *(rider for other in direct for rider in riders_of(other, objects))]
    return list({rider.id: rider for rider in every}.values())


def draw_move(scene: SceneMap, item: SceneObject, rng: np.random.Generator) -> Array | None:
    """[4, 4] `new_from_old` in the map frame, to a place that is free now. None where there is none."""
    grid, footprint = scene.floors[item.floor], _footprint(item).buffer(_GAP_M)
    support = next((other for other in scene.objects if _rests_on(item, other)), None)
    room = next((region for region in scene.regions if region.id == item.region), None)
    if support:
        area, is_free = _top_of(support, item, scene)
    elif room and _bottom_z(item) < grid.level_z + _LONGEST_LEGS_M:
        area, is_free = shapely.Polygon(room.polygon), _floor_test(grid, item)
    else:
        return None  # it hangs
    low, high = np.reshape(area.bounds if area.area else footprint.bounds, (2, 2))
    for x, y, yaw in rng.uniform((*low, -math.pi), (*high, math.pi), (_TRIES, 3)):
        move = Pose2D(x, y, yaw).compose(Pose2D(*item.center[:2]).inverse())
        there = shapely.transform(footprint, move.apply)
        if math.dist((x, y), item.center[:2]) > _LEAST_MOVE_M and area.contains(there) and is_free(there):
            return move.matrix()
    return None


def _rests_on(item: SceneObject, other: SceneObject) -> bool:
    rise_m = _bottom_z(item) - _bottom_z(other)
    is_over = 2 * _GAP_M < rise_m < other.size[2] + _GAP_M
    return is_over and bool(shapely.contains_xy(_footprint(other), *item.center[:2]))


def _top_of(support: SceneObject, item: SceneObject, scene: SceneMap) -> tuple[shapely.Geometry, _Test]:
    """By the Gaussians, for a box does not tell a seat from its back."""
    assert scene.gaussians
    points = scene.gaussians.means
    points = points[shapely.contains_xy(_footprint(support), points[:, :2])]
    heights_m = points[:, 2] - _bottom_z(item)
    above = points[(heights_m > _GAP_M) & (heights_m < item.size[2] + _GAP_M), :2]
    top = shapely.multipoints(points[np.abs(heights_m) <= _GAP_M, :2]).convex_hull
    taken = [_footprint(other) for other in scene.objects if _rests_on(other, support)]
    return (
        top,
        lambda there: not (shapely.contains_xy(there, above).any() or shapely.intersects(there, taken).any()),
    )


def _floor_test(grid: FloorGrid, item: SceneObject) -> _Test:
    robot = load_robot()
    free = grid.cells(robot) == FREE
    roomy, radius_cells = free & (grid.obstacle_m > item.size[2]), robot.radius_m / grid.frame.resolution_m
    drivable = ndimage.distance_transform_edt(free) > radius_cells

    def count_parts(cells: Array) -> int:
        areas_m2 = np.bincount(ndimage.label(cells)[0].ravel())[1:] * grid.frame.resolution_m**2
        return int((areas_m2 > _NOOK_M2).sum())

    def is_free(there: shapely.Polygon) -> bool:
        if not roomy[tuple(cells_in(there.buffer(grid.frame.resolution_m / 2), grid.frame).T)].all():
            return False
        left = drivable.copy()
        left[tuple(cells_in(there.buffer(robot.radius_m + 2 * _GAP_M), grid.frame).T)] = False
        return count_parts(left) == count_parts(drivable)

    return is_free


def _bottom_z(item: SceneObject) -> float:
    return item.center[2] - item.size[2] / 2


def _footprint(item: SceneObject) -> shapely.Geometry:
    return shapely.multipoints(item.outline()).convex_hull
