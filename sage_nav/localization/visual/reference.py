"""What the map shows from a pose, as patches of coloured, oriented points.

A rendering only decides which Gaussians are in sight. Their own centres and colours are compared with the
image, because blending drags both towards the camera, by centimetres on a slanted surface.
"""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array
from sage_nav.localization.visual.discs import COLOR, NORMAL, POINT
from sage_nav.localization.visual.pyramid import LEVELS, halve, tones
from sage_nav.splats.cpu.lanes import LANES, kernel

# Patches and sums have a disc's columns as their first fields.
PRESENT = 9  # in patches, 1 where there is a point; in sums, the count of points
FIELDS = 10
_NEARNESS = 10  # of sums alone
_PATCH_WIDTH, _PATCH_HEIGHT = 8, 6
GROUPS = _PATCH_WIDTH * _PATCH_HEIGHT // LANES


def make_patches(discs: Array, rows: Array, map_from_camera: Array, finest: int) -> dict[int, Array]:
    """Patches [P, GROUPS, FIELDS, LANES], for each level from `finest` on.

    `rows` [H, W] holds the row of the disc that each pixel shows at that level, or -1.
    The colours of patches are `tones`.
    """
    sums = _look_up(discs, rows, map_from_camera[:3, 3].copy(), map_from_camera[:3, 2].copy())
    pyramid = {}
    for level in range(finest, LEVELS):
        pyramid[level] = _cut(sums, 4 ** (level - finest) / 2)
        sums = halve(sums)
    return pyramid


@kernel
def _look_up(discs: Array, rows: Array, eye: Array, forward: Array) -> Array:
    """[H, W, 11]. Points are weighted by nearness, so that their mean projects to their mean pixel."""
    sums = np.zeros((rows.shape[0], rows.shape[1], 11), np.float32)
    for v in range(rows.shape[0]):
        for u in range(rows.shape[1]):
            row = rows[v, u]
            if row < 0:
                continue
            depth_m = facing = 0.0
            for k in range(3):
                depth_m += (discs[row, POINT + k] - eye[k]) * forward[k]
                facing -= (discs[row, POINT + k] - eye[k]) * discs[row, NORMAL + k]
            nearness, side = 1 / max(depth_m, 0.05), 1.0 if facing > 0 else -1.0
            for k in range(3):
                sums[v, u, POINT + k] = discs[row, POINT + k] * nearness
                sums[v, u, NORMAL + k] = discs[row, NORMAL + k] * side
                sums[v, u, COLOR + k] = discs[row, COLOR + k]
            sums[v, u, PRESENT], sums[v, u, _NEARNESS] = 1, nearness
    return sums


@kernel
def _cut(sums: Array, least_count: float) -> Array:
    height, width = sums.shape[:2]
    across, down = -(-width // _PATCH_WIDTH), -(-height // _PATCH_HEIGHT)
    patches = np.zeros((across * down, GROUPS, FIELDS, LANES), np.float32)
    for v in range(height):
        for u in range(width):
            if sums[v, u, PRESENT] < least_count:
                continue
            patch = v // _PATCH_HEIGHT * across + u // _PATCH_WIDTH
            group, lane = divmod(v % _PATCH_HEIGHT * _PATCH_WIDTH + u % _PATCH_WIDTH, LANES)
            share, depth_m = 1 / sums[v, u, PRESENT], 1 / sums[v, u, _NEARNESS]
            tone = tones(
                sums[v, u, COLOR] * share, sums[v, u, COLOR + 1] * share, sums[v, u, COLOR + 2] * share
            )
            for k in range(3):
                patches[patch, group, POINT + k, lane] = sums[v, u, POINT + k] * depth_m
                patches[patch, group, NORMAL + k, lane] = sums[v, u, NORMAL + k] * share
                patches[patch, group, COLOR + k, lane] = tone[k]
            patches[patch, group, PRESENT, lane] = 1
    return patches
