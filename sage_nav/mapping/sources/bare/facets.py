"""Reads Gaussians as small pieces of surface, and tells those that belong to no surface."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, group_means, voxel_groups
from sage_nav.splats import Gaussians

_NEIGHBOURS, _BATCH = 12, 100_000
_SPREAD = 0.6  # the standard deviation, over their spacing, at which discs close a surface
_ROUND = 0.3  # thickness over width: a ball or a needle has no normal of its own
_LEVEL_WITH = 0.15  # the sine of the angle within which a neighbour lies in a disc's plane
_POOL_M, _LAYER_NEIGHBOURS = 0.05, 40  # so that a neighbourhood is wider than a layer is thick
_SMOOTHINGS = 3
_LAYER_DEPTH = 4  # Gaussians that a ray meets in a layer
_SLACK_M = 0.025
_SMALLEST_THING = 30  # Gaussians
_REACH = 1.3  # standard deviations at which a Gaussian stops hiding what is behind it
_MOST_SAMPLES = 2000  # of one Gaussian


class Sample(NamedTuple):
    """Evenly spread, so that a count measures area."""

    points: Array  # [N, 3]
    normals: Array  # [N, 3] of either sign
    spacing_m: float


def as_discs(gaussians: Gaussians) -> Gaussians:
    """One for each, with its third axis along the surface's normal, and no gaps between them.

    Training on photographs leaves a surface as a layer of faint blobs and needles. Their shapes serve the
    picture, and only their centres, taken together, tell where the surface lies.
    """
    order = np.argsort(-gaussians.scales_m, axis=1)
    scales_m = np.take_along_axis(gaussians.scales_m, order, axis=1)
    axes = np.take_along_axis(axes_of(gaussians), order[:, None], axis=2)
    is_loose, spacings_m = _find_loose(gaussians.means, scales_m, axes[..., 2])
    means, opacities = gaussians.means.copy(), gaussians.opacities.copy()
    if is_loose.any():
        means[is_loose], axes[is_loose] = (found[is_loose] for found in _on_their_layers(gaussians))
    scales_m[is_loose] = np.minimum(scales_m[:, 0], _SPREAD * spacings_m)[is_loose, None] * (1, 1, 0.05)
    opacities[is_loose] = 1 - (1 - opacities[is_loose]) ** _LAYER_DEPTH
    axes[..., 2] = np.cross(axes[..., 0], axes[..., 1])
    scales_m[:, :2] = np.maximum(scales_m[:, :2], _SPREAD * np.median(spacings_m))
    quats_wxyz = np.roll(Rotation.from_matrix(axes).as_quat(), 1, axis=1).astype(np.float32)
    return replace(gaussians, means=means, scales_m=scales_m, quats_wxyz=quats_wxyz, opacities=opacities)


def _find_loose(means: Array, scales_m: Array, normals: Array) -> tuple[Array, Array]:
    """[N] whether each is no disc in a surface of discs, and [N] how far apart they lie there."""
    is_round = scales_m[:, 2] > _ROUND * scales_m[:, 1]
    is_loose, spacings_m = is_round.copy(), np.empty(len(means))
    for rows, near, offsets in _neighbours(means):
        apart_m = np.linalg.norm(offsets, axis=2)
        in_plane = np.abs(np.einsum("nkd,nd->nk", offsets, normals[rows])) <= _LEVEL_WITH * apart_m
        is_loose[rows] |= ((in_plane & ~is_round[near]).mean(axis=1) < 0.3) | (
            is_round[near].mean(axis=1) > 0.5
        )
        spacings_m[rows] = apart_m[:, 3]
    return is_loose, spacings_m


def _on_their_layers(gaussians: Gaussians) -> tuple[Array, Array]:
    """The centres, drawn to the middle of the layer that they are in, and its axes [N, 3, 3], normal last."""
    radius_m = core_of(gaussians)[1]
    cells = voxel_groups(gaussians.means, float(np.clip(_POOL_M, radius_m / 1000, radius_m / 40)))
    centers = group_means(cells, gaussians.means, gaussians.opacities)
    axes, spreads_m = np.empty((len(centers), 3, 3), np.float32), np.empty((len(centers), 3))
    middles, reach_m = centers.copy(), 0.0
    for _ in range(_SMOOTHINGS):
        moved = middles.copy()
        for rows, _, offsets in _neighbours(middles, _LAYER_NEIGHBOURS):
            spreads_m[rows], axes[rows] = _spread_of(offsets)
            moved[rows] += (
                axes[rows, :, 0] * np.einsum("nd,nd->n", offsets.mean(axis=1), axes[rows, :, 0])[:, None]
            )
        middles = moved
        reach_m = reach_m or 4 * np.median(spreads_m[:, 0])  # what stands out farther is a thing
    normals = axes[cells, :, 0]
    heights_m = np.einsum("nd,nd->n", gaussians.means - middles[cells], normals)
    return gaussians.means - normals * heights_m.clip(-reach_m, reach_m)[:, None], axes[cells, :, ::-1]


def core_of(gaussians: Gaussians) -> tuple[Array, float]:
    """Which of them are no distant backdrop [N], and the radius that holds most."""
    distances_m = np.linalg.norm(gaussians.means - np.median(gaussians.means, axis=0), axis=1)
    radius_m = float(np.percentile(distances_m, 80))
    return distances_m <= 4 * radius_m, max(radius_m, 1e-6)


def axes_of(gaussians: Gaussians) -> Array:
    """[N, 3, 3] as columns."""
    return Rotation.from_quat(np.roll(gaussians.quats_wxyz, -1, axis=1)).as_matrix().astype(np.float32)


def find_floaters(discs: Gaussians) -> Array:
    """[N] those in small clumps that touch nothing, and those that hover alone over a surface."""
    radii_m, normals = discs.scales_m[:, 0], axes_of(discs)[..., 2]
    hovers, links = np.zeros(len(discs), bool), []
    for rows, near, offsets in _neighbours(discs.means):
        spreads_m, axes = _spread_of(offsets)
        height_m = np.abs(np.einsum("nd,nd->n", offsets.mean(axis=1), axes[..., 0]))
        hovers[rows] = height_m > np.maximum(_SLACK_M + 4 * spreads_m[:, 0], radii_m[rows])
        own_m, apart_m = radii_m[rows, None], np.linalg.norm(offsets, axis=2)
        touches = apart_m < _SLACK_M + 3 * np.minimum(own_m, radii_m[near])
        # One wide Gaussian may make up a plain wall, far from the small ones at its edges.
        in_plane = np.abs(np.einsum("nkd,nd->nk", offsets, normals[rows])) < _SLACK_M
        touches |= (apart_m < 3 * own_m) & in_plane & (in_plane.mean(axis=1, keepdims=True) > 0.5)
        links.append(np.column_stack([rows[touches.nonzero()[0]], near[touches]]).astype(np.int32))
    clumps = components(np.concatenate(links), len(discs))
    return hovers | (np.bincount(clumps) < _SMALLEST_THING)[clumps]


def even_sample(discs: Gaussians, spacing_m: float) -> Sample:
    rng, axes = np.random.default_rng(0), axes_of(discs)
    cells = np.prod(2 * _REACH * discs.scales_m[:, :2] / spacing_m, axis=1)
    wanted = np.minimum(4 * cells, _MOST_SAMPLES) * np.minimum(2 * discs.opacities, 1)
    rows = np.repeat(np.arange(len(discs)), (wanted + rng.random(len(discs))).astype(int))
    if not len(rows):
        return Sample(np.zeros((0, 3)), np.zeros((0, 3)), spacing_m)
    reach_m = np.minimum(_REACH * discs.scales_m[rows, :2], np.sqrt(_MOST_SAMPLES) * spacing_m)
    along_m = reach_m * rng.uniform(-0.8, 0.8, (len(rows), 2))
    points = discs.means[rows] + np.einsum("nda,na->nd", axes[rows, :, :2], along_m)
    _, first = np.unique(voxel_groups(points, spacing_m), return_index=True)
    return Sample(points[first], axes[rows[first], :, 2].astype(np.float64), spacing_m)


def _neighbours(points: Array, count: int = _NEIGHBOURS) -> Iterator[tuple[Array, Array, Array]]:
    """In batches: the rows [n], their neighbours [n, K], and the offsets to those [n, K, 3]."""
    tree, ranks = cKDTree(points, balanced_tree=False), np.minimum(np.arange(count) + 2, len(points))
    for rows in np.array_split(np.arange(len(points)), len(points) // _BATCH + 1):
        near = tree.query(points[rows], ranks, workers=-1)[1]
        yield rows, near, points[near] - points[rows, None]


def _spread_of(points: Array) -> tuple[Array, Array]:
    """Standard deviations [n, 3], least first, and their axes [n, 3, 3], of each set of points [n, K, 3]."""
    centred = points - points.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(centred.swapaxes(1, 2) @ centred / points.shape[1])
    return np.sqrt(variances.clip(0)), axes
