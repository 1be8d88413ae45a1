"""Where a 2D array lies in the map frame."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sage_nav.geometry.poses import Array


class GridFrame(NamedTuple):
    """Columns run along +x and rows along +y, as in an OccupancyGrid. The origin is cell (0, 0)'s corner."""

    origin_x: float
    origin_y: float
    resolution_m: float
    rows: int
    cols: int

    @classmethod
    def covering(cls, points_xy: Array, resolution_m: float, margin_m: float = 0.0) -> GridFrame:
        """The smallest grid around the points whose cell edges lie on multiples of the resolution."""
        low = [math.floor((v - margin_m) / resolution_m) for v in points_xy.min(axis=0).tolist()]
        high = [math.floor((v + margin_m) / resolution_m) + 1 for v in points_xy.max(axis=0).tolist()]
        return cls(
            low[0] * resolution_m, low[1] * resolution_m, resolution_m, high[1] - low[1], high[0] - low[0]
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    def cell_of(self, points_xy: ArrayLike) -> Array:
        """(row, column) [..., 2] of points [..., 2]; they may lie outside the grid."""
        points = np.asarray(points_xy, np.float64)
        cells = np.empty(points.shape)
        # Axis by axis, as NumPy is slow to broadcast over a last axis of two.
        np.subtract(points[..., 1], self.origin_y, out=cells[..., 0])
        np.subtract(points[..., 0], self.origin_x, out=cells[..., 1])
        cells /= self.resolution_m
        return np.floor(cells, out=cells).astype(np.int64)

    def center_of(self, cells: ArrayLike) -> Array:
        """(x, y) [..., 2] of cells [..., 2] given as (row, column)."""
        return (np.asarray(cells)[..., ::-1] + 0.5) * self.resolution_m + (self.origin_x, self.origin_y)

    def contains(self, cells: Array) -> Array:
        """[...] whether cells [..., 2] lie inside the grid."""
        rows, cols = cells[..., 0], cells[..., 1]
        return np.asarray((rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols))

    def values_at(self, layer: Array, points_xy: Array) -> Array:
        """[...] a layer's values under points [..., 2]; 0 outside the grid."""
        cells = self.cell_of(points_xy)
        rows, cols = (cells[..., axis].clip(0, self.shape[axis] - 1) for axis in (0, 1))
        return layer[rows, cols] * ((rows == cells[..., 0]) & (cols == cells[..., 1]))


def runs_of(mask: Array) -> Array:
    """[N, 3] for each run of set cells: its row, its first column, and the column after its last."""
    edges = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False))
    return np.column_stack([edges[::2], edges[1::2, 1]])
