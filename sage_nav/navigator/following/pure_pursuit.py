"""The built-in path follower: regulated pure pursuit that stops for what the scan shows."""

from __future__ import annotations

import math

import numpy as np

from sage_nav.geometry import Array, Pose2D, Scan, arc_lengths, resample, wrap_angle
from sage_nav.navigator.following.progress import PathProgress
from sage_nav.navigator.following.sweep import Sweep
from sage_nav.navigator.protocols import FollowState
from sage_nav.robots import RobotProfile

SCAN_TIMEOUT_S = 0.5
PATIENCE_S = 5.0  # how long it waits for a person to pass, or for a scan

_GOAL_M = 0.02
_NEAR_ENOUGH_M = 0.25
_GOAL_RAD = 0.03
_MIN_LOOKAHEAD_M = 0.12
_LOOKAHEAD_S = 0.3
_TURN_FIRST_RAD = 0.6  # with the path farther round than this, it turns on the spot
_ALIGNED_RAD = 0.1
_TURN_GAIN_PER_S = 3.0
_BEND_SPACING_M = 0.1
_RESERVE = 0.6  # the share of each limit that the speed profile uses; the rest is for corrections
_STOP_GAP_M = 0.15
_SWING_GAP_M = 0.03
_MAX_PERIOD_S = 0.2  # a late call earns no larger a jump in speed


class PurePursuit:
    """A PathFollower. Call `command` at 10 Hz or more, and send the base what it returns."""

    def __init__(self, robot: RobotProfile) -> None:
        self._robot, self._sweep = robot, Sweep(robot)
        self._braking_mps2 = _RESERVE * robot.max_acceleration_mps2
        self._turn_acceleration_radps2 = robot.max_acceleration_mps2 / robot.swing_radius_m  # of the rim
        self.cancel()

    def follow(self, path: Array, now_s: float) -> None:
        self._state = FollowState.FOLLOWING
        self._progress = PathProgress(path)
        self._speed_profile = self._speeds_along(path)
        self._final_yaw = float(path[-1, 2])
        self._turning, self._at_goal = True, False
        self._commanded_s = self._unhindered_s = now_s

    def cancel(self) -> None:
        self._state = FollowState.IDLE
        self._velocity = (0.0, 0.0)

    def poll(self, now_s: float) -> FollowState:
        return self._state

    def command(self, pose: Pose2D | None, scan: Scan | None, now_s: float) -> tuple[float, float]:
        """Speed (m/s) and turn rate (rad/s), given the latest scan. Zero at once without a pose or a scan."""
        if self._state is not FollowState.FOLLOWING or pose is None:
            self._velocity = (0.0, 0.0)
        elif scan is None or abs(now_s - scan.stamp_s) > SCAN_TIMEOUT_S or np.isnan(scan.ranges_m).all():
            self._velocity = (0.0, 0.0)
            self._wait(FollowState.BLIND, now_s)
        else:
            self._progress.advance(pose)
            self._at_goal = self._at_goal or self._progress.left_m <= _GOAL_M
            wanted = (self._face_target if self._at_goal else self._pursue)(pose, scan, now_s)
            self._velocity = self._accelerate_towards(*wanted, now_s - self._commanded_s)
        self._commanded_s = now_s
        return self._velocity

    def _pursue(self, pose: Pose2D, scan: Scan, now_s: float) -> tuple[float, float]:
        base_from_map = pose.inverse()
        lookahead_m = _MIN_LOOKAHEAD_M + _LOOKAHEAD_S * self._velocity[0]
        near = self._progress.ahead(lookahead_m)
        carrot_x, carrot_y = base_from_map.apply(near[-1]).tolist()
        bearing_rad = math.atan2(carrot_y, carrot_x)
        self._turning = abs(bearing_rad) > (_ALIGNED_RAD if self._turning else _TURN_FIRST_RAD)
        if self._turning:
            if abs(free_rad := self._free_turn(bearing_rad, scan)) > _GOAL_RAD:
                self._unhindered_s = now_s
                return 0.0, self._turn_rate_for(free_rad)
            self._turning = abs(bearing_rad) > _TURN_FIRST_RAD  # a curve may yet do the rest
        if self._turning:
            self._wait(FollowState.BLOCKED, now_s)
            return 0.0, 0.0

        horizon_m = self._robot.max_speed_mps**2 / (2 * self._braking_mps2) + 2 * _STOP_GAP_M
        beyond = base_from_map.apply(self._progress.ahead(max(horizon_m, lookahead_m))[len(near) - 1 :])
        room_m = self._sweep.room_along(np.vstack([(0.0, 0.0), beyond]), scan) - _STOP_GAP_M
        if room_m <= 0:
            self._at_goal = self._progress.left_m <= _NEAR_ENOUGH_M  # as near as is safe
            self._wait(FollowState.BLOCKED, now_s)
            return 0.0, 0.0

        self._unhindered_s = now_s
        curvature = 2 * math.sin(bearing_rad) / max(math.hypot(carrot_x, carrot_y), _MIN_LOOKAHEAD_M)
        speed_mps = min(
            self._robot.max_speed_mps,
            float(np.interp(self._progress.done_m, *self._speed_profile)),
            math.sqrt(2 * self._braking_mps2 * min(room_m, self._progress.left_m - _GOAL_M)),
            self._robot.max_turn_rate_radps / max(abs(curvature), 1e-9),
        )
        # Steer for the speed that the base can have by now, so that it keeps to the arc while it speeds up.
        speed_mps, _ = self._accelerate_towards(speed_mps, 0.0, now_s - self._commanded_s)
        return speed_mps, speed_mps * curvature

    def _face_target(self, pose: Pose2D, scan: Scan, now_s: float) -> tuple[float, float]:
        self._unhindered_s = now_s
        error_rad = self._free_turn(wrap_angle(self._final_yaw - pose.yaw), scan)  # as far as is safe
        if abs(error_rad) > _GOAL_RAD:
            return 0.0, self._turn_rate_for(error_rad)
        if self._velocity == (0.0, 0.0):
            self._state = FollowState.SUCCEEDED
        return 0.0, 0.0

    def _free_turn(self, turn_rad: float, scan: Scan) -> float:
        """As much of a turn on the spot as the body has room for."""
        room_rad = self._sweep.room_to_turn(turn_rad, scan) - _SWING_GAP_M / self._robot.swing_radius_m
        return _within(turn_rad, 0.0, max(room_rad, 0.0))

    def _turn_rate_for(self, error_rad: float) -> float:
        stoppable_radps = math.sqrt(2 * _RESERVE * self._turn_acceleration_radps2 * abs(error_rad))
        return math.copysign(min(_TURN_GAIN_PER_S * abs(error_rad), stoppable_radps), error_rad)

    def _wait(self, failure: FollowState, now_s: float) -> None:
        if now_s - self._unhindered_s > PATIENCE_S:
            self._state = failure

    def _accelerate_towards(self, speed_mps: float, rate_radps: float, dt_s: float) -> tuple[float, float]:
        dt_s = min(max(dt_s, 0.0), _MAX_PERIOD_S)
        rate_radps = _within(rate_radps, 0.0, self._robot.max_turn_rate_radps)
        return (
            _within(speed_mps, self._velocity[0], self._robot.max_acceleration_mps2 * dt_s),
            _within(rate_radps, self._velocity[1], self._turn_acceleration_radps2 * dt_s),
        )

    def _speeds_along(self, path: Array) -> tuple[Array, Array]:
        """Distances along the path, and the top speed at each from which every later bend can be taken."""
        points = resample(path, _BEND_SPACING_M)
        along_m, steps = arc_lengths(points), np.diff(points, axis=0)
        curvatures = np.zeros(len(points))
        curvatures[1:-1] = wrap_angle(np.diff(np.arctan2(steps[:, 1], steps[:, 0]))) / _BEND_SPACING_M
        tightening = np.abs(np.diff(curvatures, append=0.0)) / _BEND_SPACING_M
        by_rate_mps = _RESERVE * self._robot.max_turn_rate_radps / np.maximum(np.abs(curvatures), 1e-9)
        by_acceleration_mps = np.sqrt(
            _RESERVE * self._turn_acceleration_radps2 / np.maximum(tightening, 1e-9)
        )
        top_mps = self._robot.max_speed_mps
        in_bend_mps = np.clip(np.minimum(by_rate_mps, by_acceleration_mps), top_mps / 10, top_mps)
        # Under steady braking v^2 + 2 a s stays the same, so the tightest later bend is a running minimum.
        braked = 2 * self._braking_mps2 * along_m
        return along_m, np.sqrt(np.minimum.accumulate((in_bend_mps**2 + braked)[::-1])[::-1] - braked)


def _within(value: float, center: float, tolerance: float) -> float:
    return min(max(value, center - tolerance), center + tolerance)
