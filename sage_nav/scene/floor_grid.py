"""One floor's grid of floor level and clear height, from which any robot's free cells follow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.robots import RobotProfile

FREE, OCCUPIED, UNSEEN = 0, 100, -1  # as in an OccupancyGrid
_STRIDE_M = 0.3  # a robot takes a slope that rises by no more than its step over this run
_STAIRS_SLOPE = 0.5


def steepest_slope(robot: RobotProfile) -> float:
    """Rise over run."""
    return max(robot.max_step_m / _STRIDE_M, _STAIRS_SLOPE * robot.climbs_stairs)


@dataclass(frozen=True)
class FloorGrid:
    frame: GridFrame
    floor_z: Array  # [rows, cols] float32 level of the ground; NaN where it was not seen
    clear_m: Array  # [rows, cols] float32 height above the ground that was seen to be empty; inf if unbounded
    obstacle_m: Array  # [rows, cols] float32 height of the lowest surface above; inf if none
    wall: Array  # [rows, cols] bool: building structure, which also blocks sight
    drop: Array | None = None  # [rows, cols] bool: the ground falls away. No scanner sees this obstacle
    shut: Array | None = None  # [rows, cols] bool: under closed doors. Apart, so that a door can open again

    @cached_property
    def level_z(self) -> float:
        """The usual level of the ground."""
        seen = self.floor_z[~np.isnan(self.floor_z)]
        return float(np.median(seen)) if seen.size else 0.0

    @property
    def has_heights(self) -> bool:
        """False for one from a floor plan, whose free cells are free at any height."""
        return not np.isinf(self.clear_m).any()

    def cells(self, robot: RobotProfile) -> Array:
        """[rows, cols] int8 FREE, OCCUPIED or UNSEEN for this robot's height, before any inflation."""
        cells = np.full(self.frame.shape, UNSEEN, np.int8)
        cells[~np.isnan(self.floor_z) & (self.clear_m >= robot.height_m)] = FREE
        cells[self.wall | (self.obstacle_m < max(robot.height_m, robot.min_overhead_m))] = OCCUPIED
        if np.fmax.reduce(self.floor_z, None) - np.fmin.reduce(self.floor_z, None) > robot.max_step_m:
            cells[(self._steps_m() > robot.max_step_m) | (self._slopes() > steepest_slope(robot))] = OCCUPIED
        for barred in (self.drop, self.shut):
            if barred is not None:
                cells[barred] = OCCUPIED
        return cells

    def most_open_spot(self, robot: RobotProfile) -> Pose2D:
        clearance = scipy.ndimage.distance_transform_edt(np.pad(self.cells(robot) == FREE, 1))[1:-1, 1:-1]
        return Pose2D(*self.frame.center_of(np.unravel_index(clearance.argmax(), clearance.shape)).tolist())

    def _steps_m(self) -> Array:
        seen = ~np.isnan(self.floor_z)
        highest_near = scipy.ndimage.maximum_filter(np.where(seen, self.floor_z, -np.inf), size=3)
        lowest_near = scipy.ndimage.minimum_filter(np.where(seen, self.floor_z, np.inf), size=3)
        return np.maximum(highest_near - self.floor_z, self.floor_z - lowest_near)

    def _slopes(self) -> Array:
        """Of ground that rises both before and after a cell. A sill or a rug's edge rises only once."""
        run = max(round(_STRIDE_M / self.frame.resolution_m), 1)
        squares = np.zeros(self.frame.shape, np.float32)
        for z, total in ((self.floor_z, squares), (self.floor_z.T, squares.T)):
            before, after = z[run:-run] - z[: -2 * run], z[2 * run :] - z[run:-run]
            total[run:-run] += np.where(before * after > 0, np.minimum(before**2, after**2), 0)
        return np.sqrt(squares) / (run * self.frame.resolution_m)
