"""Joins pieces of surface into objects, by space and meaning."""

from __future__ import annotations

import heapq

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.language.sizes import UsualSizes
from sage_nav.mapping.segments import Segments
from sage_nav.mapping.spans import extents_m, join_spans
from sage_nav.mapping.surfels import renumber, voxel_groups

_GAP_M = 0.22  # dark and thin parts give no depth, and leave a thing in pieces
_SEAMLESS, _SEAMLESS_BONUS, _GAP_PENALTY = 0.15, 0.15, 0.06
_COLOR_PENALTY = (0.2, 0.8), (0.0, 0.2)  # at these differences, these penalties
_SIZE_STRICTNESS = 4.0


def find_contacts(segments: Segments, candidates: Array) -> tuple[Array, Array]:
    """Pairs [P, 2] of segments near each other, and what geometry adds [P] to the case for joining them."""
    nodes = np.flatnonzero(candidates[segments.of_node])
    if not len(nodes):
        return np.zeros((0, 2), np.int64), np.zeros(0)
    points, normals = segments.nodes.points, segments.nodes.normals
    nodes = nodes[np.unique(voxel_groups(points[nodes], _GAP_M / 2, segments.of_node[nodes]), True)[1]]
    a, b = nodes[cKDTree(points[nodes]).query_pairs(_GAP_M, output_type="ndarray").T]
    # Things back to back, as on the two sides of a wall, are not one.
    back_to_back = (np.einsum("ij,ij->i", normals[a], normals[b]) < -0.7) & (
        np.einsum("ij,ij->i", normals[a], points[b] - points[a]) < -0.08
    )
    near = np.unique(segments.of_node[np.column_stack([a, b])[~back_to_back]], axis=0)
    seamless = (segments.border_contrasts < _SEAMLESS) & (segments.border_sizes > 10)
    pairs = np.vstack([near, segments.borders])
    bonuses = np.concatenate([np.full(len(near), -_GAP_PENALTY), _SEAMLESS_BONUS * seamless])
    # A white cup takes on the meaning of the dark counter that it stands on, but not its colour.
    unlike = np.linalg.norm(segments.colors[pairs[:, 0]] - segments.colors[pairs[:, 1]], axis=1)
    bonuses -= np.interp(unlike, *_COLOR_PENALTY)
    same_level = segments.is_floor[pairs[:, 0]] == segments.is_floor[pairs[:, 1]]
    return pairs[same_level], bonuses[same_level]


def agglomerate(
    segments: Segments,
    pieces: Array,
    logits: Array,
    contacts: tuple[Array, Array],
    usual: UsualSizes,
    least_affinity: float,
) -> Array:
    """[K] a cluster number for each piece, best pair first.

    `pieces` [S] gives each segment's piece, or -1, and `logits` [K, C] what each piece looks like.
    Affinity is the mean overlap of beliefs between the members of two clusters, from 0 to 1, plus geometry's
    bonus. A mixed cluster so grows less attractive, and nothing spreads along a wall.
    """
    beliefs = np.sqrt(softmax(logits, axis=1))
    sizes, spans = np.bincount(pieces + 1, segments.sizes)[1:], join_spans(pieces, segments.spans)
    members = {piece: [piece] for piece in range(len(logits))}
    neighbours: dict[int, dict[int, float]] = {piece: {} for piece in members}

    def link(a: int, b: int, bonus: float) -> None:
        if a != b and min(a, b) >= 0:
            neighbours[a][b] = neighbours[b][a] = max(bonus, neighbours[a].get(b, -1))

    def affinity(a: int, b: int) -> float:
        shared = beliefs[a] * beliefs[b]
        if shared.sum() + neighbours[a][b] < least_affinity:
            return 0.0
        # Two doors side by side agree on what they are, but together are too large to be it.
        too_large = usual.too_large(extents_m(np.maximum(spans[a], spans[b])))
        return float(shared @ np.exp(-_SIZE_STRICTNESS * too_large)) + neighbours[a][b]

    for (a, b), bonus in zip(pieces[contacts[0]].tolist(), contacts[1].tolist(), strict=True):
        link(a, b, bonus)
    queue = [(-affinity(a, b), a, b) for a in members for b in neighbours[a] if a < b]
    heapq.heapify(queue)
    while queue and -queue[0][0] > least_affinity:
        queued, a, b = heapq.heappop(queue)
        if a not in members or b not in members or -queued != affinity(a, b):
            continue
        members[a] += members.pop(b)
        beliefs[a] = (sizes[a] * beliefs[a] + sizes[b] * beliefs[b]) / (sizes[a] + sizes[b])
        sizes[a], spans[a] = sizes[a] + sizes[b], np.maximum(spans[a], spans[b])
        for other, bonus in neighbours.pop(b).items():
            del neighbours[other][b]
            link(a, other, bonus)
        for other in neighbours[a]:
            heapq.heappush(queue, (-affinity(a, other), a, other))

    roots = np.empty(len(logits), np.int64)
    for root, joined in members.items():
        roots[joined] = root
    return renumber(roots)
