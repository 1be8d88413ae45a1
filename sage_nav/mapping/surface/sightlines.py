"""What a frame says about points in space: on its surface, in front of it, or hidden."""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.geometry import Array, Frame, invert, transform_points
from sage_nav.geometry.groups import group_means, voxel_groups
from sage_nav.mapping.surface.depth import MAX_RANGE_M

_CHUNK_M = 0.64


class PointIndex:
    """Points in chunks, so that the work for a frame follows what it sees and not the size of the map."""

    def __init__(self, points: Array) -> None:
        chunks = voxel_groups(points, _CHUNK_M)
        self._points = points
        self._order = np.argsort(chunks, kind="stable")
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(chunks))])
        self._centers = group_means(chunks, points)

    def in_view(self, frame: Frame) -> tuple[Array, Array]:
        """Indices [M] of the points inside the picture, and their column, row and depth [M, 3]."""
        camera_from_world = invert(frame.world_from_camera)
        x, y, z = transform_points(camera_from_world, self._centers).T
        fx, fy, cx, cy, width, height = frame.intrinsics
        reach_m = _CHUNK_M * 3**0.5
        near = (z > -reach_m) & (z < min(frame.depth_m.max(), MAX_RANGE_M) + reach_m)
        for across, slope in (x, max(cx, width - cx) / fx), (y, max(cy, height - cy) / fy):
            near &= np.abs(across) - slope * z < reach_m * np.hypot(1, slope)
        pixel_from_world = frame.intrinsics.matrix() @ camera_from_world[:3]
        chunks = np.flatnonzero(near)
        return _project(self._points, self._order, self._starts, chunks, pixel_from_world, width, height)


@njit(cache=True, nogil=True)
def _project(
    points: Array, order: Array, starts: Array, chunks: Array, matrix: Array, width: int, height: int
) -> tuple[Array, Array]:
    most = (starts[chunks + 1] - starts[chunks]).sum()
    indices, pixels, count = np.empty(most, np.int64), np.empty((most, 3), np.float32), 0
    for chunk in chunks:
        for i in order[starts[chunk] : starts[chunk + 1]]:
            x, y, z = points[i, 0], points[i, 1], points[i, 2]
            depth = matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z + matrix[2, 3]
            if depth < 0.05:
                continue
            u = (matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z + matrix[0, 3]) / depth
            v = (matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z + matrix[1, 3]) / depth
            if 1 <= u <= width - 2 and 1 <= v <= height - 2:
                indices[count] = i
                pixels[count, 0], pixels[count, 1], pixels[count, 2] = u, v, depth
                count += 1
    return indices[:count], pixels[:count]


@njit(cache=True, inline="always")
def nearest_reading_m(depth_m: Array, row: int, col: int) -> float:
    """The least depth around a pixel, or 0 if it or most around it have none. Nearer space is empty."""
    nearest, missing = depth_m[row, col], 0
    for v in range(row - 1, row + 2):
        for u in range(col - 1, col + 2):
            if depth_m[v, u] > 0:
                nearest = min(nearest, depth_m[v, u])
            else:
                missing += 1
    return nearest if missing <= 3 else 0.0
