"""One floor's grid of floor level and clear height, from which any robot's free cells follow."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, GridFrame
from sage_nav.robots import RobotProfile

FREE, OCCUPIED, UNSEEN = 0, 100, -1  # as in an OccupancyGrid


@dataclass(frozen=True)
class FloorGrid:
    frame: GridFrame
    floor_z: Array  # [rows, cols] float32 level of the ground; NaN where it was not seen
    clear_m: Array  # [rows, cols] float32 height above the ground that was seen to be empty; inf if unbounded
    obstacle_m: Array  # [rows, cols] float32 height above the ground of the lowest surface; inf if none
    wall: Array  # [rows, cols] bool: building structure, which also blocks sight

    @property
    def level_z(self) -> float:
        """The usual level of the ground."""
        seen = self.floor_z[~np.isnan(self.floor_z)]
        return float(np.median(seen)) if seen.size else 0.0

    def cells(self, robot: RobotProfile) -> Array:
        """[rows, cols] int8 FREE, OCCUPIED or UNSEEN for this robot's height, before any inflation."""
        seen = ~np.isnan(self.floor_z)
        highest_near = ndimage.maximum_filter(np.where(seen, self.floor_z, -np.inf), size=3)
        lowest_near = ndimage.minimum_filter(np.where(seen, self.floor_z, np.inf), size=3)
        edge = np.maximum(highest_near - self.floor_z, self.floor_z - lowest_near) > robot.max_step_m
        cells = np.full(self.frame.shape, UNSEEN, np.int8)
        cells[seen & (self.clear_m >= robot.height_m)] = FREE
        cells[edge | self.wall | (self.obstacle_m < max(robot.height_m, robot.min_overhead_m))] = OCCUPIED
        return cells
