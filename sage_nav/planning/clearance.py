"""Exact distances to blocked cells, taken as squares, and what it costs to pass near them.

Lengths are in cells. A point is (row, column) in cells too, so cell (0, 0) has its centre at (0.5, 0.5).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.planning.kernel import kernel

OPEN_MARGIN_M = 0.25  # with this much room beside the robot, a step costs just its length
TIGHT_MARGIN_M = 0.08  # with less, a follower's error may end in contact
_CLEARANCE_COST = 0.35  # so that a path rounds corners with a little more than the tight margin
_NARROW_COST = 60.0  # so that a squeeze is worth a detour of several metres
_LONGEST_LINK = 1.5 * math.sqrt(2)  # between the anchors of two neighbouring cells


class Clearance(NamedTuple):
    below: Array  # [rows, cols] int16 free cells in a run from this one towards row 0; 0 if it is blocked
    above: Array  # the same, towards the last row
    at_center: Array  # [rows, cols] float32 distance from each cell's centre
    radius: float  # the robot's
    resolution_m: float
    horizon: float  # distances beyond this are not measured


def measure_clearance(free: Array, radius_m: float, resolution_m: float) -> Clearance:
    """The clearance of a grid [rows, cols] of bool. Whatever lies outside it is blocked."""
    horizon = (radius_m + OPEN_MARGIN_M) / resolution_m + _LONGEST_LINK
    below, above, at_center = _scan(np.ascontiguousarray(free), math.ceil(horizon))
    return Clearance(below, above, at_center, radius_m / resolution_m, float(resolution_m), horizon)


@kernel
def _scan(free: Array, reach: int) -> tuple[Array, Array, Array]:
    rows, cols = free.shape
    below, above = np.empty((rows, cols), np.int16), np.empty((rows, cols), np.int16)
    for row in range(rows):
        mirror = rows - 1 - row
        for col in range(cols):
            below[row, col] = free[row, col] * (min(below[row - 1, col], reach) + 1 if row else 1)
            above[mirror, col] = free[mirror, col] * (min(above[mirror + 1, col], reach) + 1 if row else 1)
    at_center = np.empty((rows, cols), np.float32)
    in_column = np.zeros(cols + 2 * reach, np.float32)  # squared, with blocked columns at both ends
    for row in range(rows):
        nearest = at_center[row]
        for col in range(cols):
            gap = max(min(below[row, col], above[row, col]) - 0.5, 0.0)
            in_column[reach + col] = nearest[col] = gap * gap
        for shift in range(1, reach + 1):
            across = np.float32((shift - 0.5) ** 2)
            left, right = in_column[reach - shift :], in_column[reach + shift :]
            for col in range(cols):
                nearest[col] = min(nearest[col], min(left[col], right[col]) + across)
        for col in range(cols):
            nearest[col] = math.sqrt(nearest[col])
    return below, above, at_center


@kernel
def norm(a: float, b: float) -> float:
    return math.sqrt(a * a + b * b)  # several times as fast as hypot


@kernel
def distance_at(field: Clearance, v: float, u: float) -> float:
    """From a point to the nearest blocked square. Exact wherever it affects cost or safety."""
    rows, cols = field.below.shape
    if not (0 <= v < rows and 0 <= u < cols):
        return 0.0
    row, col = int(v), int(u)
    if field.at_center[row, col] >= field.horizon:
        return field.horizon - 0.75
    up, right = v - row, u - col
    nearest = min(max(min(field.below[row, col] - 1 + up, field.above[row, col] - up), 0.0), u, cols - u) ** 2
    for side in (-1, 1):
        other, across = col + side, (right if side < 0 else 1 - right)
        while across * across < nearest and 0 <= other < cols:
            along = max(min(field.below[row, other] - 1 + up, field.above[row, other] - up), 0.0)
            nearest = min(nearest, along * along + across * across)
            other, across = other + side, across + 1
    return math.sqrt(nearest)


@kernel
def weight_at(field: Clearance, distance: float) -> float:
    """The cost of a unit step at this distance from the nearest obstacle; 1 on open floor."""
    margin_m = (distance - field.radius) * field.resolution_m
    near, narrow = max(1 - margin_m / OPEN_MARGIN_M, 0.0), max(1 - margin_m / TIGHT_MARGIN_M, 0.0)
    return 1 + _CLEARANCE_COST * near * near + _NARROW_COST * narrow * narrow


@kernel
def is_safe_step(radius: float, before: float, after: float, length: float) -> bool:
    """Whether a straight step between points with these clearances keeps the robot clear all the way.

    A robot that is already too close may only move so that it comes no closer.
    """
    if before < radius:
        return after >= before - 1e-9 and after > 0
    # Stewart's theorem bounds the distance to any obstacle from a point a fraction t along the step.
    t = min(max(0.5 + (before**2 - after**2) / (2 * length**2 + 1e-12), 0.0), 1.0)
    return (1 - t) * before**2 + t * after**2 - t * (1 - t) * length**2 >= radius**2


@kernel
def line_cost(field: Clearance, start: Array, end: Array) -> float:
    """The weighted length of a straight move; inf if it is not safe."""
    dv, du = end[0] - start[0], end[1] - start[1]
    length = norm(dv, du)
    cost, done, before = 0.0, 0.0, distance_at(field, start[0], start[1])
    while done < length:
        step = min(0.25 if before < field.radius + 1 else 1.0, length - done)
        done += step
        after = distance_at(field, start[0] + dv * done / length, start[1] + du * done / length)
        if not is_safe_step(field.radius, before, after, step):
            return math.inf
        cost += step * (weight_at(field, before) + weight_at(field, after)) / 2
        before = after
    return cost


@kernel
def _needed(radius: float) -> float:
    """The clearance at two neighbouring anchors that makes the line between them safe."""
    return norm(radius, _LONGEST_LINK / 2)


@kernel
def _anchor(field: Clearance, row: int, col: int) -> tuple[float, float, float]:
    """Clearance and place of the point at which a path visits a cell.

    That is its centre, unless only its edge has room: the middle of a doorway may lie between two cells.
    """
    best, v, u = float(field.at_center[row, col]), row + 0.5, col + 0.5
    if best < _needed(field.radius):
        for corner in range(1, 4):
            edge_v, edge_u = row + 0.5 + 0.5 * (corner // 2), col + 0.5 + 0.5 * (corner % 2)
            distance = distance_at(field, edge_v, edge_u)
            if distance > best:
                best, v, u = distance, edge_v, edge_u
    return best, v, u


@kernel
def anchors(field: Clearance, cells: Array) -> Array:
    """[N, 2] the points at which a path visits cells [N, 2]."""
    points = np.empty((len(cells), 2))
    for i in range(len(cells)):
        _, points[i, 0], points[i, 1] = _anchor(field, cells[i, 0], cells[i, 1])
    return points


@kernel
def cell_weights(field: Clearance) -> Array:
    """[rows, cols] float32 cost of a unit step in each cell; inf where the robot does not fit."""
    rows, cols = field.at_center.shape
    weights = np.ones((rows, cols), np.float32)
    needed = _needed(field.radius)
    open_floor = max(field.radius + OPEN_MARGIN_M / field.resolution_m, needed)
    for row in range(rows):
        for col in range(cols):
            distance = float(field.at_center[row, col])
            if distance > open_floor:
                continue
            if needed - 0.75 < distance < needed:
                distance = _anchor(field, row, col)[0]
            weights[row, col] = weight_at(field, distance) if distance >= needed else math.inf
    return weights
