"""Joins segments into objects, by space and meaning."""

from __future__ import annotations

import heapq

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.language.sizes import oversize
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.segments import Segments
from sage_nav.mapping.spans import extents_m
from sage_nav.mapping.surfels import renumber, voxel_groups

_GAP_M = 0.22  # dark and thin parts give no depth, and leave a thing in pieces
_SOFTENING = 1.5
_JOIN = 0.72  # overlap of two beliefs, from 0 to 1
_SEAMLESS, _SEAMLESS_BONUS, _GAP_PENALTY = 0.15, 0.15, 0.06
_SIZE_STRICTNESS = 4.0
_CRUMB_NODES, _SMALLEST_RUG_NODES = 5, 150


def cluster(segments: Segments, embeddings: Array, candidates: Array, classes: Classes) -> Array:
    """[S] an object number for each of the candidate segments, -1 for the others. Best pair first."""
    neighbours = _neighbours(segments, candidates)
    sizes = segments.sizes.copy()
    spans = segments.spans.copy()
    beliefs = np.sqrt(softmax(classes.logits_of_parts(embeddings, extents_m(spans)) / _SOFTENING, axis=1))
    members = {int(s): [int(s)] for s in np.flatnonzero(candidates)}

    def affinity(a: int, b: int) -> float:
        shared = beliefs[a] * beliefs[b]
        if shared.sum() + neighbours[a][b] < _JOIN:
            return 0.0
        # Two doors side by side agree on what they are, but together are too large to be it.
        too_large = oversize(extents_m(np.maximum(spans[a], spans[b])), classes.usual_m)
        return float(shared @ np.exp(-_SIZE_STRICTNESS * too_large)) + neighbours[a][b]

    queue = [(-affinity(a, b), a, b) for a in members for b in neighbours[a] if a < b]
    heapq.heapify(queue)
    while queue and -queue[0][0] > _JOIN:
        stale, a, b = heapq.heappop(queue)
        if a not in members or b not in members or -stale != affinity(a, b):
            continue
        members[a] += members.pop(b)
        # Average linkage: a mixed cluster grows less attractive, so nothing spreads along a wall.
        beliefs[a] = (sizes[a] * beliefs[a] + sizes[b] * beliefs[b]) / (sizes[a] + sizes[b])
        sizes[a], spans[a] = sizes[a] + sizes[b], np.maximum(spans[a], spans[b])
        for other, bonus in neighbours.pop(b).items():
            del neighbours[other][b]
            if other != a:
                neighbours[a][other] = neighbours[other][a] = max(bonus, neighbours[a].get(other, -1))
        for other in neighbours[a]:
            heapq.heappush(queue, (-affinity(a, other), a, other))

    objects = np.full(len(segments), -1)
    for root, joined in members.items():
        if sizes[root] >= (_SMALLEST_RUG_NODES if segments.is_floor[root] else _CRUMB_NODES):
            objects[joined] = root
    return keep_numbers(objects)


def keep_numbers(groups: Array) -> Array:
    """Numbered from 0 without gaps; -1 stays -1."""
    return renumber(np.append(groups, -1))[:-1] - 1


def _neighbours(segments: Segments, candidates: Array) -> dict[int, dict[int, float]]:
    """For each candidate, those near it, and what geometry adds to the case for joining them."""
    nodes = np.flatnonzero(candidates[segments.of_node])
    if not len(nodes):
        return {}
    cells = voxel_groups(segments.nodes.points[nodes], _GAP_M / 2, segments.of_node[nodes])
    nodes = nodes[np.unique(cells, return_index=True)[1]]
    a, b = nodes[cKDTree(segments.nodes.points[nodes]).query_pairs(_GAP_M, output_type="ndarray").T]
    points, normals = segments.nodes.points, segments.nodes.normals
    # Things back to back, as on the two sides of a wall, are not one.
    back_to_back = (np.einsum("ij,ij->i", normals[a], normals[b]) < -0.7) & (
        np.einsum("ij,ij->i", normals[a], points[b] - points[a]) < -0.08
    )
    near = np.unique(segments.of_node[np.column_stack([a, b])[~back_to_back]], axis=0)
    seamless = (segments.border_contrasts < _SEAMLESS) & (segments.border_sizes > 10)
    bonuses = np.concatenate([np.full(len(near), -_GAP_PENALTY), _SEAMLESS_BONUS * seamless])
    neighbours: dict[int, dict[int, float]] = {int(s): {} for s in np.flatnonzero(candidates)}
    for (s, t), bonus in zip(np.vstack([near, segments.borders]).tolist(), bonuses.tolist(), strict=True):
        if s != t and candidates[s] and candidates[t] and segments.is_floor[s] == segments.is_floor[t]:
            neighbours[s][t] = neighbours[t][s] = bonus
    return neighbours
