"""Notices a scanner that is covered or has stopped spinning. Many drivers then report "no return"."""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Pose2D, Scan
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid

_REACH_M = 3.0  # of the weakest scanners
_MOST_BEAMS = 72
_WALLED_SHARE = 0.1
_SCANS = 3  # in a row: a driver may lose one


class Blindness:
    def __init__(self, grid: FloorGrid, robot: RobotProfile) -> None:
        self._grid, self._streak = grid, 0
        self._is_planar = robot.obstacle_source == "scan"  # other sensors call floor open only if they see it

    @property
    def is_blind(self) -> bool:
        return self._streak >= _SCANS

    def observe(self, scan: Scan, pose: Pose2D) -> None:
        misses_walls = self._is_planar and not len(scan.points) and self._share(scan, pose) > _WALLED_SHARE
        self._streak = self._streak + 1 if misses_walls else 0

    def _share(self, scan: Scan, pose: Pose2D) -> float:
        """Of the beams that came to nothing, those that a wall of the map should have stopped."""
        angles_rad, frame = scan.angles_rad[np.isposinf(scan.ranges_m)], self._grid.frame
        if not len(angles_rad):
            return 0.0
        angles_rad = angles_rad[:: -(-len(angles_rad) // _MOST_BEAMS)]
        beams = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
        steps_m = np.arange(0, _REACH_M, frame.resolution_m)
        points_xy = pose.apply(beams[:, None] * steps_m[:, None])
        return float(frame.values_at(self._grid.wall, points_xy).any(axis=1).mean())
