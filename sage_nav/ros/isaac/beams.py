"""The obstacle sensor as rays for PhysX to cast. Isaac Sim's RTX lidars would not see invisible colliders."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import ConvexHull

from sage_nav.geometry import Array, Intrinsics, beam_angles
from sage_nav.robots import CameraMount, LidarMount, RobotProfile

SWEEP_S = 0.1
_DEPTH_COLUMNS = 96
_OFF_THE_BODY_M = 0.005
_GOLDEN_ANGLE_RAD = math.pi * (3 - math.sqrt(5))


class Beams:
    """`origins` and `directions` [N, 3] are in the base frame. Each ray starts where it leaves the body."""

    def __init__(self, robot: RobotProfile, body_corners: Array) -> None:
        self.reach_m = robot.scanner.max_range_m
        if robot.obstacle_source == "cloud":
            self._rays, base_from_sensor = _lidar_rays(robot.lidar), robot.lidar.base_from_sensor
            self.reach_m = robot.lidar.max_range_m
        elif robot.obstacle_source == "depth":
            self._rays, base_from_sensor = _depth_rays(robot.camera), robot.camera.base_from_sensor
        else:
            self._rays, base_from_sensor = _on_sphere(beam_angles(robot.scanner.beams), 0.0), np.eye(4)
            base_from_sensor[2, 3] = robot.scanner.height_m
        self.directions = self._rays.reshape(-1, 3) @ base_from_sensor[:3, :3].T
        self._skipped_m = _way_out_m(body_corners, base_from_sensor[:3, 3], self.directions)
        self.origins = base_from_sensor[:3, 3] + self._skipped_m[:, None] * self.directions

    def ranges_m(self, travelled_m: Array) -> Array:
        """[N] from the sensor, or inf, given how far each ray went. A miss goes the whole reach."""
        ranges_m = travelled_m + self._skipped_m
        return np.where(ranges_m < self.reach_m, ranges_m, np.inf)

    def points(self, travelled_m: Array) -> Array:
        """[M, 3] hits, in the sensor's frame."""
        hit = np.isfinite(ranges_m := self.ranges_m(travelled_m))
        return self._rays[hit] * ranges_m[hit, None]

    def depth_m(self, travelled_m: Array) -> Array:
        """[H, W], with 0 for a miss."""
        depth_m = self.ranges_m(travelled_m).reshape(self._rays.shape[:2]) * self._rays[..., 2]
        return np.nan_to_num(depth_m, posinf=0.0)


def _on_sphere(around_rad: Array, up_rad: Array | float) -> Array:
    x, y = np.cos(up_rad) * np.cos(around_rad), np.cos(up_rad) * np.sin(around_rad)
    return np.column_stack(np.broadcast_arrays(x, y, np.sin(up_rad)))


def _lidar_rays(lidar: LidarMount) -> Array:
    """They are the same in every sweep, so one sweep has all that the robot would gather."""
    count = round(lidar.points * max(lidar.gather_s / SWEEP_S, 1.0))
    up_rad = np.linspace(lidar.lowest_rad, lidar.highest_rad, count)
    return _on_sphere(_GOLDEN_ANGLE_RAD * np.arange(count), up_rad)


def _depth_rays(camera: CameraMount) -> Array:
    """[H, W, 3] over the view of Isaac Sim's camera, whose principal point is in the middle."""
    rows = max(round(_DEPTH_COLUMNS * camera.height / camera.width), 1)
    fov_rad = 2 * math.atan(camera.width / 2 / camera.intrinsics.fx)
    rays = Intrinsics.from_fov(_DEPTH_COLUMNS, rows, fov_rad).rays()
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


def _way_out_m(corners: Array, origin: Array, directions: Array) -> Array:
    """[N] how far each ray goes until it is clear of a convex body; 0 for one that misses it."""
    planes = ConvexHull(corners).equations
    rates = directions @ planes[:, :3].T
    rates[rates == 0] = 1e-12
    crossings_m = (_OFF_THE_BODY_M - planes[:, :3] @ origin - planes[:, 3]) / rates
    entry_m = np.where(rates < 0, crossings_m, 0.0).max(axis=1)
    exit_m = np.where(rates > 0, crossings_m, np.inf).min(axis=1)
    return np.where(exit_m > entry_m, exit_m, 0.0)
