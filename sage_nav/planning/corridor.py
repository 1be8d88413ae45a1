"""A* on the patch graph: the patches that a cheapest route may pass through."""

from __future__ import annotations

import heapq
import math
from typing import Any, NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.planning.kernel import kernel
from sage_nav.planning.patches import BLOCK, Patches, octile

_ZIGZAG = 1.5 * BLOCK  # what going from hub to hub may add to one route more than to another
_PATCHES_PER_SLACK = 25  # more come from equally good routes across open floor, of which one is enough


class Tolls(NamedTuple):
    zone_of_patch: Array  # [P]
    of_zone: Array  # [zones] factor on the cost of an edge that touches the zone; empty for none


@kernel
def bounds(cells: Array) -> tuple[int, int, int, int]:
    """First and last row, first and last column of cells [N, 2]."""
    top, bottom, left, right = cells[0, 0], cells[0, 0], cells[0, 1], cells[0, 1]
    for i in range(len(cells)):
        top, bottom = min(top, cells[i, 0]), max(bottom, cells[i, 0])
        left, right = min(left, cells[i, 1]), max(right, cells[i, 1])
    return top, bottom, left, right


@kernel
def octile_to(box: tuple[int, int, int, int], row: int, col: int) -> float:
    return octile(max(box[0] - row, row - box[1], 0), max(box[2] - col, col - box[3], 0))


@kernel
def find_corridor(
    patches: Patches,
    tolls: Tolls,
    starts: Array,
    goals: Array,
    goal_costs: Array,
    costs: Array,
    parent: Array,
) -> tuple[Array, float]:
    """The patches on nearly cheapest routes, some maybe twice, and a bound on the cheapest route's cost.

    `costs` [2, P], which is all inf before and after, and `parent` [P] are scratch.
    """
    to_goal, from_start = costs[0], costs[1]
    explored, first, limit = _a_star(
        patches, tolls, goals, goal_costs, starts, to_goal, parent, to_goal, math.inf
    )
    cheapest = [first]
    while parent[cheapest[-1]] >= 0:
        cheapest.append(parent[cheapest[-1]])
    no_costs = np.zeros(len(starts))
    corridor, _, _ = _a_star(patches, tolls, starts, no_costs, goals, from_start, parent, to_goal, limit)
    if len(corridor) > _PATCHES_PER_SLACK * _slack(patches, starts, goals):
        corridor = corridor[:0]
    for patch in cheapest:
        corridor.append(patch)
        for edge in range(patches.first_edge[patch], patches.first_edge[patch + 1]):
            corridor.append(patches.edge_to[edge])
    for patch in explored:
        to_goal[patch] = from_start[patch] = math.inf
    return np.array(corridor), limit


@kernel
def _slack(patches: Patches, starts: Array, goals: Array) -> float:
    """How much dearer than the cheapest a route over hubs may seem, and yet be the best over cells."""
    slack = _ZIGZAG
    for cells in (starts, goals):  # in a tight spot an end's hub is dear to reach, and may be off the way
        least = math.inf
        for i in range(len(cells)):
            least = min(least, patches.to_hub[cells[i, 0], cells[i, 1]])
        slack += 2 * least
    return slack


@kernel
def _a_star(
    patches: Patches,
    tolls: Tolls,
    sources: Array,
    source_costs: Array,
    sinks: Array,
    cost: Array,
    parent: Array,
    remaining: Array,
    limit: float,
) -> tuple[list[int], int, float]:
    """Fill `cost` and `parent` as far as the limit. Returns the patches reached, the best sink's, the limit.

    Given no limit, it sets one a little over the cheapest route. Given one, `remaining` is its heuristic.
    """
    first_pass, box, best_sink = limit == math.inf, bounds(sinks), -1
    slack = _slack(patches, sources, sinks)
    reached: list[int] = [0 for _ in range(0)]
    heap: list[tuple[float, Any]] = [(0.0, 0) for _ in range(0)]

    def estimate(patch: int) -> float:
        if first_pass:
            return cost[patch] + octile_to(box, patches.hubs[patch, 0], patches.hubs[patch, 1])
        return cost[patch] + remaining[patch]

    def offer(patch: int, new_cost: float, previous: int) -> None:
        if new_cost < cost[patch] - 1e-3 and (first_pass or new_cost + remaining[patch] <= limit):
            if cost[patch] == math.inf:
                reached.append(patch)
            cost[patch], parent[patch] = new_cost, previous
            heapq.heappush(heap, (estimate(patch), np.int64(patch)))

    for i in range(len(sources)):
        row, col = sources[i, 0], sources[i, 1]
        offer(patches.patch_of[row, col], source_costs[i] + patches.to_hub[row, col], -1)
    while heap and heap[0][0] <= limit and (first_pass or len(reached) <= _PATCHES_PER_SLACK * slack):
        total, patch = heapq.heappop(heap)
        if total > estimate(patch):
            continue
        for i in range(len(sinks) if first_pass else 0):
            row, col = sinks[i, 0], sinks[i, 1]
            if patches.patch_of[row, col] == patch and cost[patch] + patches.to_hub[row, col] + slack < limit:
                best_sink, limit = patch, cost[patch] + patches.to_hub[row, col] + slack
        for edge in range(patches.first_edge[patch], patches.first_edge[patch + 1]):
            other, toll = patches.edge_to[edge], 1.0
            if len(tolls.of_zone):
                toll = max(
                    tolls.of_zone[tolls.zone_of_patch[patch]], tolls.of_zone[tolls.zone_of_patch[other]]
                )
            offer(other, cost[patch] + patches.edge_cost[edge] * toll, patch)
    return reached, best_sink, limit
