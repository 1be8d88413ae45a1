"""The cheapest eight-connected route over a weighted grid, from any of some cells to any of some others.

A* on the patch graph finds the corridor of patches that lie on a nearly cheapest route, whichever way round
an obstacle it goes. A* on the cells then stays inside it. A query touches no more memory than it searches.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.planning.corridor import Tolls, bounds, find_corridor, octile_to
from sage_nav.planning.kernel import kernel
from sage_nav.planning.patches import BLOCK, HALF_STEP, STEP_COL, STEP_ROW, Patches, build_patches

_OFF_ROUTE_COST = 1.02  # outside the preferred zones; it bounds what a poor preference can cost
_BUCKETS_PER_CELL = 16  # of the queue, for each unit of cost
_CLOSED = 8  # added to a cell's step once its cost is final
_NO_STEP = 16
_REACHED = 32  # added to a cell's step once it has a cost


class _Scratch(NamedTuple):
    """Kept between queries, each of which resets what it touched."""

    patch_costs: Array  # [2, P]
    patch_parent: Array  # [P]
    in_corridor: Array  # [P]
    cost: Array  # [cells]
    step: Array  # [cells] the step that led here


class GridSearch:
    """Routes over weights [rows, cols] of 1 or more, inf where blocked. Cells are (row, column)."""

    def __init__(self, weights: Array) -> None:
        self._patches = build_patches(
            np.pad(weights.astype(np.float32, copy=False), 1, constant_values=np.inf)
        )
        patches, cells = len(self._patches.hubs), self._patches.weights.size
        self._scratch = _Scratch(
            patch_costs=np.full((2, patches), np.inf),
            patch_parent=np.zeros(patches, np.int64),
            in_corridor=np.zeros(patches, bool),
            cost=np.zeros(cells, np.float32),
            step=np.zeros(cells, np.uint8),
        )
        self._lock = threading.Lock()
        self._component = np.append(self._patches.component, -1)
        self._zone_of_patch = np.zeros(patches, np.int32)

    @property
    def weights(self) -> Array:
        return self._patches.weights[1:-1, 1:-1]

    def component_of(self, cells: Array) -> Array:
        """[...] a number that connected cells [..., 2] share; -1 where blocked."""
        return self._component[self._patches.patch_of[cells[..., 0] + 1, cells[..., 1] + 1]]

    def set_zones(self, zones_of: Callable[[Array], Array]) -> None:
        """Sort patches into zones that a query can prefer, by a function of cells [N, 2] to numbers [N]."""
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
        patches, scratch = self._patches, self._scratch
        with self._lock:
            corridor, limit = find_corridor(
                patches,
                Tolls(self._zone_of_patch, tolls),
                starts,
                goals,
                extra,
                scratch.patch_costs,
                scratch.patch_parent,
            )
            return _search_cells(patches, scratch, starts, goals, extra, limit, corridor) - 1


@kernel
def _search_cells(
    patches: Patches,
    scratch: _Scratch,
    starts: Array,
    goals: Array,
    extra: Array,
    limit: float,
    corridor: Array,
) -> Array:
    """A* from the goals back to the nearest start, inside the corridor, with a queue of buckets."""
    cols, box = patches.weights.shape[1], bounds(starts)
    weights, patch_of = patches.weights.reshape(-1), patches.patch_of.reshape(-1)
    cost, came_by, in_corridor = scratch.cost, scratch.step, scratch.in_corridor
    newest = np.full(int((limit + 1) * _BUCKETS_PER_CELL), -1, np.int32)
    entries = np.empty(
        (8 * BLOCK * BLOCK * len(corridor) + len(goals), 3), np.int32
    )  # row, column, the bucket's entry before it
    count = np.zeros(1, np.int64)

    def offer(row: int, col: int, new_cost: float, step: int, earliest: int) -> None:
        cell = row * cols + col
        known = cost[cell] if came_by[cell] else math.inf
        if new_cost < known and not came_by[cell] & _CLOSED and in_corridor[patch_of[cell]]:
            bucket = int((new_cost + octile_to(box, row, col)) * _BUCKETS_PER_CELL)
            bucket, entry = min(max(bucket, earliest), len(newest) - 1), count[0]
            cost[cell], came_by[cell] = new_cost, step | _REACHED
            entries[entry, 0], entries[entry, 1], entries[entry, 2] = row, col, newest[bucket]
            newest[bucket], count[0] = entry, entry + 1

    for patch in corridor:
        in_corridor[patch] = True
    for i in range(len(goals)):
        offer(goals[i, 0], goals[i, 1], extra[i], _NO_STEP, 0)
    bucket = 0
    while True:
        while newest[bucket] < 0:
            bucket += 1
        entry = newest[bucket]
        row, col, newest[bucket] = entries[entry, 0], entries[entry, 1], entries[entry, 2]
        cell = row * cols + col
        if came_by[cell] & _CLOSED:
            continue
        came_by[cell] |= _CLOSED
        if octile_to(box, row, col) == 0 and _is_among(starts, row, col):
            break
        for step in range(8):
            r, c = row + STEP_ROW[step], col + STEP_COL[step]
            offer(r, c, cost[cell] + HALF_STEP[step] * (weights[cell] + weights[r * cols + c]), step, bucket)

    route = _trace(came_by, cols, row, col)
    for entry in range(count[0]):
        came_by[entries[entry, 0] * cols + entries[entry, 1]] = 0
    for patch in corridor:
        in_corridor[patch] = False
    return route


@kernel
def _is_among(cells: Array, row: int, col: int) -> bool:
    found = False
    for i in range(len(cells)):
        found |= cells[i, 0] == row and cells[i, 1] == col
    return found


@kernel
def _trace(came_by: Array, cols: int, row: int, col: int) -> Array:
    cells = [row, col]
    while not came_by[row * cols + col] & _NO_STEP:
        step = came_by[row * cols + col] & 7
        row, col = row - STEP_ROW[step], col - STEP_COL[step]
        cells.append(row)
        cells.append(col)
    return np.array(cells).reshape(-1, 2)
