"""Cuts the surface into segments: small pieces, each of one smooth, evenly coloured part of one thing."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from scipy.spatial import cKDTree
from skimage.color import rgb2lab

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_means, renumber
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.spans import join_spans, spans_of

NODE_M = 0.04
NODE_AREA_M2 = NODE_M**2
_NEIGHBOURS = 10
_LINK_M = 0.09
_SCALE = 1.2  # Felzenszwalb's k: how readily small pieces join
_MIN_NODES, _MAX_NODES, _MAX_LEVEL_NODES = 7, 140, 500
_OVERHEAD_M = 2.0
_STEADYING_ROUNDS, _CREASE = 4, 0.4


@dataclass(frozen=True)
class Segments:
    nodes: Surfels  # the surfels, thinned to NODE_M
    node_of_surfel: Array
    of_node: Array
    sizes: Array  # [S] nodes
    centers: Array  # [S, 3]
    normals: Array  # [S, 3] mean of unit normals, so of length 1 where flat
    colors: Array  # [S, 3] mean, in the space of `_perceived`
    spans: Array  # [S, 10], see spans.py; heights are above the ground
    is_floor: Array  # [S] bool, by geometry alone
    is_overhead: Array  # [S] bool: high up and facing down
    borders: Array  # [B, 2] segments that touch
    border_sizes: Array  # [B] links between their nodes
    border_contrasts: Array  # [B] mean crease and colour change across the border; under 0.1 is seamless

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def of_surfel(self) -> Array:
        return self.of_node[self.node_of_surfel]


def segment(surfels: Surfels, ground: Ground) -> Segments:
    node_of_surfel = surfels.coarse_groups(NODE_M)
    nodes = surfels.merged(node_of_surfel)
    near = cKDTree(nodes.points, balanced_tree=False).query(
        nodes.points, _NEIGHBOURS, distance_upper_bound=_LINK_M, workers=-1
    )[1]
    nodes, links = _steadied(nodes, near), _links(near)
    heights_m = ground.heights_m(nodes.points)
    on_floor = heights_m < ground.roughness_m
    overhead = (heights_m > _OVERHEAD_M) & (nodes.normals[:, 2] < -0.9)
    contrasts = _contrasts(nodes, links)

    kinds = nodes.instances * 2 + on_floor
    alike = np.flatnonzero(kinds[links[:, 0]] == kinds[links[:, 1]])
    order = alike[np.argsort(contrasts[alike])]
    most_nodes = np.where(on_floor | overhead, _MAX_LEVEL_NODES, _MAX_NODES)
    of_node = renumber(_felzenszwalb(links[order], contrasts[order], most_nodes))

    sizes = np.bincount(of_node)
    pairs = np.sort(of_node[links], axis=1)
    crossing = pairs[:, 0] != pairs[:, 1]
    keys, border_of_link = np.unique(pairs[crossing] @ (len(sizes), 1), return_inverse=True)
    is_floor, is_overhead = group_means(of_node, np.column_stack([on_floor, overhead])).T > 0.5
    return Segments(
        nodes,
        node_of_surfel,
        of_node,
        sizes,
        group_means(of_node, nodes.points),
        group_means(of_node, nodes.normals),
        group_means(of_node, _perceived(nodes.colors)),
        join_spans(of_node, spans_of(np.column_stack([nodes.points[:, :2], heights_m]))),
        is_floor,
        is_overhead,
        np.column_stack(np.divmod(keys, len(sizes))),
        np.bincount(border_of_link),
        group_means(border_of_link, contrasts[crossing, None])[:, 0],
    )


def _steadied(nodes: Surfels, near: Array) -> Surfels:
    """Without the sensor's noise, which would cut a wall into crumbs. Exact surfaces stay as they are."""
    points, normals = nodes.points, nodes.normals
    for _ in range(_STEADYING_ROUNDS):
        points, normals = _smooth(points, normals, near)
    return replace(nodes, points=points, normals=normals)


@njit(cache=True, nogil=True, fastmath=True)
def _smooth(points: Array, normals: Array, near: Array) -> tuple[Array, Array]:
    """A bilateral filter, as wide at each node as its nearest normals are scattered, so that creases stay."""
    moved, turned, bends = points.copy(), normals.copy(), np.empty(near.shape[1])
    for i in range(len(points)):
        count, scatter = 0, 0.0
        while count < near.shape[1] and near[i, count] < len(points):
            bends[count] = 1 - _dot(normals[i], normals[near[i, count]])
            count, scatter = count + 1, scatter + min(bends[count], _CREASE)
        width = 0.02 + 2 * scatter / count
        total = rise_m = 0.0
        turned[i] = 0
        for k in range(count):
            j, weight = near[i, k], np.exp(-bends[k] / width)
            total += weight
            rise_m += weight * (_dot(normals[i], points[j]) - _dot(normals[i], points[i]))
            for axis in range(3):
                turned[i, axis] += weight * normals[j, axis]
        length = max(np.sqrt(_dot(turned[i], turned[i])), 1e-9)
        for axis in range(3):
            turned[i, axis] /= length
            moved[i, axis] += normals[i, axis] * rise_m / total
    return moved, turned


@njit(cache=True, inline="always")
def _dot(a: Array, b: Array) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _links(near: Array) -> Array:
    """[L, 2] pairs of near neighbours."""
    own = np.broadcast_to(np.arange(len(near))[:, None], near.shape)
    once = (own < near) & (near < len(near))
    return np.column_stack([own[once], near[once]])


def _contrasts(nodes: Surfels, links: Array) -> Array:
    """Things meet at concave creases, steps and changes of colour; convex edges lie within one thing."""
    a, b = links.T
    offsets = nodes.points[b] - nodes.points[a]
    rise_a = np.einsum("ij,ij->i", nodes.normals[a], offsets)
    rise_b = -np.einsum("ij,ij->i", nodes.normals[b], offsets)
    crease = 1 - np.einsum("ij,ij->i", nodes.normals[a], nodes.normals[b])
    crease = np.where(rise_a + rise_b < 0, 0.3 * crease, crease)
    step = np.abs(rise_a - rise_b) / (2 * _LINK_M)
    colors = _perceived(nodes.colors)
    return crease + step + np.linalg.norm(colors[a] - colors[b], axis=1)


def _perceived(colors: Array) -> Array:
    """CIELAB, scaled so that unlike colours lie 1 apart. Shade changes lightness, so it counts less."""
    return rgb2lab(colors) * np.array([0.6, 1, 1], np.float32) / 40


@njit(cache=True, inline="always")
def _root(parent: Array, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@njit(cache=True, nogil=True)
def _felzenszwalb(links: Array, contrasts: Array, most_nodes: Array) -> Array:
    """Graph segmentation over links in rising order of contrast, with a cap on size. Returns roots."""
    parent = np.arange(len(most_nodes))
    size, inner = np.ones(len(parent), np.int64), np.zeros(len(parent))
    for absorbing_crumbs in (False, True):
        for k in range(len(links)):
            a, b = _root(parent, links[k, 0]), _root(parent, links[k, 1])
            if absorbing_crumbs:
                join = min(size[a], size[b]) < _MIN_NODES
            else:
                limit = min(inner[a] + _SCALE / size[a], inner[b] + _SCALE / size[b]) + 0.02
                join = contrasts[k] < limit and size[a] + size[b] <= most_nodes[a]
            if join and a != b:
                parent[b], size[a], inner[a] = a, size[a] + size[b], contrasts[k]
    return np.array([_root(parent, node) for node in range(len(parent))])
