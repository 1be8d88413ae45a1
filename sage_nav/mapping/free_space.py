"""The floor grid: where the ground is, and how much space above it was seen to be empty."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, GridFrame, invert, transform_points
from sage_nav.mapping.depth import MAX_RANGE_M, fill_pinholes
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.sightlines import nearest_reading_m
from sage_nav.mapping.surfels import Surfels
from sage_nav.scene import FloorGrid

CELL_M = 0.05
MAX_CELLS = 50_000_000
_LAYER_M = 0.1
_LAYERS = 22  # probed at 0.1 m, 0.2 m... above the ground; higher than any indoor robot
_GROUND_BAND_M = 0.12  # rugs, sills and drift; a stair is higher
_DOOR_HEIGHT_M = 1.8


class Ground:
    """The level of the ground in each cell, carried on under furniture and walls from the nearest seen."""

    def __init__(self, surfels: Surfels, tolerance_m: float, floor_z: float = 0.0) -> None:
        self.roughness_m = min(3 * tolerance_m, 0.1)  # lower things are lost in the noise of the floor
        self.frame = GridFrame.covering(surfels.points[:, :2], CELL_M, margin_m=0.2)
        if self.frame.rows * self.frame.cols > MAX_CELLS:
            raise BadInput(f"the scene spans more than {MAX_CELLS * CELL_M**2:,.0f} m2; is it in metres?")
        cells = self.flat_cells(surfels.points)
        height_m = surfels.points[:, 2] - floor_z
        level = (surfels.normals[:, 2] > 0.8) & (np.abs(height_m) < _GROUND_BAND_M)
        if not level.any():
            raise BadInput("no floor was seen: record with the floor in view")
        counts = self.count(cells[level])
        sums = self.count(cells[level], surfels.points[level, 2])
        self.seen = counts > 0
        self.sunken = self.count(cells[height_m < -_GROUND_BAND_M]) > counts
        nearest = ndimage.distance_transform_edt(~self.seen, return_distances=False, return_indices=True)
        self.z = ndimage.median_filter((sums / np.maximum(counts, 1))[tuple(nearest)], 3).astype(np.float32)

    def flat_cells(self, points: Array) -> Array:
        return np.ravel_multi_index(tuple(self.frame.cell_of(points[:, :2]).T), self.frame.shape, mode="clip")

    def count(self, flat_cells: Array, weights: Array | None = None) -> Array:
        return np.bincount(flat_cells, weights, self.frame.rows * self.frame.cols).reshape(self.frame.shape)

    def heights_m(self, points: Array) -> Array:
        return points[:, 2] - self.z.ravel()[self.flat_cells(points)]


def survey_floor(
    ground: Ground,
    surfels: Surfels,
    is_structure: Array,
    frames: Sequence[Frame],
    progress: Progress | None = None,
) -> FloorGrid:
    empty = np.zeros((*ground.frame.shape, _LAYERS), bool)
    for frame in tracked(frames, "finding free space", progress):
        _mark_empty(ground, frame, empty)
    cells, heights_m = ground.flat_cells(surfels.points), ground.heights_m(surfels.points)

    raised = heights_m > ground.roughness_m
    obstacle_m = np.full(ground.frame.shape, np.inf, np.float32)
    np.minimum.at(obstacle_m.ravel(), cells[raised], heights_m[raised].astype(np.float32))
    empty_layers = np.logical_and.accumulate(empty, axis=2).sum(axis=2)
    clear_m = np.minimum(np.where(empty_layers, (empty_layers + 0.5) * _LAYER_M, 0), obstacle_m)

    # Depth sensors leave specks in a glossy floor; a gap of up to 10 cm is no drop.
    seen = ground.seen | (ndimage.binary_closing(ground.seen, np.ones((3, 3))) & ~ground.sunken)
    floor_z = np.where(seen, ground.z, np.nan).astype(np.float32)

    upright = is_structure & (np.abs(surfels.normals[:, 2]) < 0.5) & (heights_m > 0.2)
    low_wall = ground.count(cells[upright & (heights_m < _DOOR_HEIGHT_M)]) > 3
    # Wall seen only overhead stands behind furniture or over a shut door, unless one can see under it.
    high_wall = (ground.count(cells[upright]) > 3) & (empty[..., 2:12].mean(axis=2) < 0.5) & ~seen
    # The plain side of a bed looks like a wall, but there is open air above it.
    open_above = ndimage.binary_erosion(empty[..., 9:14].all(axis=2), np.ones((3, 3)))
    wall = (low_wall | high_wall) & ~open_above
    return FloorGrid(ground.frame, floor_z, clear_m.astype(np.float32), obstacle_m, wall)


def _mark_empty(ground: Ground, frame: Frame, empty: Array) -> None:
    fx, fy, cx, cy, width, height = frame.intrinsics
    far_m = min(float(frame.depth_m.max()), MAX_RANGE_M)
    corners = [((u - cx) / fx, (v - cy) / fy, 1.0) for u in (0, width) for v in (0, height)]
    frustum = transform_points(frame.world_from_camera, far_m * np.array([(0.0, 0.0, 0.0), *corners]))
    cells = ground.frame.cell_of(frustum[:, :2])
    low, high = np.maximum(cells.min(axis=0), 0), np.minimum(cells.max(axis=0) + 1, ground.frame.shape)
    world_from_cell = np.diag([CELL_M, CELL_M, 1.0, 1.0])
    world_from_cell[:2, 3] = ground.frame.center_of((0, 0))
    pixel_from_cell = frame.intrinsics.matrix() @ (invert(frame.world_from_camera) @ world_from_cell)[:3]
    _probe(fill_pinholes(frame.depth_m), pixel_from_cell, ground.z, low, high, far_m, empty)


@njit(cache=True, nogil=True)
def _probe(
    depth_m: Array, matrix: Array, ground_z: Array, low: Array, high: Array, far_m: float, empty: Array
) -> None:
    height, width = depth_m.shape
    for row in range(low[0], high[0]):
        for col in range(low[1], high[1]):
            for layer in range(_LAYERS):
                if empty[row, col, layer]:
                    continue
                z = ground_z[row, col] + (layer + 1) * _LAYER_M
                depth = matrix[2, 0] * col + matrix[2, 1] * row + matrix[2, 2] * z + matrix[2, 3]
                if not 0.05 < depth < far_m:
                    continue
                u = (matrix[0, 0] * col + matrix[0, 1] * row + matrix[0, 2] * z + matrix[0, 3]) / depth
                v = (matrix[1, 0] * col + matrix[1, 1] * row + matrix[1, 2] * z + matrix[1, 3]) / depth
                if 1 <= u <= width - 2 and 1 <= v <= height - 2:
                    reading_m = nearest_reading_m(depth_m, math.floor(v + 0.5), math.floor(u + 0.5))
                    empty[row, col, layer] = reading_m > depth + 0.01
