"""A corner's look is the small square of picture around it. Warped to fit a later frame, it says exactly
where the corner is, so that errors do not add up from frame to frame (Shi and Tomasi, 1994)."""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.errors import require
from sage_nav.geometry import Array

RADIUS_PX = 8
_REACH = RADIUS_PX - 1  # of the pixels that have a slope
_PIXELS = (2 * _REACH + 1) ** 2
_STIFFNESS = 0.3  # of a warp's shape, against the evidence of one frame
_MOST_STEPS, _SETTLED_PX = 6, 0.02
_LEAST_NOISE = 0.1  # grey levels squared


def looks_at(grey: Array, places: Array) -> Array:
    """[N, side, side]"""
    cv2, side = require("cv2", "video"), 2 * RADIUS_PX + 1
    looks = [cv2.getRectSubPix(grey, (side, side), place) for place in places.tolist()]
    return np.array(looks, np.float32).reshape(-1, side, side)


@njit(cache=True, nogil=True, error_model="numpy")
def fit_looks(grey: Array, looks: Array, warps: Array) -> tuple[Array, Array]:
    """Fits `warps` [N, 2, 3], from each look to the picture, in place, by inverse compositional steps.

    Gives [N] the correlations, which are 0 outside the picture, and [N] the standard errors in pixels.
    """
    likeness, doubts_px, seen = np.zeros(len(looks)), np.zeros(len(looks)), np.empty(_PIXELS)
    for n, warp in enumerate(warps):
        slopes = _slopes(looks[n])
        normal = slopes @ slopes.T + 1e-3 * np.eye(8)
        for term in (0, 1, 3, 4):
            normal[term, term] += _STIFFNESS * _REACH**2 * (normal[2, 2] + normal[5, 5])
        spread = np.linalg.inv(normal)
        for _ in range(_MOST_STEPS):
            if not _sample(grey, warp, seen):
                likeness[n] = 0
                break
            seen -= seen.mean()
            likeness[n] = seen @ slopes[6] / np.sqrt(seen @ seen * normal[6, 6] + 1e-9)
            step = spread @ (slopes @ seen)
            step /= max(step[6], 0.3)
            for row in warp:
                row -= row[0] * step[:3] + row[1] * step[3:6]
            if abs(step[2]) + abs(step[5]) < _SETTLED_PX:
                break
        noise = max((1 - likeness[n] ** 2) * normal[6, 6] / _PIXELS, _LEAST_NOISE)
        doubts_px[n] = np.sqrt(noise * (spread[2, 2] + spread[5, 5]))
    return likeness, doubts_px


@njit(cache=True, nogil=True)
def _slopes(look: Array) -> Array:
    """[8, pixels] how a look changes with the six terms of its warp, with the gain, and with the offset."""
    slopes, k = np.ones((8, _PIXELS)), 0
    for y in range(-_REACH, _REACH + 1):
        for x in range(-_REACH, _REACH + 1):
            v, u = y + RADIUS_PX, x + RADIUS_PX
            dx, dy = (look[v, u + 1] - look[v, u - 1]) / 2, (look[v + 1, u] - look[v - 1, u]) / 2
            slopes[0, k], slopes[1, k], slopes[2, k] = dx * x, dx * y, dx
            slopes[3, k], slopes[4, k], slopes[5, k] = dy * x, dy * y, dy
            slopes[6, k] = look[v, u]
            k += 1
    slopes[6] -= slopes[6].mean()
    return slopes


@njit(cache=True, nogil=True)
def _sample(grey: Array, warp: Array, seen: Array) -> bool:
    """Whether the warped square lies in the picture."""
    k = 0
    for y in range(-_REACH, _REACH + 1):
        for x in range(-_REACH, _REACH + 1):
            u, v = warp[0, 0] * x + warp[0, 1] * y + warp[0, 2], warp[1, 0] * x + warp[1, 1] * y + warp[1, 2]
            if not (0 <= u < grey.shape[1] - 1 and 0 <= v < grey.shape[0] - 1):
                return False
            col, row = int(u), int(v)
            top = grey[row, col] + (u - col) * (grey[row, col + 1] - grey[row, col])
            bottom = grey[row + 1, col] + (u - col) * (grey[row + 1, col + 1] - grey[row + 1, col])
            seen[k] = top + (v - row) * (bottom - top)
            k += 1
    return True
