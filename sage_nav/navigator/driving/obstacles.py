"""What the sensors have shown on floor that the map has as free."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, Pose2D, Scan
from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, FloorGrid

MAX_AGE_S = 300.0
_RANGE_M = 3.0  # farther off, a small error of heading puts a wall on open floor
_KNOWN_M = 0.1  # a return this close to a mapped obstacle is taken to be that obstacle
_SETTLE_S = 0.5  # what is seen for less may be a person who walks past
_BEYOND_M = 0.15  # a beam that ends this far behind a mark has passed through it
_BEAM_GAP_RAD = 0.1
_TOUCH_M = 0.06
_MARK = np.dtype([("cell", np.int64), ("first_s", float), ("last_s", float), ("is_felt", bool)])


class Obstacles:
    """A cell stays marked until a beam passes through it, or until it has not been seen for MAX_AGE_S."""

    def __init__(self, grid: FloorGrid, robot: RobotProfile) -> None:
        self._frame, self._robot = grid.frame, robot
        self._free = grid.cells(robot) == FREE
        reach = max(round(_KNOWN_M / grid.frame.resolution_m), 1)
        self._open = ndimage.minimum_filter(self._free, 2 * reach + 1)
        self._marks = np.empty(0, _MARK)

    def observe(self, scan: Scan, pose: Pose2D) -> None:
        marks = self._marks[np.abs(scan.stamp_s - self._marks["last_s"]) <= MAX_AGE_S]
        if len(marks):
            marks = marks[marks["is_felt"] | ~_seen_through(pose.inverse().apply(self._xy(marks)), scan)]
        self._marks = marks
        near = scan.points[np.linalg.norm(scan.points, axis=1) <= _RANGE_M]
        self._mark(pose.apply(near), self._open, scan.stamp_s, scan.stamp_s)

    def blame(self, scan: Scan | None, pose: Pose2D, ahead_xy: Array, now_s: float) -> None:
        """The robot is held up on its way along `ahead_xy` [K, 2]. Mark what does that, seen or not."""
        returns = np.empty((0, 2)) if scan is None else pose.apply(scan.points)
        reach_m = self._robot.swing_radius_m + _TOUCH_M
        culprits = returns[_gaps_m(returns, ahead_xy, reach_m) < reach_m]
        self._mark(culprits, self._free, now_s - _SETTLE_S, now_s)
        if not self.blocks(ahead_xy, now_s):
            toward = ahead_xy[-1] - pose[:2]
            bearings_rad = np.arctan2(toward[1], toward[0]) + np.linspace(-0.6, 0.6, 13)
            rim = (self._robot.radius_m + _TOUCH_M) * np.column_stack(
                [np.cos(bearings_rad), np.sin(bearings_rad)]
            )
            self._mark(rim + pose[:2], self._free, now_s - _SETTLE_S, now_s, is_felt=True)

    def points(self, now_s: float) -> Array:
        """[N, 2] the marks that have lasted."""
        marks = self._marks
        has_lasted = marks["last_s"] - marks["first_s"] >= _SETTLE_S - 1e-6
        return self._xy(marks[has_lasted & (np.abs(now_s - marks["last_s"]) <= MAX_AGE_S)])

    def blocks(self, route_xy: Array, now_s: float) -> bool:
        """Whether a route [K, 2] leads the body onto a mark, or closer to one that it already touches."""
        if not len(self._marks):
            return False
        points, radius_m = self.points(now_s), self._robot.radius_m
        now_m = np.linalg.norm(points - route_xy[0], axis=1)
        return bool((_gaps_m(points, route_xy, radius_m) < np.minimum(radius_m, now_m - 0.01)).any())

    def forget_before(self, time_s: float) -> bool:
        """Whether there was anything to forget."""
        before, self._marks = len(self._marks), self._marks[self._marks["last_s"] >= time_s]
        return len(self._marks) < before

    def _mark(
        self, points_xy: Array, where: Array, first_s: float, last_s: float, is_felt: bool = False
    ) -> None:
        cells = self._frame.cell_of(points_xy)
        rows, cols = cells[self._frame.contains(cells)].T
        if not (is_on := where[rows, cols]).any():  # as in most scans
            return
        hit = np.unique((rows * self._frame.cols + cols)[is_on])
        again = np.isin(self._marks["cell"], hit)
        self._marks["last_s"][again] = last_s
        self._marks["first_s"][again] = np.minimum(self._marks["first_s"][again], first_s)
        fresh = np.setdiff1d(hit, self._marks["cell"])
        added = np.array([(cell, first_s, last_s, is_felt) for cell in fresh.tolist()], _MARK)
        self._marks = np.concatenate([self._marks, added])

    def _xy(self, marks: Array) -> Array:
        return self._frame.center_of(np.column_stack(np.divmod(marks["cell"], self._frame.cols)))


def _gaps_m(points_xy: Array, route_xy: Array, reach_m: float) -> Array:
    """[N] from points [N, 2] to a short route [K, 2]; inf for those that are clearly beyond the reach."""
    low, high = route_xy.min(axis=0) - reach_m, route_xy.max(axis=0) + reach_m
    near, gaps_m = ((points_xy >= low) & (points_xy <= high)).all(axis=1), np.full(len(points_xy), np.inf)
    gaps_m[near] = np.linalg.norm(points_xy[near, None] - route_xy, axis=2).min(axis=1)
    return gaps_m


def _seen_through(points_base: Array, scan: Scan) -> Array:
    """[N] whether the beams on both sides of each point [N, 2] go on past it."""
    if not len(scan.angles_rad):
        return np.zeros(len(points_base), bool)
    order = np.argsort(scan.angles_rad)
    angles_rad, ranges_m = scan.angles_rad[order], scan.ranges_m[order]
    bearings_rad, distances_m = np.arctan2(*points_base.T[::-1]), np.linalg.norm(points_base, axis=1)
    after = np.searchsorted(angles_rad, bearings_rad)
    sides = np.stack([after - 1, after]) % len(order)
    is_beside = np.cos(angles_rad[sides] - bearings_rad) > np.cos(_BEAM_GAP_RAD)
    # A sensor also reports no return for what is out of its range, which proves nothing of far marks.
    passes = np.minimum(ranges_m[sides], 2 * _RANGE_M) > distances_m + _BEYOND_M
    return np.asarray((is_beside & passes).all(axis=0))
