"""Keeps of each view's depth what other views confirm."""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.errors import require
from sage_nav.geometry import Array
from sage_nav.mapping.video.views import Views

SAME_DEPTH = 0.025  # of the depth
_FEWEST_WITNESSES = 2
_SPECK_SHARE, _SMOOTH_PER_MILLE = 0.0006, 15  # of a view; of the depth, from pixel to pixel


def confirmed_depth(views: Views, depths: Array, own: int) -> Array:
    """[H, W] averaged with the views that agree; 0 where few do, or where about as many see through it."""
    depth = np.asarray(depths[own])
    agree, through, excess = votes_on(views, own, depth, depths, views.partners[own])
    is_confirmed = (agree >= _FEWEST_WITNESSES) & (2 * through < agree)
    return is_confirmed * depth * (1 + excess / (agree + 1))


def votes_on(views: Views, own: int, depth: Array, depths: Array, others: list[int]) -> Array:
    """[3, H, W] how many of the others agree with a view's depth, how many see through it, and the sum of
    the shares by which those that agree find it deeper."""
    votes, matrix = np.zeros((3, *depth.shape), np.float32), views.camera.matrix()
    for other in others:
        motion = matrix @ views.other_from_own(other, own)[:3]
        _vote(
            depth,
            np.asarray(depths[other]),
            motion[:, :3] @ np.linalg.inv(matrix),
            motion[:, 3].copy(),
            votes,
        )
    return votes


def without_specks(depth_m: Array) -> Array:
    """Small patches that join nothing are false matches which neighbouring views share, as on tiles."""
    per_mille = (1000 * np.log(np.maximum(100 * depth_m, 1))).astype(np.int16)
    require("cv2", "video").filterSpeckles(
        per_mille, 0, round(_SPECK_SHARE * depth_m.size), _SMOOTH_PER_MILLE
    )
    return depth_m * (per_mille > 0)


@njit(cache=True, nogil=True, error_model="numpy")
def _vote(depth: Array, other: Array, turn: Array, shift: Array, votes: Array) -> None:
    height, width = depth.shape
    for v in range(height):
        for u in range(width):
            own = depth[v, u]
            z = own * (turn[2, 0] * u + turn[2, 1] * v + turn[2, 2]) + shift[2]
            if own == 0 or z <= 0:
                continue
            col = (own * (turn[0, 0] * u + turn[0, 1] * v + turn[0, 2]) + shift[0]) / z + 0.5
            row = (own * (turn[1, 0] * u + turn[1, 1] * v + turn[1, 2]) + shift[1]) / z + 0.5
            if 0 <= col < width and 0 <= row < height:
                excess = other[int(row), int(col)] / z - 1
                if abs(excess) < SAME_DEPTH:
                    votes[0, v, u] += 1
                    votes[2, v, u] += excess
                elif excess > 4 * SAME_DEPTH:
                    votes[1, v, u] += 1
