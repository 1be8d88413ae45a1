"""Unit vectors, and groups of points by a number for each."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_array, csgraph

from sage_nav.geometry.poses import Array


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def renumber(keys: Array) -> Array:
    """The same grouping, numbered from 0 without gaps."""
    return np.unique(keys, return_inverse=True)[1]


def voxel_groups(points: Array, size_m: float, within: Array | None = None) -> Array:
    """[N] group numbers, equal for points in one voxel that also have equal `within`."""
    keys = np.zeros(len(points), np.int64)
    for along in points.T:  # an axis at a time, since a building has tens of millions of points
        cells = np.floor(along / size_m + 0.25)  # off the round numbers where walls stand
        keys *= int(np.ptp(cells)) + 1
        keys += (cells - cells.min()).astype(np.int64)
    return renumber(keys if within is None else keys * (within.max() + 2) + within + 1)


def group_means(groups: Array, values: Array, weights: Array | None = None) -> Array:
    """[G, C] float32 means of values [N, C]."""
    totals = np.maximum(np.bincount(groups, weights), 1e-12)
    means = np.empty((len(totals), values.shape[1]), np.float32)
    for mean, column in zip(means.T, values.T, strict=True):
        mean[:] = np.bincount(groups, column if weights is None else column * weights) / totals
    return means


def components(links: Array, count: int) -> Array:
    """[count] group numbers, equal for all that links [L, 2] join."""
    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), (count, count))
    return csgraph.connected_components(graph, directed=False)[1]


def group_members(groups: Array, count: int) -> list[Array]:
    """The indices in each of the groups 0 to count - 1; negative group numbers are in none."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.searchsorted(groups[order], np.arange(count + 1)))[1:-1]
