"""Joins pieces of surface into objects, by space and meaning."""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.geometry.groups import renumber, voxel_groups
from sage_nav.mapping.things.pieces import Pieces
from sage_nav.mapping.things.segments import Segments
from sage_nav.mapping.things.spans import extents_m

_GAP_M = 0.22  # dark and thin parts give no depth, and leave a thing in pieces
_SEAMLESS, _SEAMLESS_BONUS, _GAP_PENALTY = 0.15, 0.15, 0.06
_COLOR_PENALTY = (0.2, 0.8), (0.0, 0.2)  # at these differences, these penalties
_SIZE_STRICTNESS = 4.0
_ACROSS_A_GAP = np.array([1.45, 1, 1])  # two chairs that do not touch must fit one chair's length closely
_RAISED_M, _OTHER_COLOR = 0.02, 0.4


class Contacts(NamedTuple):
    pairs: Array  # [P, 2] segments near each other
    links: Array  # [P] across their border; 0 for a gap
    stands_out: Array  # [P] whether one stands on the other, or has quite another colour
    bonuses: Array  # [P] what geometry adds to the case for joining them


class Rule(NamedTuple):
    temperature: float  # of beliefs
    least_affinity: float
    standing_out_penalty: float


def find_contacts(segments: Segments, candidates: Array) -> Contacts:
    near = _near_pairs(segments, candidates)
    pairs = np.vstack([near, segments.borders])
    links = np.concatenate([np.zeros(len(near)), segments.border_sizes])
    seamless = (segments.border_contrasts < _SEAMLESS) & (segments.border_sizes > 10)
    bonuses = np.concatenate([np.full(len(near), -_GAP_PENALTY), _SEAMLESS_BONUS * seamless])
    # A white cup takes on the meaning of the dark counter that it stands on, but not its colour.
    unlike = np.linalg.norm(segments.colors[pairs[:, 0]] - segments.colors[pairs[:, 1]], axis=1)
    bonuses -= np.interp(unlike, *_COLOR_PENALTY)
    stands_out = _rests_on(segments, *pairs.T) | _rests_on(segments, *pairs.T[::-1]) | (unlike > _OTHER_COLOR)
    same_level = segments.is_floor[pairs[:, 0]] == segments.is_floor[pairs[:, 1]]
    return Contacts(*(column[same_level] for column in (pairs, links, stands_out, bonuses)))


def agglomerate(pieces: Pieces, contacts: Contacts, rule: Rule) -> Array:
    """[K] a cluster number for each piece, best pair first.

    Affinity is the mean overlap of beliefs between the members of two clusters, from 0 to 1, plus geometry's
    bonus. A mixed cluster so grows less attractive, and nothing spreads along a wall.
    """
    classes, sizes, spans = pieces.classes, pieces.sizes, pieces.spans
    by_class = softmax(pieces.logits(whole=False) / rule.temperature, axis=1).astype(np.float32)
    beliefs = np.sqrt(by_class @ classes.in_family)
    members = {piece: [piece] for piece in range(len(pieces))}
    neighbours: dict[int, dict[int, tuple[float, bool]]] = {piece: {} for piece in members}

    def link(a: int, b: int, bonus: float, touches: bool) -> None:
        if a != b and min(a, b) >= 0:
            old_bonus, touched = neighbours[a].get(b, (-1.0, False))
            neighbours[a][b] = neighbours[b][a] = max(bonus, old_bonus), touches or touched

    def affinity(a: int, b: int) -> float:
        (bonus, touches), shared = neighbours[a][b], float(beliefs[a] @ beliefs[b])
        if shared + bonus < rule.least_affinity:
            return 0.0
        # Two doors side by side agree on what they are, but together are too large to be it.
        extents = extents_m(np.maximum(spans[a], spans[b])) * (1 if touches else _ACROSS_A_GAP)
        fits = np.exp(-_SIZE_STRICTNESS * classes.sizes.too_large(extents))
        meant = (beliefs[a] * beliefs[b])[classes.family] * by_class[a] * by_class[b] + 1e-30
        return shared * float(meant @ fits / meant.sum()) + bonus

    bonuses = contacts.bonuses - rule.standing_out_penalty * contacts.stands_out
    for (a, b), bonus, links in zip(
        pieces.of_segment[contacts.pairs].tolist(), bonuses.tolist(), contacts.links.tolist(), strict=True
    ):
        link(a, b, bonus, links > 0)
    queue = [(-affinity(a, b), a, b) for a in members for b in neighbours[a] if a < b]
    heapq.heapify(queue)
    while queue and -queue[0][0] > rule.least_affinity:
        queued, a, b = heapq.heappop(queue)
        if a not in members or b not in members or -queued != affinity(a, b):
            continue
        members[a] += members.pop(b)
        for means in (beliefs, by_class):
            means[a] = (sizes[a] * means[a] + sizes[b] * means[b]) / (sizes[a] + sizes[b])
        sizes[a], spans[a] = sizes[a] + sizes[b], np.maximum(spans[a], spans[b])
        for other, contact in neighbours.pop(b).items():
            del neighbours[other][b]
            link(a, other, *contact)
        for other in neighbours[a]:
            heapq.heappush(queue, (-affinity(a, other), a, other))

    roots = np.empty(len(pieces), np.int64)
    for root, joined in members.items():
        roots[joined] = root
    return renumber(roots)


def _near_pairs(segments: Segments, candidates: Array) -> Array:
    nodes = np.flatnonzero(candidates[segments.of_node])
    if not len(nodes):
        return np.zeros((0, 2), np.int64)
    points, normals = segments.nodes.points, segments.nodes.normals
    nodes = nodes[np.unique(voxel_groups(points[nodes], _GAP_M / 2, segments.of_node[nodes]), True)[1]]
    a, b = nodes[cKDTree(points[nodes]).query_pairs(_GAP_M, output_type="ndarray").T]
    # Things back to back, as on the two sides of a wall, are not one.
    back_to_back = (np.einsum("ij,ij->i", normals[a], normals[b]) < -0.7) & (
        np.einsum("ij,ij->i", normals[a], points[b] - points[a]) < -0.08
    )
    keys = segments.of_node[a] * len(segments) + segments.of_node[b]
    return np.column_stack(np.divmod(np.unique(keys[~back_to_back]), len(segments)))


def _rests_on(segments: Segments, upper: Array, lower: Array) -> Array:
    is_level = (segments.normals[lower, 2] > 0.85) & ~segments.is_floor[lower]
    return is_level & (segments.centers[upper, 2] > segments.centers[lower, 2] + _RAISED_M)
