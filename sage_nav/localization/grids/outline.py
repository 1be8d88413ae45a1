"""What a grid says that any other grid of the same floor should repeat, whatever its sensor's height."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from sage_nav.geometry import Array, GridFrame
from sage_nav.localization.surface_field import stops_beams
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, UNSEEN, FloorGrid

SPACING_M = 0.05  # between the points of an outline, however fine the grid
_MOST_FREE, _LEAST_OCCUPIED = 25, 65  # percent; the defaults of Nav2's map saver
_SCANNER_HEIGHTS_M = 0.3, 1.2  # a usual one, and the highest
_NEIGHBOURS = 9
_ROUGHNESS_M = 0.03


class Occupancy(NamedTuple):
    frame: GridFrame
    cells: Array  # [rows, cols] as in an OccupancyGrid: -1 is unknown, else the percent chance of an obstacle

    @classmethod
    def of(cls, grid: FloorGrid) -> Occupancy:
        """Of a grid from `read_nav2_map`."""
        kinds = [np.isfinite(grid.obstacle_m), np.isnan(grid.floor_z)]
        return cls(grid.frame, np.select(kinds, [np.int8(OCCUPIED), np.int8(UNSEEN)], np.int8(FREE)))


class Outline:
    """Points on the faces of things, and the space that is surely empty."""

    def __init__(self, frame: GridFrame, faces: Array, claims: Array, empty: Array) -> None:
        """[rows, cols] masks. `claims` are the faces that the other grid cannot have seen as empty."""
        self._frame, self._empty = frame, empty
        self.faces, self.claims = _points(frame, faces, SPACING_M), _points(frame, claims, SPACING_M)
        self.tree = scipy.spatial.KDTree(self.faces)
        self.empty_m2 = float(empty.sum()) * frame.resolution_m**2
        stride = max(round(0.2 / frame.resolution_m), 1)
        self.floor = frame.center_of(np.argwhere(empty[::stride, ::stride]) * stride)

    @classmethod
    def of_ours(cls, grid: FloorGrid) -> Outline:
        """A scanner may pass over or under furniture, but never through a wall."""
        low, high = (stops_beams(grid, height_m) for height_m in _SCANNER_HEIGHTS_M)
        walls = _rim(grid.wall, ~grid.wall)
        return cls(grid.frame, walls | _rim(low, ~low), walls, ~high & ~np.isnan(grid.floor_z))

    @classmethod
    def of_theirs(cls, grid: Occupancy) -> Outline:
        free = (grid.cells >= 0) & (grid.cells <= _MOST_FREE)
        # A map made by SLAM often has a cell of unknown between free and occupied.
        faces = _rim(grid.cells >= _LEAST_OCCUPIED, scipy.ndimage.binary_dilation(free))
        return cls(grid.frame, faces, faces, free)

    @classmethod
    def of_like(cls, grid: FloorGrid, *, claims_furniture: bool) -> Outline:
        """Against a grid that knows heights too. A face then counts even if no floor was seen before it."""
        cells = replace(grid, drop=None, shut=None).cells(load_robot())
        faces = _rim(cells == OCCUPIED, cells != OCCUPIED)
        return cls(grid.frame, faces, faces if claims_furniture else faces & grid.wall, cells == FREE)

    @property
    def is_blank(self) -> bool:
        return len(self.faces) < _NEIGHBOURS or not len(self.floor)

    def is_empty_at(self, points_xy: Array) -> Array:
        cells = self._frame.cell_of(points_xy)
        inside = self._frame.contains(cells)
        return inside & self._empty[tuple((cells * inside[:, None]).T)]

    def distances_m(self, points_xy: Array, reach_m: float) -> Array:
        """[N] to the nearest face; inf past the reach."""
        return self.tree.query(points_xy, distance_upper_bound=reach_m)[0]

    def shapes_at(self, points_xy: Array) -> tuple[Array, Array, Array]:
        """Of the faces around each point: their middle [N, 2], normal [N, 2] and straightness [N], 0 to 1."""
        around = self.faces[self.tree.query(points_xy, _NEIGHBOURS)[1]]
        middles = around.mean(axis=1)
        offsets = around - middles[:, None]
        spreads, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets / _NEIGHBOURS)
        return middles, axes[..., 0], 1 - spreads[:, 0] / (spreads[:, 1] + _ROUGHNESS_M**2)


def _rim(solid: Array, outside: Array) -> Array:
    return solid & scipy.ndimage.binary_dilation(outside)


def _points(frame: GridFrame, mask: Array, spacing_m: float) -> Array:
    """[N, 2] the cells' centres, at most one in each square of that size."""
    cells = np.argwhere(mask)
    squares = np.floor((cells + 0.5) * (frame.resolution_m / spacing_m)).astype(np.int64) @ (2**31, 1)
    return frame.center_of(cells[np.unique(squares, return_index=True)[1]])
