"""Puts objects on their floors and in their regions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from sage_nav.geometry import Pose2D
from sage_nav.language import ObjectEntry, label_from_name, vocabulary
from sage_nav.language.lexicon import cached_by_vocabulary
from sage_nav.scene import FloorGrid, Region, SceneObject

_WALL_REACH_M = 0.6  # a window, or a picture on a thick wall, lies outside the room's outline
_FLOOR_REACH_M = 1.5  # from the middle of a bed to the floor that was seen beside it
_LOWEST_STOREY_M = 1.5
_PARTITIONS = ("folding door", "sliding door", "room divider", "partition")
_THICKEST_PARTITION_M = 0.3


def on_their_floors(objects: Sequence[SceneObject], floors: Sequence[FloorGrid]) -> list[SceneObject]:
    """One of floor 0 that names no region, and stands over the ground of a higher storey, moves up."""
    centers = np.reshape([item.center for item in objects], (-1, 3))
    numbers = np.zeros(len(objects), int)
    for number, grid in enumerate(floors):
        if number and grid.level_z > floors[0].level_z + _LOWEST_STOREY_M:
            cells = np.argwhere(~np.isnan(grid.floor_z))
            away_m, nearest = KDTree(grid.frame.center_of(cells)).query(centers[:, :2])
            numbers[
                (away_m < _FLOOR_REACH_M) & (centers[:, 2] > grid.floor_z[tuple(cells[nearest].T)] - 0.05)
            ] = number
    return [
        item.model_copy(update={"floor": number}) if number and not (item.floor or item.region) else item
        for item, number in zip(objects, numbers.tolist(), strict=True)
    ]


def locate_objects(objects: Sequence[SceneObject], regions: Sequence[Region]) -> list[Region | None]:
    return locate_points([item.center[:2] for item in objects], [item.floor for item in objects], regions)


def locate_points(
    points_xy: ArrayLike, floors: Sequence[int], regions: Sequence[Region], reach_m: float = _WALL_REACH_M
) -> list[Region | None]:
    """For each point, the smallest region of its floor that holds it, or else the nearest within reach."""
    shapes = np.array([shapely.Polygon(region.polygon) for region in regions], dtype=object)
    points = shapely.points(np.reshape(points_xy, (-1, 2)))
    near_point, near_region = shapely.STRtree(shapes).query(points, "dwithin", reach_m)
    distances_m = shapely.distance(points[near_point], shapes[near_region])
    homes: list[Region | None] = [None] * len(floors)
    for pair in np.lexsort((shapely.area(shapes[near_region]), distances_m)):
        index, region = near_point[pair], regions[near_region[pair]]
        if homes[index] is None and floors[index] == region.floor:
            homes[index] = region
    return homes


def partition_line(item: SceneObject) -> shapely.LineString | None:
    """Where this stands in for a wall, if it does. A hinged door does not: open, it points into the room."""
    if item.label.casefold() not in _PARTITIONS or min(item.size[:2]) > _THICKEST_PARTITION_M:
        return None
    half = np.multiply(item.size[:2], np.eye(2)[np.argmax(item.size[:2])]) / 2
    return shapely.LineString(Pose2D(*item.center[:2], item.yaw).apply([-half, half]))


def is_a(item: SceneObject, kind: str) -> bool:
    entry = entry_of(item.label)
    return entry is not None and kind in (entry.label, *entry.kinds)


@cached_by_vocabulary
def entry_of(label: str) -> ObjectEntry | None:
    return vocabulary().object_named(label_from_name(label))
