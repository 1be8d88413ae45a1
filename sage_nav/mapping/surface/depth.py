"""From one depth image to oriented points."""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.geometry import Array, Frame

MAX_RANGE_M = 8.0  # farther readings are too coarse to place a surface
_NORMAL_BASELINE_M = 0.02
_GRAIN_PX, _GRAIN_LIMIT = 4, 4.5  # the limit is in medians, and so three standard deviations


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


def without_grain(depth_m: Array) -> Array:
    """Evens out the noise that the image itself shows between pixels, and keeps steps and thin things.

    It works on inverse depth, which is linear on a plane, and in which a stereo sensor's noise is uniform.
    """
    nearness = np.divide(1, depth_m, out=np.full_like(depth_m, np.nan), where=depth_m > 0)
    spaced = nearness[::8, ::_GRAIN_PX]
    bends = np.abs((spaced[:, 2:] + spaced[:, :-2]) / 2 - spaced[:, 1:-1])
    if np.isnan(bends).all():
        return depth_m
    limit = _GRAIN_LIMIT * float(np.nanmedian(bends))
    return np.nan_to_num(1 / _evened_and_turned(_evened_and_turned(nearness, limit), limit))


@njit(cache=True, nogil=True)
def _evened_and_turned(nearness: Array, limit: float) -> Array:
    """The transpose of each pixel's mean with the opposite pairs in its row that lie in line with it."""
    height, width = nearness.shape
    evened = np.empty((width, height), np.float32)
    for v in range(height):
        for u in range(width):
            here, bends, count = nearness[v, u], 0.0, 1
            for step in range(1, min(_GRAIN_PX, u, width - 1 - u) + 1):
                bend = nearness[v, u - step] + nearness[v, u + step] - 2 * here
                if abs(bend) < 2 * limit:
                    bends, count = bends + bend, count + 2
            evened[u, v] = here + bends / count
    return evened
