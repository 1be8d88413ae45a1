"""Tracks the pose from a known start: an iterated Kalman filter over odometry and scan matches."""

from __future__ import annotations

import math

import numpy as np

from sage_nav.geometry import Array, Pose2D, wrap_angle
from sage_nav.localization.scan import Scan
from sage_nav.localization.surface_field import Matches, SurfaceField
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid

ODOMETRY_TIMEOUT_S = 0.5

_START_SIGMA = (0.05, 0.05, 0.05)  # x, y, yaw
_DRIFT_PER_M = np.array([0.04, 0.04, 0.04]) ** 2  # variance that a metre of travel adds
_DRIFT_PER_RAD = np.array([0.005, 0.005, 0.04]) ** 2
_MATCH_EVERY_S = 0.5  # a robot that stands learns little from seeing the same view again
_MATCH_EVERY_M = 0.08
_MATCH_EVERY_RAD = 0.1
_ITERATIONS = 3
_BEAM_SIGMA_M = 0.15  # far above a scanner's noise, as neighbouring beams share the map's errors
_INLIER_M = 0.05
_SURFACE_SIGMA_M = 0.04  # a cell that holds any of a surface is solid, so maps draw things too thick
_MIN_BEAMS = 6.0  # a direction that fewer beams constrain is left to the odometry
_LEVER_M = 2.0  # a typical range, which makes turns comparable with shifts
_STRAY_M = 0.3
_MAX_STRAY_SHARE = 0.5
_MAX_STRAY_S = 1.0
_MAX_SIGMA_M = 0.35


class ScanLocalizer:
    """A PoseSource. It has no pose while odometry is silent, or while the scans contradict the map."""

    def __init__(self, grid: FloorGrid, robot: RobotProfile, initial_pose: Pose2D) -> None:
        self._field = SurfaceField(grid, robot.scanner.height_m)
        self.reset(initial_pose)

    def reset(self, map_from_base: Pose2D) -> None:
        """Say where the robot stands now. There is a pose again from the next odometry on."""
        self._map_from_base = map_from_base
        self._covariance: Array = np.diag(np.square(_START_SIGMA))
        self._odom_from_base: Pose2D | None = None
        self._odometry_s = -math.inf
        self._matched: tuple[Pose2D, float] = (map_from_base, -math.inf)
        self._stray_since_s = math.inf

    def update(self, odom_from_base: Pose2D, scan: Scan | None, now_s: float) -> None:
        """Take one odometry reading and, if there is a new one, the scan from the same moment."""
        if not all(map(math.isfinite, odom_from_base)):
            return
        self._predict(odom_from_base)
        self._odometry_s = now_s
        if scan is not None and len(scan.points) and self._match_is_due(now_s):
            matches = self._correct(scan.points)
            self._note_strays(matches, now_s)
            self._matched = (self._map_from_base, now_s)

    def pose(self, now_s: float) -> Pose2D | None:
        stale = abs(now_s - self._odometry_s) > ODOMETRY_TIMEOUT_S  # a simulator's clock can run backwards
        contradicted = now_s - self._stray_since_s > _MAX_STRAY_S
        vague = max(self._covariance[0, 0], self._covariance[1, 1]) > _MAX_SIGMA_M**2
        return None if stale or contradicted or vague else self._map_from_base

    @property
    def map_from_odom(self) -> Pose2D:
        return self._map_from_base.compose((self._odom_from_base or Pose2D(0.0, 0.0)).inverse())

    def _predict(self, odom_from_base: Pose2D) -> None:
        motion = (self._odom_from_base or odom_from_base).inverse().compose(odom_from_base)
        before, after = self._map_from_base, self._map_from_base.compose(motion)
        swing = np.array([[1.0, 0.0, before.y - after.y], [0.0, 1.0, after.x - before.x], [0.0, 0.0, 1.0]])
        drift = _DRIFT_PER_M * math.hypot(motion.x, motion.y) + _DRIFT_PER_RAD * abs(motion.yaw)
        self._covariance = swing @ self._covariance @ swing.T + np.diag(drift)
        self._map_from_base, self._odom_from_base = after, odom_from_base

    def _match_is_due(self, now_s: float) -> bool:
        (then, then_s), now = self._matched, self._map_from_base
        return (
            abs(now_s - then_s) >= _MATCH_EVERY_S
            or math.dist(now[:2], then[:2]) >= _MATCH_EVERY_M
            or abs(wrap_angle(now.yaw - then.yaw)) >= _MATCH_EVERY_RAD
        )

    def _correct(self, points_base: Array) -> Matches:
        """Gauss-Newton on the returns' distances to the map's surfaces, with the prediction as prior."""
        predicted, prior = np.array(self._map_from_base), np.linalg.inv(self._covariance)
        ranges_m = np.linalg.norm(points_base, axis=1)
        # The less sure the pose, the farther from its surface a good return may lie.
        variance_x, variance_y, variance_yaw = self._covariance.diagonal()
        inlier_m = np.sqrt(_INLIER_M**2 + variance_x + variance_y + variance_yaw * ranges_m**2)
        shift = np.zeros(3)
        for _ in range(_ITERATIONS):
            x, y, yaw = predicted + shift
            arms = Pose2D(0.0, 0.0, yaw).apply(points_base)
            matches = self._field.match(arms + np.array([x, y]), arms / ranges_m[:, None])
            information, gradient = _constrained_part(*_normal_equations(matches, arms, inlier_m))
            shift -= np.linalg.solve(prior + information, prior @ shift + gradient)
        x, y, yaw = (predicted + shift).tolist()
        self._map_from_base = Pose2D(x, y, wrap_angle(yaw))
        self._covariance = np.linalg.inv(prior + information)
        return matches

    def _note_strays(self, matches: Matches, now_s: float) -> None:
        """People put a few returns where the map is empty; a wrong pose puts most of them there."""
        stray = matches.in_open & (matches.gaps_m > _STRAY_M)
        self._stray_since_s = min(self._stray_since_s, now_s) if stray.mean() > _MAX_STRAY_SHARE else math.inf


def _normal_equations(matches: Matches, arms: Array, inlier_m: Array) -> tuple[Array, Array]:
    """Information [3, 3] and gradient [3] in x, y, yaw, with the surfaces' thickness solved out."""
    normal_x, normal_y = matches.normals.T
    swing = normal_y * arms[:, 0] - normal_x * arms[:, 1]
    jacobian = np.column_stack([normal_x, normal_y, swing, matches.normals.any(axis=1)])
    weights = (_BEAM_SIGMA_M * (1 + (matches.gaps_m / inlier_m) ** 2)) ** -2  # Geman-McClure
    weighted = jacobian.T * weights
    information, gradient = weighted @ jacobian, weighted @ matches.gaps_m
    share = information[:3, 3] / (information[3, 3] + _SURFACE_SIGMA_M**-2)
    return information[:3, :3] - np.outer(share, information[3, :3]), gradient[:3] - share * gradient[3]


def _constrained_part(information: Array, gradient: Array) -> tuple[Array, Array]:
    """Drop the directions, such as along a bare corridor, in which only the grid's roughness pulls."""
    units = np.array([1.0, 1.0, _LEVER_M])
    strengths, directions = np.linalg.eigh(information / np.outer(units, units))
    firm = directions[:, strengths * _BEAM_SIGMA_M**2 >= _MIN_BEAMS]
    keep = firm @ firm.T * np.outer(units, 1 / units)
    return keep @ information @ keep.T, keep @ gradient
