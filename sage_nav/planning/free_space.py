"""Where one robot fits on one grid, and the routes between such places."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from sage_nav.geometry import Array, GridFrame
from sage_nav.planning.clearance import anchors, cell_weights, distance_at, line_cost, measure_clearance
from sage_nav.planning.search import GridSearch
from sage_nav.planning.smoothing import best_ending, smooth
from sage_nav.scene import FREE, OCCUPIED

_LEAD_OUT_M = 0.4  # beyond its radius, how far a robot that stands too close may go to find room
_LEAD_OUT_TRIES = 200


class FreeSpace:
    """`barred` cells [rows, cols] keep the robot off, but still count as floor for what can be seen."""

    def __init__(self, frame: GridFrame, cells: Array, radius_m: float, barred: Array | None = None) -> None:
        self.frame, self.cells, self.radius_m = frame, cells, radius_m
        free = cells == FREE if barred is None else (cells == FREE) & ~barred
        self.field = measure_clearance(free, radius_m, frame.resolution_m)
        self.search = GridSearch(cell_weights(self.field))

    def why_not_free(self, point_xy: Array) -> str | None:
        """What is wrong with a point as a place for the robot's centre, in words; None on a free cell."""
        if not np.isfinite(point_xy).all():
            return "is not a finite position"
        low = np.array([self.frame.origin_x, self.frame.origin_y])
        high = low + np.array([self.frame.cols, self.frame.rows]) * self.frame.resolution_m
        if not (
            ((point_xy >= low) & (point_xy < high)).all()
            and self.frame.contains(self.frame.cell_of(point_xy))
        ):
            return f"is outside the map (x {low[0]:.2f} to {high[0]:.2f}, y {low[1]:.2f} to {high[1]:.2f})"
        state = self.cells[tuple(self.frame.cell_of(point_xy))]
        if state == FREE:
            return None
        return "is inside a wall or another obstacle" if state == OCCUPIED else "is in unseen space"

    def fits(self, point_xy: Array) -> bool:
        """Whether the robot's whole disc is on free cells there."""
        return distance_at(self.field, *self.to_grid(point_xy)) >= self.field.radius

    def is_clear(self, start_xy: Array, end_xy: Array) -> bool:
        """Whether a straight move is safe."""
        return line_cost(self.field, self.to_grid(start_xy), self.to_grid(end_xy)) < math.inf

    def window_around(self, points_xy: Array, margin_m: float, stride: int = 1) -> tuple[slice, slice]:
        """The grid's rows and columns in the box round some points [K, 2], grown by a margin."""
        corners = self.to_grid([points_xy.min(axis=0) - margin_m, points_xy.max(axis=0) + margin_m])
        low, high = np.clip(corners + np.array([[0], [1]]), 0, self.frame.shape).astype(int)
        return slice(low[0], high[0], stride), slice(low[1], high[1], stride)

    def cells_around(self, points_xy: Array, margin_m: float, stride: int = 1) -> Array:
        """[N, 2] the cells of that window."""
        return np.mgrid[self.window_around(points_xy, margin_m, stride)].reshape(2, -1).T.copy()

    def entries(self, point_xy: Array) -> Array:
        """[N, 2] the nearest cell, in each connected part, that a safe straight move from a point reaches."""
        cells = self.cells_around(point_xy[None], self.radius_m + _LEAD_OUT_M + self.frame.resolution_m)
        parts, point = self.search.component_of(cells), self.to_grid(point_xy)
        found = []
        for part in set(parts.tolist()) - {-1}:
            members = cells[parts == part]
            ends = anchors(self.field, members)
            for i in np.argsort(np.hypot(*(ends - point).T))[:_LEAD_OUT_TRIES]:
                if line_cost(self.field, point, ends[i]) < math.inf:
                    found.append(members[i])
                    break
        return np.array(found, np.int64).reshape(-1, 2)

    def path_to_point(self, start_xy: Array, route: Array, end_xy: Array) -> Array:
        """[M, 2] a smooth path from a point along cells [N, 2], and on to an exact end."""
        points = np.vstack([self.to_grid(start_xy), anchors(self.field, route), self.to_grid(end_xy)])
        return np.vstack([self._smoothed(start_xy, points)[:-1], end_xy])

    def path_to_best(self, start_xy: Array, route: Array, goals: Array, costs_m: Array) -> Array:
        """[M, 2] a smooth path from a point along cells [N, 2], to the cheapest of goals [G, 2]."""
        points = np.vstack([self.to_grid(start_xy), anchors(self.field, route)])
        ends, costs = anchors(self.field, goals), costs_m / self.frame.resolution_m
        return self._smoothed(start_xy, best_ending(self.field, points, ends, costs))

    def _smoothed(self, start_xy: Array, points: Array) -> Array:
        return np.vstack([start_xy, self.frame.center_of(smooth(self.field, points)[1:] - 0.5)])

    def place_of(self, cells: Array) -> Array:
        """[N, 2] x, y at which a path visits cells [N, 2]."""
        return self.frame.center_of(anchors(self.field, cells) - 0.5)

    def to_grid(self, points_xy: ArrayLike) -> Array:
        """(row, column) [..., 2] of points [..., 2], with their fractions."""
        offset = np.asarray(points_xy, np.float64) - (self.frame.origin_x, self.frame.origin_y)
        return np.ascontiguousarray(offset[..., ::-1]) / self.frame.resolution_m
