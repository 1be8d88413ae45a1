"""Fuses depth frames into one layer of surfels.

Points are averaged by voxel, which keeps things as thin as a chair's leg. Every frame then votes on every
surfel: views that agree pull it onto the mean surface and colour it, and views that see through it remove it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numba import njit
from scipy.spatial import cKDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame
from sage_nav.geometry.groups import components, group_means, unit, voxel_groups
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.surface.depth import fill_pinholes, oriented_points, without_grain
from sage_nav.mapping.surface.key_table import KeyTable, TableArrays, number_of
from sage_nav.mapping.surface.sightlines import PointIndex, nearest_reading_m
from sage_nav.mapping.surface.surfels import VOXEL_M, Surfels

_USUAL_RANGE_M = 1.5  # beyond it, errors of depth and of angle grow with range
_TOUCH_M, _SPECK_SURFELS = 0.1, 60
_KEY_BITS = 20
MAX_EXTENT_M = VOXEL_M * 2 ** (_KEY_BITS - 1)
_WEIGHT, _INSTANCE, _LEAD = 6, 7, 8  # columns of a voxel's row, after the sums of position and normal
_AGREE, _THROUGH, _SHIFT, _SHIFT_WEIGHT, _COLOR, _COLOR_WEIGHT = 0, 1, 2, 3, 4, 7  # of a surfel's votes


def fuse(frames: Sequence[Frame], noise_m: float, progress: Progress | None = None) -> Surfels:
    """`noise_m` is 0 for depth that is exact, as a ray caster's is."""
    kept = _vouched_for(_average_by_voxel(frames, noise_m, progress), frames, noise_m, progress)
    return kept.merged(kept.coarse_groups(VOXEL_M))


def _vouched_for(
    rough: Surfels, frames: Sequence[Frame], noise_m: float, progress: Progress | None
) -> Surfels:
    """Moves and colours `rough` in place: this is where a build needs most memory."""
    votes = _collect_votes(rough, frames, noise_m, progress)
    real = (votes[:, _AGREE] > 0) & (votes[:, _THROUGH] <= 2 * votes[:, _AGREE])
    counts, points = votes[real, :_SHIFT], rough.points
    np.divide(votes[:, _COLOR : _COLOR + 3], 255 * votes[:, _COLOR_WEIGHT, None] + 1e-20, out=rough.colors)
    if noise_m:
        points += rough.normals * (votes[:, _SHIFT] / np.maximum(votes[:, _SHIFT_WEIGHT], 1e-12))[:, None]
    del votes
    if noise_m and real.any():
        real[real] = ~_is_speck(points[real], counts)
    if not real.any():
        raise BadInput("the frames agree on no surface")
    return rough[real]


def tolerance_m(noise_m: float) -> float:
    """How far a reading may lie from a surface and still be of it."""
    return float(np.clip(3.5 * noise_m, 0.015, 0.06))


def _is_speck(points: Array, counts: Array) -> Array:
    """[N] small clumps that touch nothing and that few frames vouch for: a depth sensor's stray returns."""
    cells = voxel_groups(points, _TOUCH_M / 2)
    centers = group_means(cells, points)
    clumps = components(cKDTree(centers).query_pairs(_TOUCH_M, output_type="ndarray"), len(centers))[cells]
    agree, through = group_means(clumps, counts).T
    return ((np.bincount(clumps) < _SPECK_SURFELS) & (agree < 2 + through))[clumps]


def _average_by_voxel(frames: Sequence[Frame], noise_m: float, progress: Progress | None) -> Surfels:
    voxels, sums = KeyTable(), np.zeros((0, 9), np.float32)
    for frame in tracked(frames, "fusing depth", progress):
        if np.abs(frame.world_from_camera[:3, 3]).max() > MAX_EXTENT_M / 2:
            raise BadInput(f"a camera lies more than {MAX_EXTENT_M / 2:.0f} m from the middle of the map")
        voxels.make_room(frame.depth_m.size)
        sums.resize((len(voxels.keys), 9), refcheck=False)
        instances = frame.instance_ids
        if instances is None:
            instances = np.full(frame.depth_m.shape, -1, np.int16)
        even = replace(frame, depth_m=without_grain(frame.depth_m)) if noise_m else frame
        _accumulate(*oriented_points(even), frame.depth_m, instances, voxels.arrays(), sums)
    sums = sums[: len(voxels)]
    if not len(sums):
        raise BadInput("the frames hold no depth readings within range")
    points, colors = sums[:, :3] / sums[:, _WEIGHT, None], np.empty((len(sums), 3), np.float32)
    return Surfels(points, unit(sums[:, 3:6]), colors, sums[:, _INSTANCE].astype(np.int32))


@njit(cache=True, nogil=True)
def _accumulate(
    points: Array, normals: Array, depth_m: Array, instances: Array, voxels: TableArrays, sums: Array
) -> None:
    last_key, front = -1, 0
    for v in range(depth_m.shape[0]):
        for u in range(depth_m.shape[1]):
            if normals[v, u, 0] == 0 and normals[v, u, 1] == 0 and normals[v, u, 2] == 0:
                continue
            key, facing = 0, 0.0
            for axis in range(3):
                key = key << _KEY_BITS | int(points[v, u, axis] / VOXEL_M + 0.25 + 2 ** (_KEY_BITS - 1))
            if key != last_key:
                last_key, front = key, number_of(key, voxels)
            for axis in range(3):
                facing += sums[front, 3 + axis] * normals[v, u, axis]
            is_back = facing < -0.3 * sums[front, _WEIGHT]  # of a thin sheet
            row, weight = number_of(-key - 1, voxels) if is_back else front, 1 / max(depth_m[v, u], 0.5) ** 2
            for axis in range(3):
                sums[row, axis] += weight * points[v, u, axis]
                sums[row, 3 + axis] += weight * normals[v, u, axis]
            sums[row, _WEIGHT] += weight
            # Boyer-Moore's majority vote.
            sums[row, _LEAD] += weight if sums[row, _INSTANCE] == instances[v, u] else -weight
            if sums[row, _LEAD] < 0:
                sums[row, _INSTANCE], sums[row, _LEAD] = instances[v, u], -sums[row, _LEAD]


def _collect_votes(
    surfels: Surfels, frames: Sequence[Frame], noise_m: float, progress: Progress | None
) -> Array:
    index = PointIndex(surfels.points)
    votes = np.zeros((len(surfels), 8), np.float32)
    for frame in tracked(frames, "checking surfaces", progress):
        _vote(
            *index.in_view(frame),
            surfels.points,
            surfels.normals,
            frame.world_from_camera[:3, 3].copy(),
            fill_pinholes(frame.depth_m),
            np.ascontiguousarray(frame.rgb).copy(),
            tolerance_m(noise_m),
            frame.intrinsics.fx,
            votes,
        )
    return votes


@njit(cache=True, nogil=True)
def _vote(
    indices: Array,
    pixels: Array,
    points: Array,
    normals: Array,
    eye: Array,
    depth_m: Array,
    rgb: Array,
    tolerance_m: float,
    focal_px: float,
    votes: Array,
) -> None:
    for k, i in enumerate(indices):
        col, row, z = int(pixels[k, 0] + 0.5), int(pixels[k, 1] + 0.5), pixels[k, 2]
        if depth_m[row, col] == 0:
            continue
        facing = 0.0  # metres along the normal for a metre of depth
        for axis in range(3):
            facing += normals[i, axis] * (eye[axis] - points[i, axis]) / z
        beyond_m = depth_m[row, col] - z
        slack_m = tolerance_m * max(z / _USUAL_RANGE_M, 1.0) + z / focal_px
        if facing > 0.05 and abs(beyond_m) * max(facing, 0.25) < slack_m:
            weight = facing / (z * z)
            votes[i, _AGREE] += 1
            votes[i, _SHIFT] -= weight * beyond_m * facing
            votes[i, _SHIFT_WEIGHT] += weight
            weight *= weight  # near, frontal views keep texture sharp
            for channel in range(3):
                votes[i, _COLOR + channel] += weight * rgb[row, col, channel]
            votes[i, _COLOR_WEIGHT] += weight
        elif abs(facing) > 0.25 and nearest_reading_m(depth_m, row, col) > z + 2 * slack_m:
            votes[i, _THROUGH] += 1
