"""Where the robot's true outline, moved ahead, would meet the returns of a scan."""

from __future__ import annotations

import math

import numpy as np
import shapely

from sage_nav.geometry import Array, Scan, arc_lengths, resample
from sage_nav.robots import RobotProfile

_SIDE_GAP_M = 0.01
_SPACING_M = 0.03
_TURN_IN_M = 0.15  # it takes this far to come round to the route's heading


class Sweep:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._grown = robot, robot.outline.buffer(2 * _SIDE_GAP_M)
        shapely.prepare(self._grown)

    def room_along(self, route_base: Array, scan: Scan) -> float:
        """How far the base can go along a route [K, 2] from its centre before it meets a return."""
        if np.isneginf(scan.ranges_m[np.cos(scan.angles_rad) > 0]).any():
            return 0.0
        stations = resample(route_base, _SPACING_M)
        along_m, steps = arc_lengths(stations), np.diff(stations, axis=0)
        yaws_rad = np.arctan2(steps[:, 1], steps[:, 0]) * np.minimum(along_m[1:] / _TURN_IN_M, 1)
        meets = self._meets(stations[1:], yaws_rad, scan.points)
        return float(along_m[meets.argmax()]) if meets.any() else math.inf

    def room_to_turn(self, turn_rad: float, scan: Scan) -> float:
        """How far the base can turn on the spot, of this much and that way, before it meets a return."""
        if self._robot.footprint is None:
            return math.inf
        steps = math.ceil(abs(turn_rad) * self._robot.swing_radius_m / _SPACING_M)
        yaws_rad = np.linspace(0, turn_rad, steps + 1)
        meets = self._meets(np.zeros((steps, 2)), yaws_rad[1:], scan.points)
        return abs(float(yaws_rad[meets.argmax()])) if meets.any() else math.inf

    def _meets(self, places: Array, yaws_rad: Array, points: Array) -> Array:
        """[K] for poses. What the body is already close to is in its way only if it comes closer still."""
        reach_m = np.linalg.norm(places, axis=1).max(initial=0) + self._robot.swing_radius_m + _SIDE_GAP_M
        near = points[np.linalg.norm(points, axis=1) < reach_m] @ (1, 1j)
        moved = (near - (places @ (1, 1j))[:, None]) * np.exp(-1j * yaws_rad)[:, None]
        return np.asarray((self._gaps_m(moved) < np.minimum(_SIDE_GAP_M, self._gaps_m(near))).any(axis=1))

    def _gaps_m(self, points: Array) -> Array:
        """From the outline to complex points: negative inside it, and exact only close to it."""
        robot = self._robot
        if robot.footprint is None:
            return np.abs(points) - robot.radius_m
        gaps_m = np.full(points.shape, np.inf)
        close = shapely.contains_xy(self._grown, points.real, points.imag)
        x, y = points[close].real, points[close].imag
        signs = np.where(shapely.contains_xy(robot.outline, x, y), -1, 1)
        gaps_m[close] = signs * shapely.distance(robot.outline.exterior, shapely.points(x, y))
        return gaps_m
