"""The map's Gaussians as a table of discs: a point, a normal of either sign, and a colour each."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from sage_nav.geometry import Array
from sage_nav.splats import Gaussians
from sage_nav.splats.cpu.lanes import inlined, kernel

POINT, NORMAL, COLOR = 0, 3, 6  # the first of three columns each
_SMOOTHING_M = 0.06
_GRID_SHIFTS = (0.1, 0.43, 0.77)  # in cells: what one grid cuts in two, the others hold whole
_KEY_STRIDES = np.array([1, 2**21, 2**42])


def disc_table(gaussians: Gaussians) -> Array:
    """[N, 9] float32, with each disc laid onto the mean surface around it.

    Of a noisy surface a view shows only the front, which would push every pose back.
    """
    shortest = np.eye(3)[gaussians.scales_m.argmin(axis=1)]
    normals = Rotation.from_quat(np.roll(gaussians.quats_wxyz, -1, axis=1)).apply(shortest)
    discs = np.hstack([gaussians.means, normals, gaussians.base_colors], dtype=np.float32)
    for shift in _GRID_SHIFTS:
        keys = np.floor(gaussians.means / _SMOOTHING_M + shift).astype(np.int64) @ _KEY_STRIDES
        cells = np.unique(keys, return_inverse=True)[1]
        _flatten(discs, mean_discs(discs, cells, gaussians.opacities), cells)
    return discs


@inlined
def along_normal(disc: Array, x: float, y: float, z: float) -> float:
    return x * disc[NORMAL] + y * disc[NORMAL + 1] + z * disc[NORMAL + 2]


@kernel
def mean_discs(discs: Array, groups: Array, weights: Array) -> Array:
    """One for each group number. Its normal is short where theirs disagree."""
    means, totals = np.zeros((groups.max() + 1, 9), np.float32), np.zeros(groups.max() + 1)
    for index, disc in enumerate(discs):
        mean, weight = means[groups[index]], weights[index] + 1e-12
        totals[groups[index]] += weight
        share = weight / totals[groups[index]]
        side = -1 if along_normal(disc, mean[NORMAL], mean[NORMAL + 1], mean[NORMAL + 2]) < 0 else 1
        for k in range(9):
            mean[k] += share * ((side if NORMAL <= k < COLOR else 1) * disc[k] - mean[k])
    return means


@kernel
def _flatten(discs: Array, means: Array, groups: Array) -> None:
    """Where a group's normals disagree, as in a corner, its short normal moves the discs little."""
    for index, disc in enumerate(discs):
        mean = means[groups[index]]
        x, y, z = (
            disc[POINT] - mean[POINT],
            disc[POINT + 1] - mean[POINT + 1],
            disc[POINT + 2] - mean[POINT + 2],
        )
        height_m = along_normal(mean, x, y, z)
        for axis in range(3):
            disc[POINT + axis] -= height_m * mean[NORMAL + axis]
            disc[NORMAL + axis] = mean[NORMAL + axis]
