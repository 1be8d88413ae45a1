"""Corrects a scanner's grid by the furniture that labels put on it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.language import is_structure, vocabulary
from sage_nav.mapping.layout.outlines import cells_in
from sage_nav.scene import FloorGrid, SceneObject, shape_of

_THINNEST_FURNITURE_M = 0.3  # doors, windows and pictures are part of their wall
_LOWEST_FURNITURE_M = 0.15
_HIGHEST_FOOT_M = 0.5
_BOX_ERROR_M = 0.1
_OPENINGS = ("door", "elevator")
_SAMPLES = 16  # along a line
_DIRECTIONS = np.array([(math.sin(angle), math.cos(angle)) for angle in np.arange(144) * math.tau / 144])


def with_furniture(grid: FloorGrid, objects: Sequence[SceneObject]) -> FloorGrid:
    """A Nav2 map's grid, in which labelled furniture is no wall, and fills its box where a part of it shows.

    A scanner sees the legs of a table, and free floor between them.
    """
    wall, thick_wall = grid.wall.copy(), ndimage.maximum_filter(grid.wall, size=3)
    obstacle_m = grid.obstacle_m.copy()
    for item in filter(_is_furniture, objects):
        shape = shape_of(item)
        cells = cells_in(shape.buffer(_BOX_ERROR_M, join_style="mitre"), grid.frame)
        cells = cells[grid.obstacle_m[tuple(cells.T)] == 0]
        walled = cells[grid.wall[tuple(cells.T)]]
        if len(walled):  # the wall behind a sofa runs on past it
            reach_cells = (math.hypot(*item.size[:2]) + 4 * _BOX_ERROR_M) / grid.frame.resolution_m
            wall[tuple(walled[~_on_long_line(walled, thick_wall, reach_cells)].T)] = False
        if _stands_on_floor(item) and not wall[tuple(cells.T)].all():
            obstacle_m[tuple(cells_in(shape, grid.frame).T)] = 0
    return dataclasses.replace(grid, wall=wall, obstacle_m=obstacle_m)


def _is_furniture(item: SceneObject) -> bool:
    return not item.floor and min(item.size[:2]) >= _THINNEST_FURNITURE_M and not is_structure(item.label)


def _stands_on_floor(item: SceneObject) -> bool:
    """A rug is driven over, a ceiling lamp under, and a doorway through."""
    entry = vocabulary().object_named(item.label)
    is_opening = entry is not None and not {entry.label, *entry.kinds}.isdisjoint(_OPENINGS)
    is_low = item.center[2] - item.size[2] / 2 < _HIGHEST_FOOT_M
    return is_low and item.size[2] >= _LOWEST_FURNITURE_M and not is_opening


def _on_long_line(cells: Array, mask: Array, length_cells: float) -> Array:
    """[N] whether a straight line of this length through each cell of the mask stays within it."""
    runs = np.zeros((len(cells), len(_DIRECTIONS)), int)
    cell, direction = np.indices(runs.shape).reshape(2, -1)
    for step in range(1, _SAMPLES + 1):
        ends = cells[cell] + _DIRECTIONS[direction] * (step * length_cells / _SAMPLES)
        goes_on = ndimage.map_coordinates(mask, ends.T, order=0)
        cell, direction = cell[goes_on], direction[goes_on]
        runs[cell, direction] = step
    ahead, back = np.split(runs, 2, axis=1)
    return np.asarray((ahead + back >= _SAMPLES).any(axis=1))
