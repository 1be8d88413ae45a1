"""A small graph that has exactly the connectivity of a large grid, and nearly its distances.

The grid is cut into square blocks, and each connected piece of a block is a patch. An edge joins the hubs of
two patches that touch, and costs what the cheapest real route between those hubs costs.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.planning.kernel import kernel

BLOCK = 8  # cells along a block's side
STEP_ROW = (0, 0, 1, -1, 1, 1, -1, -1)
STEP_COL = (1, -1, 0, 0, 1, -1, 1, -1)
HALF_STEP = (0.5,) * 4 + (math.sqrt(0.5),) * 4  # a step costs its length times the mean of its cells' weights


class Patches(NamedTuple):
    weights: Array  # [rows, cols] float32, 1 or more; inf where blocked, and all round the border
    patch_of: Array  # [rows, cols] int32; -1 where blocked
    to_hub: Array  # [rows, cols] float32 cost from each cell to the hub of its patch
    hubs: Array  # [P, 2] the cheap, central cell that stands for each patch
    first_edge: Array  # [P + 1] where each patch's edges start
    edge_to: Array  # [E]
    edge_cost: Array  # [E]
    component: Array  # [P] equal for patches that are connected


def build_patches(weights: Array) -> Patches:
    """The patches of a grid [rows, cols] of weights whose border is blocked."""
    patch_of, to_hub, hubs = _split_blocks(weights)
    first_edge, edge_to, edge_cost = _join_patches(weights, patch_of, to_hub, hubs)
    component = _label_components(first_edge, edge_to)
    return Patches(weights, patch_of, to_hub, hubs, first_edge, edge_to, edge_cost, component)


@kernel
def octile(rows: float, cols: float) -> float:
    """The length of the shortest eight-connected route over this many rows and columns."""
    return max(abs(rows), abs(cols)) + (math.sqrt(2) - 1) * min(abs(rows), abs(cols))


@kernel
def _split_blocks(weights: Array) -> tuple[Array, Array, Array]:
    rows, cols = weights.shape
    patch_of = np.full((rows, cols), -1, np.int32)
    to_hub = np.full((rows, cols), np.inf, np.float32)
    hubs: list[tuple[int, int]] = [(0, 0) for _ in range(0)]
    queue = np.empty((BLOCK * BLOCK + 1, 2), np.int64)
    for top in range(0, rows, BLOCK):
        for left in range(0, cols, BLOCK):
            block = top, min(top + BLOCK, rows), left, min(left + BLOCK, cols)
            if _is_open(weights, block):  # and so not on the border, where a block may be cut short
                hubs.append((top + BLOCK // 2, left + BLOCK // 2))
                for r, c in np.ndindex(BLOCK, BLOCK):
                    patch_of[top + r, left + c] = len(hubs) - 1
                    to_hub[top + r, left + c] = octile(r - BLOCK // 2, c - BLOCK // 2)
                continue
            while True:
                row, col = _pick_hub(weights, patch_of, block)
                if row < 0:
                    break
                hubs.append((row, col))
                _flood(weights, patch_of, to_hub, block, row, col, len(hubs) - 1, queue)
    hub_cells = np.empty((len(hubs), 2), np.int64)
    for patch in range(len(hubs)):
        hub_cells[patch, 0], hub_cells[patch, 1] = hubs[patch]
    return patch_of, to_hub, hub_cells


@kernel
def _is_open(weights: Array, block: tuple[int, int, int, int]) -> bool:
    top, bottom, left, right = block
    is_open = True
    for row in range(top, bottom):
        for col in range(left, right):
            is_open &= weights[row, col] == 1
    return is_open


@kernel
def _pick_hub(weights: Array, patch_of: Array, block: tuple[int, int, int, int]) -> tuple[int, int]:
    """The best cell of a block that is in no patch yet, or -1, -1."""
    top, bottom, left, right = block
    best, best_row, best_col = math.inf, -1, -1
    for row in range(top, bottom):
        for col in range(left, right):
            if patch_of[row, col] >= 0:
                continue
            score = weights[row, col] * BLOCK + octile(row - top - BLOCK // 2, col - left - BLOCK // 2)
            if score < best:
                best, best_row, best_col = score, row, col
    return best_row, best_col


@kernel
def _flood(
    weights: Array,
    patch_of: Array,
    to_hub: Array,
    block: tuple[int, int, int, int],
    row: int,
    col: int,
    patch: int,
    queue: Array,
) -> None:
    """Grow a patch from its hub. A cell is in no patch while it waits in the queue, so it is there once."""
    top, bottom, left, right = block
    to_hub[row, col], queue[0, 0], queue[0, 1] = 0.0, row, col
    head, tail = 0, 1
    while head != tail:
        row, col = queue[head, 0], queue[head, 1]
        head = (head + 1) % (BLOCK * BLOCK + 1)
        patch_of[row, col] = patch
        for step in range(8):
            r, c = row + STEP_ROW[step], col + STEP_COL[step]
            if top <= r < bottom and left <= c < right:
                cost = np.float32(to_hub[row, col] + HALF_STEP[step] * (weights[row, col] + weights[r, c]))
                if cost < to_hub[r, c]:
                    if patch_of[r, c] >= 0 or to_hub[r, c] == np.inf:
                        patch_of[r, c], queue[tail, 0], queue[tail, 1] = -1, r, c
                        tail = (tail + 1) % (BLOCK * BLOCK + 1)
                    to_hub[r, c] = cost


@kernel
def _join_patches(weights: Array, patch_of: Array, to_hub: Array, hubs: Array) -> tuple[Array, Array, Array]:
    rows, cols = weights.shape
    first_edge = np.zeros(len(hubs) + 1, np.int64)
    edge_to: list[int] = [0 for _ in range(0)]
    edge_cost: list[float] = [0.0 for _ in range(0)]
    latest_edge_to = np.full(len(hubs), -1, np.int64)
    for patch in range(len(hubs)):
        top, left = hubs[patch, 0] // BLOCK * BLOCK, hubs[patch, 1] // BLOCK * BLOCK
        for row in range(top, min(top + BLOCK, rows)):
            rim_stride = BLOCK - 1 if top < row < top + BLOCK - 1 else 1
            for col in range(left, min(left + BLOCK, cols), rim_stride):
                if patch_of[row, col] != patch:
                    continue
                for step in range(8):
                    r, c = row + STEP_ROW[step], col + STEP_COL[step]
                    other = patch_of[r, c]
                    if other < 0 or other == patch:
                        continue
                    crossing = HALF_STEP[step] * (weights[row, col] + weights[r, c])
                    cost, edge = to_hub[row, col] + crossing + to_hub[r, c], latest_edge_to[other]
                    if edge >= first_edge[patch]:
                        edge_cost[edge] = min(edge_cost[edge], cost)
                    else:
                        latest_edge_to[other] = len(edge_to)
                        edge_to.append(other)
                        edge_cost.append(cost)
        first_edge[patch + 1] = len(edge_to)
    return first_edge, np.array(edge_to, np.int32), np.array(edge_cost, np.float32)


@kernel
def _label_components(first_edge: Array, edge_to: Array) -> Array:
    # SciPy's csgraph does this too, but takes longer to import than all of the set-up takes to run.
    component = np.full(len(first_edge) - 1, -1, np.int32)
    for seed in range(len(component)):
        if component[seed] >= 0:
            continue
        component[seed], stack = seed, [seed]
        while stack:
            patch = stack.pop()
            for edge in range(first_edge[patch], first_edge[patch + 1]):
                if component[edge_to[edge]] < 0:
                    component[edge_to[edge]] = seed
                    stack.append(edge_to[edge])
    return component
