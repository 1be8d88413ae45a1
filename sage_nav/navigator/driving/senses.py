"""What the Navigator knows of the moment: the pose, and what the sensors show."""

from __future__ import annotations

import math
from collections import deque

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sage_nav.geometry import Pose2D, Scan, View, wrap_angle
from sage_nav.navigator.driving.blindness import Blindness
from sage_nav.navigator.driving.obstacles import Obstacles
from sage_nav.navigator.guidance.guide import Guide
from sage_nav.navigator.protocols import PoseSource

_HISTORY = 20
_FRESH_S = 0.5


class Senses:
    def __init__(self, guide: Guide, poses: PoseSource) -> None:
        self._poses, self._reach_m = poses, guide.robot.swing_radius_m
        self._history: deque[tuple[float, Pose2D]] = deque(maxlen=_HISTORY)
        self._unplaced: deque[Scan] = deque(maxlen=_HISTORY)
        self._barred: tuple[BaseGeometry, ...] = ()
        self._barred_union: BaseGeometry = shapely.GeometryCollection()
        self.obstacles = Obstacles(guide.scene.ground_floor(), guide.robot)
        self.blindness = Blindness(guide.scene.ground_floor(), guide.robot)
        self.first_pose: Pose2D | None = None
        self.scan: Scan | None = None
        self.view: View | None = None

    def pose(self, now_s: float) -> Pose2D | None:
        """None when it is stale or lost. Scans that were waiting for a pose are placed now."""
        pose = self._poses.pose(now_s)
        if pose is None or not all(map(math.isfinite, pose)):
            self._history.clear()
            return None
        self.first_pose = self.first_pose or pose
        self._history.append((now_s, pose))
        while self._unplaced:
            scan = self._unplaced.popleft()
            if abs(now_s - scan.stamp_s) <= _FRESH_S:
                self.obstacles.observe(scan, then := self._pose_at(scan.stamp_s))
                self.blindness.observe(scan, then)
        return pose

    def observe_scan(self, scan: Scan) -> None:
        self.scan = scan
        self._unplaced.append(scan)

    def keep_outs(self, areas: tuple[BaseGeometry, ...]) -> BaseGeometry:
        """Those that the robot was clear of when they were made, or has left since."""
        here = shapely.Point(self._history[-1][1][:2]) if self._history else None
        barred = tuple(
            area
            for area in areas
            if any(area is known for known in self._barred) or (here and area.distance(here) > self._reach_m)
        )
        if [*map(id, barred)] != [*map(id, self._barred)]:
            self._barred, self._barred_union = barred, shapely.union_all(barred)
        return self._barred_union

    def _pose_at(self, time_s: float) -> Pose2D:
        """A scan that is a tenth of a second old would otherwise smear walls over the floor in a turn."""
        latest = self._history[-1][1]
        times_s = [at_s for at_s, _ in self._history]
        rows = [(x, y, latest.yaw + wrap_angle(yaw - latest.yaw)) for _, (x, y, yaw) in self._history]
        return Pose2D(*(float(np.interp(time_s, times_s, column)) for column in zip(*rows, strict=True)))
