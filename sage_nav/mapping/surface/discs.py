"""From surfels to Gaussians: opaque discs, small where there is detail and large where there is none."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_means, renumber, unit, voxel_groups
from sage_nav.mapping.surface.surfels import VOXEL_M, Surfels
from sage_nav.splats import Gaussians, sh_from_colors

_SIZES_M = (4 * VOXEL_M, 2 * VOXEL_M)
# Standard deviation over spacing. Wider discs blur depth, but gaps between the large ones would show.
_SPREAD, _LARGE_SPREAD = 0.6, 0.7
THICKNESS_M = 0.001
_OPACITY = 0.98
_PLAIN_COLOR = 0.025  # root mean square, of full scale


def make_gaussians(
    surfels: Surfels, object_ids: Array, features: Array, feature_rows: Array, *, merged: bool = True
) -> Gaussians:
    """Surfel i belongs to object `object_ids[i]` and has the features `features[feature_rows[i]]`."""
    sizes_m, groups = np.full(len(surfels), VOXEL_M), np.arange(len(surfels))
    for size_m in _SIZES_M if merged else ():
        cells = voxel_groups(surfels.points, size_m, object_ids)
        # A wide disc reaches past its cell, so the cells that straddle it must be plain as well.
        straddling = voxel_groups(surfels.points + size_m / 2, size_m, object_ids)
        plain = _is_plain(surfels, cells, size_m) & _is_plain(surfels, straddling, size_m)
        merge = (group_means(cells, plain[:, None])[cells, 0] > 0.9) & (sizes_m == VOXEL_M)
        groups[merge], sizes_m[merge] = groups.max() + 1 + cells[merge], size_m
    groups = renumber(groups)
    discs = surfels.merged(groups)
    member = np.empty(len(discs), np.int64)
    member[groups] = np.arange(len(surfels))
    spread_m = (np.where(sizes_m > VOXEL_M, _LARGE_SPREAD, _SPREAD) * sizes_m)[member]
    return Gaussians(
        means=discs.points,
        quats_wxyz=turn_z_onto(discs.normals),
        scales_m=np.column_stack([spread_m, spread_m, np.full(len(discs), THICKNESS_M)]).astype(np.float32),
        opacities=np.full(len(discs), _OPACITY, np.float32),
        sh=sh_from_colors(discs.colors),
        features=features.astype(np.float16)[feature_rows[member]],
        object_ids=object_ids[member].astype(np.int32),
    )


def _is_plain(surfels: Surfels, cells: Array, size_m: float) -> Array:
    """[N] whether each surfel's cell is flat, of one colour, and not at the edge of the surface."""
    normals, colors = group_means(cells, surfels.normals), group_means(cells, surfels.colors)
    variance = group_means(cells, (surfels.colors - colors[cells]) ** 2).mean(axis=1)
    flat = np.linalg.norm(normals, axis=1) > 0.97
    # A slanted plane cuts slivers off voxels; only a level or upright one must fill its cell.
    full = (np.bincount(cells) >= 0.7 * (size_m / VOXEL_M) ** 2) | (np.abs(normals).max(axis=1) < 0.95)
    return (flat & full & (variance < _PLAIN_COLOR**2))[cells]


def turn_z_onto(normals: Array) -> Array:
    """[N, 4] wxyz quaternions. A disc has no front, so the normal's sign is free."""
    x, y, z = (normals * np.where(normals[:, 2:] < 0, -1, 1)).T
    return unit(np.column_stack([1 + z, -y, x, np.zeros_like(z)])).astype(np.float32)


def disc_axes(quats_wxyz: Array, which: Array | int) -> Array:
    """[N, 3] each disc's own axis 0, 1 or 2. The last is its normal."""
    return Rotation.from_quat(np.roll(quats_wxyz, -1, axis=1)).apply(np.eye(3)[which]).astype(np.float32)
