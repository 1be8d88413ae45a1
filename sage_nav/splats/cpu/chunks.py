"""Gaussians laid out for the CPU renderer: in compact chunks, each of which can be culled as a whole."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.splats.cpu.lanes import LANES
from sage_nav.splats.gaussians import Gaussians, spatial_order
from sage_nav.splats.rendering import MAX_OPACITY, MIN_ALPHA

GROUPS_PER_CHUNK = 4
CHUNK_SIZE = GROUPS_PER_CHUNK * LANES
LOG2_MIN_ALPHA = float(np.log2(MIN_ALPHA))
REACH_SIGMAS = float(np.sqrt(-2 * np.log(MIN_ALPHA)))
SHAPE_FIELDS = 10


class Chunks(NamedTuple):
    """A group is 16 Gaussians side by side, and a chunk is four groups."""

    bounds: Array  # [chunks, 7] centre and half size of the box around the means; the longest reach
    shapes: Array  # [groups, 10, 16] mean; covariance xx, xy, xz, yy, yz, zz; log2 of opacity
    sh: Array  # [groups, 3 * coefficients, 16]
    rows: Array  # [groups * 16] where each Gaussian stands in the original arrays


def make_chunks(gaussians: Gaussians) -> Chunks:
    rows = spatial_order(gaussians.means)
    rows = rows[gaussians.opacities[rows] > MIN_ALPHA]
    count = len(rows)
    rows = np.append(rows, rows[-1:].repeat(-count % CHUNK_SIZE))

    means, scales_m = gaussians.means[rows], gaussians.scales_m[rows]
    log2_opacities = np.log2(gaussians.opacities[rows].clip(max=MAX_OPACITY))
    log2_opacities[count:] = 2 * LOG2_MIN_ALPHA  # the copies that fill the last chunk are invisible
    shapes = _side_by_side(
        np.column_stack([means, _covariances(gaussians.quats_wxyz[rows], scales_m), log2_opacities])
    )

    points = shapes.reshape(-1, GROUPS_PER_CHUNK, SHAPE_FIELDS, LANES)[:, :, :3]
    low, high = points.min(axis=(1, 3)), points.max(axis=(1, 3))
    reach_m = REACH_SIGMAS * scales_m.reshape(-1, 3 * CHUNK_SIZE).max(axis=1)
    bounds = np.column_stack([(low + high) / 2, (high - low) / 2, reach_m]).astype(np.float32)
    sh = _side_by_side(gaussians.sh[rows].reshape(-1, 3 * gaussians.sh.shape[1]))
    return Chunks(bounds, shapes, sh, rows.astype(np.int32))


def _covariances(quats_wxyz: Array, scales_m: Array) -> Array:
    """[N, 6] upper triangles."""
    w, x, y, z = quats_wxyz.T
    rotation = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )
    axes = np.array(rotation) * scales_m.T
    return np.column_stack([(axes[i] * axes[j]).sum(axis=0) for i in range(3) for j in range(i, 3)])


def _side_by_side(table: Array) -> Array:
    """[N, fields] as [N / 16, fields, 16]."""
    return np.ascontiguousarray(table.reshape(-1, LANES, table.shape[1]).transpose(0, 2, 1), np.float32)
