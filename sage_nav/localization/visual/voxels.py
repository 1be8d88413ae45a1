"""A coarse copy of the map, which thousands of rough views can be cast from in a second."""

from __future__ import annotations

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.localization.visual.discs import NORMAL, along_normal, mean_discs
from sage_nav.localization.visual.sampling import turned
from sage_nav.splats.cpu.lanes import inlined, kernel

VOXEL_M = 0.08
_RANGE_M = (0.2, 10.0)
_EMPTY = -1


class Voxels:
    """One mean disc for each voxel between the corners `low` and `high`."""

    def __init__(self, discs: Array, scales_m: Array, opacities: Array, low: Array, high: Array) -> None:
        self._low = low
        self._rows = np.full(np.ceil((high - low) / VOXEL_M).astype(int), _EMPTY, np.int32)
        voxels = np.floor((discs[:, :NORMAL] - low) / VOXEL_M).astype(np.int64)
        inside = ((voxels >= 0) & (voxels < self._rows.shape)).all(axis=1)
        voxels, discs, radii_m = voxels[inside], discs[inside], np.median(scales_m[inside], axis=1)
        if not len(discs):
            raise BadInput("this map has no Gaussians near its floors")
        groups = np.unique(np.ravel_multi_index(voxels.T, self._rows.shape), return_inverse=True)[1]
        self._rows[tuple(voxels.T)] = groups
        self.discs = mean_discs(discs, groups, radii_m**2 * opacities[inside])
        wide = radii_m >= VOXEL_M / 2
        _close_gaps(discs[wide], voxels[wide], self._rows)

    def cast(self, map_from_camera: Array, rays: Array) -> Array:
        """[H, W] the row in `discs` that each of the camera's rays [H, W, 3] meets first, or -1."""
        eye = (map_from_camera[:3, 3] - self._low) / VOXEL_M
        return _march(self._rows, eye, np.ascontiguousarray(map_from_camera[:3, :3]), rays)


@inlined
def _holds(rows: Array, voxel: tuple[int, int, int]) -> bool:
    i, j, k = voxel
    return 0 <= i < rows.shape[0] and 0 <= j < rows.shape[1] and 0 <= k < rows.shape[2]


@kernel
def _close_gaps(discs: Array, voxels: Array, rows: Array) -> None:
    """A wide disc also fills the empty voxels beside its own, in its plane."""
    for index, disc in enumerate(discs):
        i, j, k = voxels[index]
        for di, dj, dk in np.ndindex(3, 3, 3):
            beside = i + di - 1, j + dj - 1, k + dk - 1
            in_plane = abs(along_normal(disc, di - 1, dj - 1, dk - 1)) < 0.5
            if in_plane and _holds(rows, beside) and rows[beside] == _EMPTY:
                rows[beside] = rows[i, j, k]


@kernel
def _march(rows: Array, eye: Array, rotation: Array, rays: Array) -> Array:
    met = np.full(rays.shape[:2], _EMPTY, np.int32)
    for v in range(rays.shape[0]):
        for u in range(rays.shape[1]):
            dx, dy, dz = turned(rotation, rays[v, u, 0], rays[v, u, 1], rays[v, u, 2])
            # A step of one voxel along the ray's main axis cannot pass through a wall.
            longest, length = max(abs(dx), abs(dy), abs(dz)), np.sqrt(dx * dx + dy * dy + dz * dz)
            steps_a_metre = longest / length / VOXEL_M
            dx, dy, dz = dx / longest, dy / longest, dz / longest
            for step in range(int(_RANGE_M[0] * steps_a_metre), int(_RANGE_M[1] * steps_a_metre)):
                i, j, k = int(eye[0] + step * dx), int(eye[1] + step * dy), int(eye[2] + step * dz)
                if not _holds(rows, (i, j, k)):
                    break
                if rows[i, j, k] != _EMPTY:
                    met[v, u] = rows[i, j, k]
                    break
    return met
