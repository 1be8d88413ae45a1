"""Which points over each storey's ground the frames saw to be empty."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numba import njit

from sage_nav.geometry import Array, Frame, GridFrame, invert, resample, transform_points
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.surface.depth import MAX_RANGE_M, fill_pinholes
from sage_nav.mapping.surface.ground import Ground, Storey, spread
from sage_nav.mapping.surface.sightlines import nearest_reading_m

LAYER_M = 0.1
LAYERS = 26  # layer k lies k * LAYER_M above the ground; the highest is over any wardrobe
_UNDER_M = 0.15  # but layer 0 lies this far under it, so that it is empty only at a drop
_LONGEST_STRIDE_M = 0.35  # frames farther apart are no walk
_BODY_M = 0.3  # half the width of whoever carries the camera


def find_empty(ground: Ground, frames: Sequence[Frame], progress: Progress | None = None) -> list[Array]:
    """[rows, cols, LAYERS] bool for each storey."""
    empties = [np.zeros((*ground.frame.shape, LAYERS), bool) for _ in ground.storeys]
    eyes = []
    for frame in tracked(frames, "finding free space", progress):
        depth_m, eye = fill_pinholes(frame.depth_m), frame.world_from_camera[:3, 3]
        eyes.append(eye)
        far_m = min(float(depth_m.max()), MAX_RANGE_M)
        pixel_from_cell, low, high = _view_of_grid(frame, ground.frame, far_m)
        for storey, empty in zip(ground.storeys, empties, strict=True):
            _probe(depth_m, pixel_from_cell, float(eye[2]), storey.z, storey.covers, low, high, far_m, empty)
    for storey, empty in zip(ground.storeys, empties, strict=True):
        _mark_walked(ground, storey, eyes, empty)
    return empties


def _mark_walked(ground: Ground, storey: Storey, eyes: list[Array], empty: Array) -> None:
    """A camera does not see the air that it is carried through. That is empty where the floor was seen."""
    heights_m = np.zeros(ground.frame.shape)
    for start, end in itertools.pairwise(eyes):
        if 0 < math.dist(start[:2], end[:2]) <= math.dist(start, end) <= _LONGEST_STRIDE_M:
            cells = ground.flat_cells(resample(np.array([start, end]), ground.frame.resolution_m))
            over_m = min(start[2], end[2]) - storey.z.ravel()[cells]
            heights_m.ravel()[cells] = np.where(over_m < 2, over_m, 0).clip(heights_m.ravel()[cells])
    if heights_m.any():
        nearest_m, away_m = spread(heights_m, heights_m > 0)
        passed = (away_m <= _BODY_M) & storey.seen
        empty[passed, 1:] |= np.arange(1, LAYERS) * LAYER_M < nearest_m[passed, None]


def _view_of_grid(frame: Frame, grid: GridFrame, far_m: float) -> tuple[Array, Array, Array]:
    """The projection [3, 4] of (column, row, z), and the corners of the box of cells in view."""
    fx, fy, cx, cy, width, height = frame.intrinsics
    corners = [((u - cx) / fx, (v - cy) / fy, 1.0) for u in (0, width) for v in (0, height)]
    frustum = transform_points(frame.world_from_camera, far_m * np.array([(0.0, 0.0, 0.0), *corners]))
    cells = grid.cell_of(frustum[:, :2])
    world_from_cell = np.diag([grid.resolution_m, grid.resolution_m, 1.0, 1.0])
    world_from_cell[:2, 3] = grid.center_of((0, 0))
    pixel_from_cell = frame.intrinsics.matrix() @ (invert(frame.world_from_camera) @ world_from_cell)[:3]
    return pixel_from_cell, np.maximum(cells.min(axis=0), 0), np.minimum(cells.max(axis=0) + 1, grid.shape)


@njit(cache=True, nogil=True)
def _probe(
    depth_m: Array,
    matrix: Array,
    eye_z: float,
    ground_z: Array,
    covers: Array,
    low: Array,
    high: Array,
    far_m: float,
    empty: Array,
) -> None:
    height, width = depth_m.shape
    for row in range(low[0], high[0]):
        for col in range(low[1], high[1]):
            if not covers[row, col] or abs(eye_z - ground_z[row, col]) > far_m + LAYERS * LAYER_M:
                continue
            u_0 = matrix[0, 0] * col + matrix[0, 1] * row + matrix[0, 3]
            v_0 = matrix[1, 0] * col + matrix[1, 1] * row + matrix[1, 3]
            depth_0 = matrix[2, 0] * col + matrix[2, 1] * row + matrix[2, 3]
            # From below, the air under a thin floor is no drop.
            for layer in range(0 if eye_z > ground_z[row, col] else 1, LAYERS):
                if empty[row, col, layer]:
                    continue
                z = ground_z[row, col] + (layer * LAYER_M if layer else -_UNDER_M)
                depth = depth_0 + matrix[2, 2] * z
                u, v = u_0 + matrix[0, 2] * z, v_0 + matrix[1, 2] * z
                in_view = depth <= u <= (width - 2) * depth and depth <= v <= (height - 2) * depth
                if in_view and 0.05 < depth < far_m:
                    pixel_row, pixel_col = math.floor(v / depth + 0.5), math.floor(u / depth + 0.5)
                    if depth_m[pixel_row, pixel_col] > depth:
                        empty[row, col, layer] = (
                            nearest_reading_m(depth_m, pixel_row, pixel_col) > depth + 0.01
                        )
