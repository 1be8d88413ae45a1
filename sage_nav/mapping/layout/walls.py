"""Completes a scan's walls into the lines that part rooms."""

from __future__ import annotations

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from sage_nav.geometry import Array

WIDEST_DOOR_M = 1.05
_WALL_GAP_M = 0.3  # narrower holes in a wall are faults of the scan
_WIDEST_PILLAR_M = 0.6
_STUB_M = 0.7  # a wall's end is straight and stands free for this long
_THICKEST_WALL_M = 0.45
_WIDEST_SPAN_M = 7.0
_LONGEST_RUN_ON_M = 3.0
_IN_LINE_RAD = math.radians(12)


def close_gaps(mask: Array, gap_cells: float) -> Array:
    size = 2 * round(gap_cells / 2) + 1
    return ndimage.grey_closing(np.pad(mask, size), size=size)[size:-size, size:-size]


def line_cells(start: Array, end: Array) -> Array:
    """[N, 2] cells from one cell to another."""
    return np.linspace(start, end, 2 * int(np.abs(end - start).max()) + 2).round().astype(int)


def mended_walls(wall: Array, cell_m: float) -> Array:
    """The walls with their small holes filled, and without free-standing pillars."""
    mended = close_gaps(wall, _WALL_GAP_M / cell_m)
    pieces, _ = ndimage.label(
        ndimage.maximum_filter(mended, round(_WALL_GAP_M / cell_m) | 1), np.ones((3, 3))
    )
    spans_m = [max(pieces[box].shape) * cell_m - _WALL_GAP_M for box in ndimage.find_objects(pieces)]
    walls = mended & (np.array([0.0, *spans_m]) > _WIDEST_PILLAR_M)[pieces]
    # Thicken corner-to-corner steps, so that no diagonal move passes through a slanted wall.
    walls[:-1, 1:] |= walls[:-1, :-1] & walls[1:, 1:] & ~walls[1:, :-1]
    walls[:-1, :-1] |= walls[:-1, 1:] & walls[1:, :-1] & ~walls[1:, 1:]
    return walls


def thresholds(walls: Array, seen: Array, cell_m: float) -> Array:
    """Lines that carry walls on across their openings, and across stretches that were not seen.

    Two ends that point at each other are joined. Any end runs on to the next wall if it crosses no more
    seen space than a door's width.
    """
    ends, directions = _wall_ends(walls, cell_m)
    lines = np.zeros_like(walls)
    for a, b in KDTree(ends).query_pairs(_WIDEST_SPAN_M / cell_m):
        span = ends[b] - ends[a]
        if min(directions[a] @ span, -directions[b] @ span) > math.cos(_IN_LINE_RAD) * math.hypot(*span):
            cells = tuple(line_cells(ends[a], ends[b]).T)
            ragged = round(2 * _WALL_GAP_M / cell_m)  # samples at each end
            if not walls[cells][ragged:-ragged].any():
                lines[cells] = True
    for end, direction in zip(ends, directions, strict=True):
        ray = line_cells(end, end + direction * _LONGEST_RUN_ON_M / cell_m).clip(0, np.array(walls.shape) - 1)
        arrivals = np.flatnonzero(np.diff(walls[tuple(ray.T)].astype(int)) > 0)
        if arrivals.size:
            cells = tuple(ray[: arrivals[0] + 1].T)
            if (seen[cells] & ~walls[cells]).sum() / len(ray) * _LONGEST_RUN_ON_M <= WIDEST_DOOR_M:
                lines[cells] = True
    return lines


def _wall_ends(walls: Array, cell_m: float) -> tuple[Array, Array]:
    """[N, 2] the last cell of each free end, and [N, 2] the unit direction in which it points."""
    cells, reach = np.argwhere(walls), _STUB_M / cell_m
    window = 2 * round(reach) + 1
    mass = ndimage.uniform_filter(walls, window, np.float32, "constant")[walls]
    moments = [
        ndimage.uniform_filter(walls * index, window, np.float32, "constant")[walls]
        for index in np.ogrid[: walls.shape[0], : walls.shape[1]]
    ]
    # At an end, the wall nearby lies all to one side.
    one_sided = np.zeros_like(walls)
    one_sided[walls] = np.linalg.norm(cells - np.column_stack(moments) / mass[:, None], axis=1) > 0.4 * reach
    tips, _ = ndimage.label(one_sided, np.ones((3, 3)))
    tree, ends, directions = KDTree(cells), [], []
    for tip in ndimage.value_indices(tips, ignore_value=0).values():
        middle = np.mean(tip, axis=1)
        stub = cells[tree.query_ball_point(middle, reach)] - middle
        if len(stub) > 2:
            across, along = np.linalg.eigh(np.cov(stub.T))[1].T
            along = -along * np.sign(stub.mean(axis=0) @ along)
            thickness_m = math.sqrt(12) * np.std(stub @ across) * cell_m  # a lump on it counts for little
            if thickness_m <= _THICKEST_WALL_M and np.ptp(stub @ along) > 0.8 * reach:
                ends.append(middle + stub[np.argmax(stub @ along - np.abs(stub @ across) / 2)])
                directions.append(along)
    return np.reshape(ends, (-1, 2)), np.reshape(directions, (-1, 2))
