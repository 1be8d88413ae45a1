"""Convex hulls of Gaussians, for a map that has no meshes."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_means, renumber
from sage_nav.scene import FloorGrid
from sage_nav.sim.colliders.cache import cached_hulls
from sage_nav.sim.colliders.points import inside_thing, inside_walls, voxel_keys
from sage_nav.sim.colliders.skins import CELL_SPACINGS, SPACING_M, Skin
from sage_nav.splats import Gaussians

_FAINTEST = 0.3
_WIDEST_M = 0.15  # a Gaussian's standard deviation counts up to this
_COVER_SIGMAS = 0.7  # how far from its centre a Gaussian stands for the surface
_NEIGHBOURS, _NEIGHBOURHOOD_M = 5, 0.08  # a point with fewer is a floater
_CELL_M = CELL_SPACINGS * SPACING_M


def surface_points(gaussians: Gaussians) -> Array:
    """[N, 3] the centres of the solid ones, and more points over those that are wide."""
    solid = gaussians.take(gaussians.opacities >= _FAINTEST)
    reaches_m = _COVER_SIGMAS * solid.scales_m.clip(max=_WIDEST_M)
    counts = np.ceil(2 * reaches_m / SPACING_M).astype(np.int64).clip(min=1)
    counts[np.arange(len(solid)), solid.scales_m.argmin(axis=1)] = 1
    totals = counts.prod(axis=1)
    own = np.arange(len(solid)).repeat(totals)
    rank, (across, down, _) = np.arange(len(own)) - (totals.cumsum() - totals)[own], counts[own].T
    places = np.column_stack([rank % across, rank // across % down, rank // (across * down)])
    offsets = ((2 * places + 1) / counts[own] - 1) * reaches_m[own]
    w, xyz = solid.quats_wxyz[own, :1], solid.quats_wxyz[own, 1:]
    return solid.means[own] + offsets + 2 * np.cross(xyz, np.cross(xyz, offsets) + w * offsets)


def thing_hulls(points: Array, grid: FloorGrid | None) -> tuple[Array, ...]:
    """A camera misses a thing's back, so three sides close it in, unless the grid saw that space empty."""
    if not len(skin := _evened(points)):
        return ()
    inside = inside_thing(skin, _CELL_M, sides=3)
    if grid:
        empty_z = grid.frame.values_at(np.nan_to_num(grid.floor_z + grid.clear_m, nan=-1e9), inside[:, :2])
        inside = inside[inside[:, 2] > empty_z]
    return cached_hulls([skin, inside], lambda: Skin(skin, inside).hulls())


def building_hulls(points: Array) -> tuple[Array, ...]:
    def wrap() -> list[Array]:
        skin = _evened(points)
        return Skin(skin, inside_walls(skin, _CELL_M)).hulls() if len(skin) else []

    return cached_hulls([points], wrap)


def _evened(points: Array) -> Array:
    """One for each voxel, which also evens out a scan's noise, and no floaters."""
    if not len(points):
        return points
    means = group_means(renumber(voxel_keys(points, SPACING_M)), points).astype(np.float64)
    if len(means) <= 4 * _NEIGHBOURS:
        return points
    tree = KDTree(means, balanced_tree=False, compact_nodes=False)
    return means[
        np.isfinite(tree.query(means, [_NEIGHBOURS + 1], distance_upper_bound=_NEIGHBOURHOOD_M)[0][:, 0])
    ]
