"""Boxes from a map's grids and labels: its floors, and all else where it has no meshes or Gaussians."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.mapping.layout.outlines import cells_in
from sage_nav.scene import FloorGrid, SceneMap, SceneObject
from sage_nav.sim.colliders.skins import THINNEST_M
from sage_nav.sim.obstacles import Obstacles

_SLAB_M = 0.1
_LEVEL_M = 0.06  # ground this near its floor's level is that floor; steps and ramps are structure
_ON_FLOOR_M = 0.04
_BUMP_M = 0.12  # up to this, what lies on floor that the grid saw to be clear is noise
_WALL_HEIGHT_M = 2.5  # a grid does not say


def prism(outline: Array, low_z: float, high_z: float) -> Array:
    """The corners of an upright solid on a convex outline [K, 2]."""
    return np.array([(x, y, z) for x, y in outline for z in (low_z, max(high_z, low_z + THINNEST_M))])


def object_box(item: SceneObject) -> tuple[Array, ...]:
    """None for a label that has only a place."""
    if max(item.size[:2]) <= 0:
        return ()
    plain = item.model_copy(update={"footprint": (), "size": np.maximum(item.size, THINNEST_M)})
    return (prism(plain.outline(), *height_range(item)),)


def height_range(item: SceneObject) -> tuple[float, float]:
    return item.center[2] - item.size[2] / 2, item.center[2] + item.size[2] / 2


def floor_slabs(scene: SceneMap) -> tuple[Array, ...]:
    """The lowest floor runs on under all that was not seen; an upper one, under its rooms."""
    slabs: list[Array] = []
    for floor, grid in enumerate(scene.floors):
        level_z = grid.level_z
        solid = ndimage.binary_fill_holes(~np.isnan(grid.floor_z) | grid.wall) | (floor == 0)
        for region in (region for region in scene.regions if region.floor == floor):
            solid[tuple(cells_in(shapely.Polygon(region.polygon), grid.frame).T)] = True
        is_lower = grid.floor_z < level_z - _LEVEL_M
        if grid.drop is not None:  # a stairwell is unseen ground with drops at its rim
            unseen = np.isnan(grid.floor_z) & ~grid.wall & ~np.isfinite(grid.obstacle_m)
            is_lower |= ndimage.binary_propagation(grid.drop, mask=grid.drop | unseen)
        slabs += _boxes(Obstacles(grid.frame, solid & ~is_lower), level_z - _SLAB_M, level_z)
    return tuple(slabs)


def is_floor(points: Array, floors: Sequence[FloorGrid]) -> Array:
    """[N] whether the slabs stand for these points."""
    found = np.zeros(len(points), bool)
    for grid in floors:
        rise_m = np.nan_to_num(grid.floor_z - grid.level_z)
        above_m = (
            points[:, 2]
            - grid.level_z
            - grid.frame.values_at(rise_m * (abs(rise_m) <= _LEVEL_M), points[:, :2])
        )
        is_clear = grid.frame.values_at(
            (grid.clear_m > 2 * _BUMP_M) & (abs(rise_m) <= _LEVEL_M), points[:, :2]
        )
        found |= (above_m >= -_ON_FLOOR_M) & (above_m <= np.where(is_clear, _BUMP_M, _ON_FLOOR_M))
    return found


def grid_walls(scene: SceneMap) -> tuple[Array, ...]:
    """What the grids show besides the objects."""
    walls: list[Array] = []
    for floor, grid in enumerate(scene.floors):
        solid = grid.obstacle_m < 1.0
        for item in (item for item in scene.objects if item.floor == floor):
            outline = shapely.MultiPoint(item.outline()).convex_hull.buffer(grid.frame.resolution_m)
            solid[tuple(cells_in(outline, grid.frame).T)] = False
        level_z = grid.level_z
        walls += _boxes(Obstacles(grid.frame, solid | grid.wall), level_z, level_z + _WALL_HEIGHT_M)
    return tuple(walls)


def _boxes(cells: Obstacles, low_z: float, high_z: float) -> list[Array]:
    return [
        np.array(list(itertools.product((x0, x1), (y0, y1), (low_z, high_z))))
        for x0, y0, x1, y1 in cells.boxes().tolist()
    ]
