"""Picks a few of many places or views."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sage_nav.geometry.poses import Array

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

_SATED = 0.8  # of a target's worth, by one perfect view


def spread_out(tree: cKDTree, order: Array, spacing: float) -> list[int]:
    """Rows of the tree, sorted: each in its turn, unless one that was taken is within the spacing."""
    covered, chosen = np.zeros(tree.n, bool), []
    for index in order.tolist():
        if not covered[index]:
            chosen.append(index)
            covered[tree.query_ball_point(tree.data[index], spacing)] = True
    return sorted(chosen)


def best_cover(views: Sequence[tuple[Array, Array | float]], worth: Array, count: int) -> list[int]:
    """Sorted indices, by greedy set cover. A view is the targets that it shows, and how well, up to 1."""
    worth = worth.astype(np.float64)
    queue, chosen = [(-np.inf, index) for index in range(len(views))], list[int]()
    while queue and len(chosen) < count:
        index = heapq.heappop(queue)[1]
        targets, quality = views[index]
        gain = float((worth[targets] * quality).sum())
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, index))  # gains only fall, so a stale one is an upper bound
        elif gain > 0:
            chosen.append(index)
            worth[targets] *= 1 - _SATED * quality
    return sorted(chosen)
