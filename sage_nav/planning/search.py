"""The cheapest eight-connected route over a weighted grid, from any of some cells to any of some others.

A* on the patch graph finds the corridor of patches that lie on a nearly cheapest route, whichever way round
an obstacle it goes. A* on the cells then stays inside it. A query touches no more memory than it searches.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import njit

from sage_nav.geometry import Array
from sage_nav.planning.patches import BLOCK, HALF_STEP, STEP_COL, STEP_ROW, Patches, build_patches, octile

_SLACK = 1.5 * BLOCK  # routes from hub to hub zigzag, so one that seems this much dearer may be the best
_SLACK_SHARE = 0.005  # and more so on a long way
_OFF_ROUTE_COST = 1.02  # outside the preferred zones; it bounds what a poor preference can cost
_BUCKETS_PER_CELL = 8  # of the queue, for each unit of cost
_CLOSED = 8  # added to a cell's step once its cost is final
_NO_STEP = 16


class _Scratch(NamedTuple):
    """Kept between queries, each of which resets what it touched. Kernels hold the GIL, so none overlap."""

    to_goal: Array  # [P]
    from_start: Array  # [P]
    in_corridor: Array  # [P]
    cost: Array  # [cells]
    step: Array  # [cells] the step that led here


class GridSearch:
    """Routes over weights [rows, cols] of 1 or more, inf where blocked. Cells are (row, column)."""

    def __init__(self, weights: Array) -> None:
        self._patches = build_patches(np.pad(weights.astype(np.float32), 1, constant_values=np.inf))
        patches, cells = len(self._patches.hubs), self._patches.weights.size
        self._scratch = _Scratch(
            to_goal=np.full(patches, np.inf),
            from_start=np.full(patches, np.inf),
            in_corridor=np.zeros(patches, bool),
            cost=np.full(cells, np.inf, np.float32),
            step=np.zeros(cells, np.uint8),
        )
        self._component = np.append(self._patches.component, -1)
        self._zone_of_patch = np.zeros(patches, np.int32)

    @property
    def weights(self) -> Array:
        return self._patches.weights[1:-1, 1:-1]

    def component_of(self, cells: Array) -> Array:
        """[...] a number that connected cells [..., 2] share; -1 where blocked."""
        return self._component[self._patches.patch_of[cells[..., 0] + 1, cells[..., 1] + 1]]

    def set_zones(self, zones_of: Callable[[Array], Array]) -> None:
        """Sort the patches into zones that a query can prefer, by a function of cells [N, 2] to numbers [N]."""
        self._zone_of_patch = zones_of(self._patches.hubs - 1).astype(np.int32)

    def zone_of(self, cell: Array) -> int:
        """The zone of a cell that is not blocked."""
        return int(self._zone_of_patch[self._patches.patch_of[cell[0] + 1, cell[1] + 1]])

    def route(
        self, starts: Array, goals: Array, goal_costs: Array | None = None, preferred: Array | None = None
    ) -> Array | None:
        """[N, 2] cells from one of starts [S, 2] to one of goals [G, 2]; None if none are connected.

        Ending at a goal adds its entry of `goal_costs` [G]. `preferred` has a bool for each zone.
        """
        start_parts, goal_parts = self.component_of(starts), self.component_of(goals)
        useful = np.isin(goal_parts, start_parts[start_parts >= 0])
        if not useful.any():
            return None
        extra = np.zeros(useful.sum()) if goal_costs is None else goal_costs[useful].astype(np.float64)
        tolls = np.empty(0) if preferred is None else np.where(preferred, 1.0, _OFF_ROUTE_COST)
        starts, goals = starts[np.isin(start_parts, goal_parts[useful])] + 1, goals[useful] + 1
        return _route(self._patches, self._scratch, starts, goals, extra, self._zone_of_patch, tolls) - 1


@njit(cache=True)
def _route(
    patches: Patches, scratch: _Scratch, starts: Array, goals: Array, extra: Array, zones: Array, tolls: Array
) -> Array:
    to_goal, from_start, in_corridor = scratch.to_goal, scratch.from_start, scratch.in_corridor
    explored, limit = _search_patches(patches, zones, tolls, goals, extra, starts, to_goal, to_goal, math.inf)
    no_extra = np.zeros(len(starts))
    promising, _ = _search_patches(patches, zones, tolls, starts, no_extra, goals, from_start, to_goal, limit)
    corridor = _mark_with_neighbours(patches, promising, in_corridor)
    route = _search_cells(patches, scratch, starts, goals, extra, limit, len(corridor) * BLOCK * BLOCK)
    for patch in explored:
        to_goal[patch] = from_start[patch] = math.inf
    for patch in corridor:
        in_corridor[patch] = False
    return route


@njit(cache=True)
def _bounds(cells: Array) -> tuple[int, int, int, int]:
    top, bottom, left, right = cells[0, 0], cells[0, 0], cells[0, 1], cells[0, 1]
    for i in range(len(cells)):
        top, bottom = min(top, cells[i, 0]), max(bottom, cells[i, 0])
        left, right = min(left, cells[i, 1]), max(right, cells[i, 1])
    return top, bottom, left, right


@njit(cache=True)
def _octile_to(box: tuple[int, int, int, int], row: int, col: int) -> float:
    return octile(max(box[0] - row, row - box[1], 0), max(box[2] - col, col - box[3], 0))


@njit(cache=True)
def _search_patches(
    patches: Patches,
    zones: Array,
    tolls: Array,
    sources: Array,
    source_costs: Array,
    sinks: Array,
    cost: Array,
    remaining: Array,
    limit: float,
) -> tuple[list[int], float]:
    """A* that fills `cost` for each patch that may lie on a route under the limit; those patches, the limit.

    With no limit it sets one, a little over the cheapest route. With one, `remaining` is its heuristic.
    """
    first_pass, box = limit == math.inf, _bounds(sinks)
    reached: list[int] = [0 for _ in range(0)]
    heap: list[tuple[float, int]] = [(0.0, 0) for _ in range(0)]

    def estimate(patch: int) -> float:
        if first_pass:
            return cost[patch] + _octile_to(box, patches.hubs[patch, 0], patches.hubs[patch, 1])
        return cost[patch] + remaining[patch]

    def offer(patch: int, new_cost: float) -> None:
        if new_cost < cost[patch] - 1e-3 and (first_pass or new_cost + remaining[patch] <= limit):
            if cost[patch] == math.inf:
                reached.append(patch)
            cost[patch] = new_cost
            heapq.heappush(heap, (estimate(patch), patch))

    for i in range(len(sources)):
        row, col = sources[i, 0], sources[i, 1]
        offer(int(patches.patch_of[row, col]) + 0, source_costs[i] + patches.to_hub[row, col])
    while heap and heap[0][0] <= limit:
        total, patch = heapq.heappop(heap)
        if total > estimate(patch):
            continue
        for i in range(len(sinks) if first_pass else 0):
            if patches.patch_of[sinks[i, 0], sinks[i, 1]] == patch:
                whole = cost[patch] + patches.to_hub[sinks[i, 0], sinks[i, 1]]
                limit = min(limit, whole * (1 + _SLACK_SHARE) + _SLACK)
        for edge in range(patches.first_edge[patch], patches.first_edge[patch + 1]):
            other = patches.edge_to[edge] + 0
            toll = max(tolls[zones[patch]], tolls[zones[other]]) if len(tolls) else 1.0
            offer(other, cost[patch] + patches.edge_cost[edge] * toll)
    return reached, limit


@njit(cache=True)
def _mark_with_neighbours(patches: Patches, core: list[int], marked: Array) -> list[int]:
    members = core.copy()
    for patch in core:
        marked[patch] = True
    for patch in core:
        for edge in range(patches.first_edge[patch], patches.first_edge[patch + 1]):
            if not marked[patches.edge_to[edge]]:
                marked[patches.edge_to[edge]] = True
                members.append(patches.edge_to[edge])
    return members


@njit(cache=True)
def _search_cells(
    patches: Patches, scratch: _Scratch, starts: Array, goals: Array, extra: Array, limit: float, size: int
) -> Array:
    """A* from the goals back to the nearest start, over at most `size` cells, with a queue of buckets."""
    cols, box = patches.weights.shape[1], _bounds(starts)
    weights, patch_of = patches.weights.reshape(-1), patches.patch_of.reshape(-1)
    cost, came_by, in_corridor = scratch.cost, scratch.step, scratch.in_corridor
    newest = np.full(int((2 * limit + 1) * _BUCKETS_PER_CELL), -1, np.int32)
    entries = np.empty((8 * size + len(goals), 3), np.int32)  # row, column, the bucket's entry before it
    count = np.zeros(1, np.int64)

    def offer(row: int, col: int, new_cost: float, step: int, earliest: int) -> None:
        cell = row * cols + col
        if new_cost < cost[cell] and not came_by[cell] & _CLOSED and in_corridor[patch_of[cell]]:
            bucket = int((new_cost + _octile_to(box, row, col)) * _BUCKETS_PER_CELL)
            bucket, entry = min(max(bucket, earliest), len(newest) - 1), count[0]
            cost[cell], came_by[cell] = new_cost, step
            entries[entry, 0], entries[entry, 1], entries[entry, 2] = row, col, newest[bucket]
            newest[bucket], count[0] = entry, entry + 1

    for i in range(len(goals)):
        offer(goals[i, 0], goals[i, 1], extra[i], _NO_STEP, 0)
    bucket = 0
    while True:
        while newest[bucket] < 0:
            bucket += 1
        entry = newest[bucket]
        row, col, newest[bucket] = entries[entry, 0] + 0, entries[entry, 1] + 0, entries[entry, 2]
        cell = row * cols + col
        if came_by[cell] & _CLOSED:
            continue
        came_by[cell] |= _CLOSED
        if _octile_to(box, row, col) == 0 and _is_among(starts, row, col):
            break
        for step in range(8):
            r, c = row + STEP_ROW[step], col + STEP_COL[step]
            offer(r, c, cost[cell] + HALF_STEP[step] * (weights[cell] + weights[r * cols + c]), step, bucket)

    route = _trace(came_by, cols, row, col)
    for entry in range(count[0]):
        cell = entries[entry, 0] * cols + entries[entry, 1]
        cost[cell], came_by[cell] = math.inf, 0
    return route


@njit(cache=True)
def _is_among(cells: Array, row: int, col: int) -> bool:
    found = False
    for i in range(len(cells)):
        found |= cells[i, 0] == row and cells[i, 1] == col
    return found


@njit(cache=True)
def _trace(came_by: Array, cols: int, row: int, col: int) -> Array:
    cells = [row, col]
    while not came_by[row * cols + col] & _NO_STEP:
        step = came_by[row * cols + col] & 7
        row, col = row - STEP_ROW[step], col - STEP_COL[step]
        cells.append(row)
        cells.append(col)
    return np.array(cells).reshape(-1, 2)
