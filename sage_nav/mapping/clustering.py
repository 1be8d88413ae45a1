"""Joins segments into objects, by space and meaning."""

from __future__ import annotations

import heapq

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.geometry import Array
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.segments import Segments
from sage_nav.mapping.surfels import renumber, unit, voxel_groups

_GAP_M = 0.22  # dark and thin parts give no depth, and leave a thing in pieces
_SOFTENING = 2.0
_JOIN = 0.72  # overlap of two beliefs, from 0 to 1
_SEAMLESS, _SEAMLESS_BONUS, _GAP_PENALTY = 0.15, 0.15, 0.06
_CRUMB_NODES = 8


def cluster(segments: Segments, embeddings: Array, candidates: Array, classes: Classes) -> Array:
    """[S] an object number for each of the candidate segments, -1 for the others. Best pair first."""
    neighbours = _neighbours(segments, candidates)
    sums = embeddings * segments.sizes[:, None]
    beliefs = np.sqrt(classes.probabilities(embeddings, _SOFTENING))
    members = {int(s): [int(s)] for s in np.flatnonzero(candidates)}

    def affinity(a: int, b: int) -> float:
        return float(beliefs[a] @ beliefs[b]) + neighbours[a][b]

    queue = [(-affinity(a, b), a, b) for a in members for b in neighbours[a] if a < b]
    heapq.heapify(queue)
    while queue and -queue[0][0] > _JOIN:
        stale, a, b = heapq.heappop(queue)
        if a not in members or b not in members or -stale != affinity(a, b):
            continue
        members[a] += members.pop(b)
        sums[a] += sums[b]
        beliefs[a] = np.sqrt(classes.probabilities(unit(sums[a]), _SOFTENING))
        for other, bonus in neighbours.pop(b).items():
            del neighbours[other][b]
            if other != a:
                neighbours[a][other] = neighbours[other][a] = max(bonus, neighbours[a].get(other, -1))
        for other in neighbours[a]:
            heapq.heappush(queue, (-affinity(a, other), a, other))

    objects = np.full(len(segments), -1)
    for root, joined in members.items():
        if segments.sizes[joined].sum() >= _CRUMB_NODES:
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
