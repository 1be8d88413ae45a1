"""From one depth image to oriented points."""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.geometry import Array, Frame

MAX_RANGE_M = 8.0  # farther readings are too coarse to place a surface
_NORMAL_BASELINE_M = 0.02


def oriented_points(frame: Frame) -> tuple[Array, Array]:
    """World points [H, W, 3] and unit normals [H, W, 3] that face the camera; zero where nothing was read."""
    fx, fy, cx, cy = frame.intrinsics[:4]
    return _oriented_points(frame.depth_m, fx, fy, cx, cy, np.ascontiguousarray(frame.world_from_camera))


@njit(cache=True, nogil=True)
def fill_pinholes(depth_m: Array) -> Array:
    """Fills gaps one pixel wide in a smooth surface, such as registration to a colour camera leaves."""
    filled = depth_m.copy()
    for v in range(1, depth_m.shape[0] - 1):
        for u in range(1, depth_m.shape[1] - 1):
            if depth_m[v, u] > 0:
                continue
            count, total, low, high = 0, 0.0, np.inf, 0.0
            for dv in range(-1, 2):
                for du in range(-1, 2):
                    z = depth_m[v + dv, u + du]
                    if z > 0:
                        count, total, low, high = count + 1, total + z, min(low, z), max(high, z)
            if count >= 5 and high - low < 0.03 * low:
                filled[v, u] = total / count
    return filled


@njit(cache=True, inline="always")
def _slope(depth_m: Array, v: int, u: int, dv: int, du: int) -> float:
    """Change of inverse depth a pixel, which is constant on a plane. It never spans a jump in depth."""
    here = 1 / depth_m[v, u]
    ahead = behind = np.inf
    if v + dv < depth_m.shape[0] and u + du < depth_m.shape[1] and depth_m[v + dv, u + du] > 0:
        ahead = 1 / depth_m[v + dv, u + du] - here
    if v >= dv and u >= du and depth_m[v - dv, u - du] > 0:
        behind = here - 1 / depth_m[v - dv, u - du]
    if abs(ahead - behind) < 0.015 * here:
        return (ahead + behind) / (2 * (du + dv))
    gentler = ahead if abs(ahead) < abs(behind) else behind
    return gentler / (du + dv) if abs(gentler) < 0.08 * here else 0.0  # a thin thing faces the camera


@njit(cache=True, nogil=True)
def _oriented_points(
    depth_m: Array, fx: float, fy: float, cx: float, cy: float, world_from_camera: Array
) -> tuple[Array, Array]:
    points = np.zeros((depth_m.shape[0], depth_m.shape[1], 3), np.float32)
    normals = np.zeros_like(points)
    for v in range(depth_m.shape[0]):
        for u in range(depth_m.shape[1]):
            z = depth_m[v, u]
            if not 0 < z < MAX_RANGE_M:
                continue
            step = max(1, min(int(_NORMAL_BASELINE_M * fx / z + 0.5), 8))
            x, y = (u - cx) / fx, (v - cy) / fy
            nx, ny = _slope(depth_m, v, u, 0, step) * fx, _slope(depth_m, v, u, step, 0) * fy
            nz = 1 / z - nx * x - ny * y
            length = np.sqrt(nx * nx + ny * ny + nz * nz)
            for axis in range(3):
                row = world_from_camera[axis]
                points[v, u, axis] = (row[0] * x + row[1] * y + row[2]) * z + row[3]
                normals[v, u, axis] = -(row[0] * nx + row[1] * ny + row[2] * nz) / length
    return points, normals
