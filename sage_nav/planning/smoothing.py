"""From a staircase of cells to a short, round path. Each change is made only if it is proved safe.

Points and lengths are in cells, as in `clearance`.
"""

from __future__ import annotations

import math

import numpy as np

from sage_nav.geometry import Array
from sage_nav.planning.clearance import Clearance, distance_at, is_safe_step, line_cost, norm, weight_at
from sage_nav.planning.kernel import kernel

_SPACING_M = 0.07
_MAX_SPACING_M = 0.095
_PROBE_M = 0.008  # how far to each side a point feels the cost
_SETTLED_M = 4e-4
_OVERSHOOT = 1.3  # over-relaxation, which spreads a bend along the band in fewer sweeps
_SWEEPS = 12
_LAST_CORNERS = 4  # from which another end is tried


def smooth(field: Clearance, points: Array) -> Array:
    """[M, 2] closely spaced points with the same ends as the safe polyline [N, 2]."""
    corners = points[_drop_corners(field, points, _shortcut(field, points))]
    dense = _subdivide(corners, _SPACING_M / field.resolution_m)
    _relax(field, dense)
    return dense


@kernel
def best_ending(field: Clearance, points: Array, ends: Array, end_costs: Array) -> Array:
    """The safe polyline [N, 2], with its last stretch aimed at the cheapest of ends [G, 2].

    Steps in eight directions misjudge length by up to 8%, and so favour an end along an axis or a diagonal.
    """
    corners = _shortcut(field, points)
    best, leave, end, before = math.inf, 0, 0, 0.0
    bounds = np.empty(len(ends))
    for k in range(max(len(corners) - 1 - _LAST_CORNERS, 0), len(corners) - 1):
        corner = points[corners[k]]
        for i in range(len(ends)):
            bounds[i] = before + norm(ends[i, 0] - corner[0], ends[i, 1] - corner[1]) + end_costs[i]
        for i in range(len(ends)):
            if bounds[i] < best:
                cost = before + line_cost(field, corner, ends[i]) + end_costs[i]
                if cost < best:
                    best, leave, end = cost, corners[k], i
        before += line_cost(field, corner, points[corners[k + 1]])
    if best == math.inf:
        return points
    ending = points[: leave + 2].copy()
    ending[-1, 0], ending[-1, 1] = ends[end, 0], ends[end, 1]
    return ending


@kernel
def _shortcut(field: Clearance, points: Array) -> Array:
    """Indices of the corners that remain once straight lines replace all that they are cheaper than."""
    along = np.zeros(len(points))
    for i in range(1, len(points)):
        along[i] = along[i - 1] + min(line_cost(field, points[i - 1], points[i]), 1e3)
    corners, last = [0], len(points) - 1
    while corners[-1] < last:
        here = corners[-1]
        good, bad = here + 1, last + 1
        while bad - good > 1:  # doubling, then bisection
            probe = min(2 * good - here, last) if bad > last else (good + bad) // 2
            if line_cost(field, points[here], points[probe]) <= along[probe] - along[here] + 1e-3:
                good = probe
            else:
                bad = probe
        corners.append(good)
    return np.array(corners)


@kernel
def _drop_corners(field: Clearance, points: Array, corners: Array) -> Array:
    """Move each corner along the route to where its two lines cost least, or drop it."""
    kept = [0]
    for i in range(1, len(corners) - 1):
        before, corner, after = kept[-1], corners[i], corners[i + 1]
        best = line_cost(field, points[before], points[corner]) + line_cost(
            field, points[corner], points[after]
        )
        if line_cost(field, points[before], points[after]) < best:
            continue
        stride = (corner - before) // 2
        while stride:
            probe = corner - stride
            cost = line_cost(field, points[before], points[probe]) + line_cost(
                field, points[probe], points[after]
            )
            if cost < best:
                best, corner = cost, probe
            stride //= 2
        kept.append(corner)
    kept.append(corners[-1])
    return np.array(kept)


def _subdivide(corners: Array, spacing: float) -> Array:
    """Add points between the corners. Even resampling would cut them, and might touch what they avoid."""
    pieces = np.ceil(np.hypot(*np.diff(corners, axis=0).T) / spacing - 1e-9)
    index = np.concatenate([[0], np.cumsum(pieces)])
    return np.column_stack([np.interp(np.arange(index[-1] + 1), index, axis) for axis in corners.T])


@kernel
def _relax(field: Clearance, points: Array) -> None:
    """An elastic band: tension rounds the corners, and the cost of closeness centres it in doorways."""
    restless = np.ones(len(points), np.bool_)
    distances = np.empty(len(points))
    for i in range(len(points)):
        distances[i] = distance_at(field, points[i, 0], points[i, 1])
    for sweep in range(_SWEEPS):
        for k in range(1, len(points) - 1):
            i = k if sweep % 2 else len(points) - 1 - k
            if restless[i]:
                restless[i] = False
                if _settle(field, points, distances, i) * field.resolution_m > _SETTLED_M:
                    restless[i - 1] = restless[i] = restless[i + 1] = True


@kernel
def _settle(field: Clearance, points: Array, distances: Array, i: int) -> float:
    """Take one Newton step across the path towards a point's cheapest place; how far it moved."""
    v0, u0, v1, u1 = points[i - 1, 0], points[i - 1, 1], points[i + 1, 0], points[i + 1, 1]
    half = norm(v1 - v0, u1 - u0) / 2
    if half < 1e-6:
        return 0.0
    mid_v, mid_u, side_v, side_u = (
        (v0 + v1) / 2,
        (u0 + u1) / 2,
        (u1 - u0) / (2 * half),
        (v0 - v1) / (2 * half),
    )
    offset = (points[i, 0] - mid_v) * side_v + (points[i, 1] - mid_u) * side_u
    probe = _PROBE_M / field.resolution_m

    left = _weight(field, points[i, 0] - probe * side_v, points[i, 1] - probe * side_u)
    here = weight_at(field, distances[i])
    right = _weight(field, points[i, 0] + probe * side_v, points[i, 1] + probe * side_u)
    slope = (right - left) / (2 * probe * here) + 2 * offset / half**2
    bend = max(left - 2 * here + right, 0.0) / (probe**2 * here) + 2 / half**2
    shift = min(max(-_OVERSHOOT * slope / bend, -2 * probe), 2 * probe)
    offset += shift

    v, u = mid_v + offset * side_v, mid_u + offset * side_u
    length, distance = norm(half, offset), distance_at(field, v, u)
    if (
        length * field.resolution_m > _MAX_SPACING_M
        or not is_safe_step(field.radius, distances[i - 1], distance, length)
        or not is_safe_step(field.radius, distance, distances[i + 1], length)
    ):
        return 0.0
    points[i, 0], points[i, 1], distances[i] = v, u, distance
    return abs(shift)


@kernel
def _weight(field: Clearance, v: float, u: float) -> float:
    return weight_at(field, distance_at(field, v, u))
