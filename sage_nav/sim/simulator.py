"""One robot in one place: commands in, sensor readings out."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Frame, Pose2D
from sage_nav.localization import Scan, beam_angles
from sage_nav.robots import RobotProfile
from sage_nav.scene import SceneMap
from sage_nav.sim.base import Base
from sage_nav.sim.odometry import Odometry
from sage_nav.sim.stages import MapStage, Stage, WorldStage
from sage_nav.worlds import World

RANGE_NOISE_M = 0.01
DEPTH_NOISE_PER_M = 0.002  # times the depth squared, as for a stereo camera


class Simulator:
    """Poses are in the frame of `source`. The same seed and commands give the same run."""

    def __init__(self, source: World | SceneMap, robot: RobotProfile, start: Pose2D, seed: int = 0) -> None:
        self.robot = robot
        self._stage: Stage = (
            MapStage(source, robot) if isinstance(source, SceneMap) else WorldStage(source, robot)
        )
        self._base = Base(self._stage.obstacles.boxes(), robot)
        self._angles_rad = beam_angles(robot.scanner.beams)
        self.reset(start, seed)
        self._stage.ranges(start, self._angles_rad)  # any kernel compiles now, not while the robot moves

    def reset(self, start: Pose2D, seed: int = 0) -> None:
        """Begin a new run in the same place, at time 0. Raises BadStart where the base does not fit."""
        self._base.place(start)
        # A stream for each sensor, so that reading one never changes another.
        wheels_rng, self._scanner_rng, self._camera_rng = np.random.default_rng(seed).spawn(3)
        self._odometry = Odometry(wheels_rng)
        self.time_s = 0.0

    def step(self, speed_mps: float, rate_radps: float, dt_s: float) -> None:
        """Hold a command for `dt_s`. The base keeps to its profile's limits whatever it is told."""
        if not (math.isfinite(speed_mps) and math.isfinite(rate_radps) and 0 < dt_s < math.inf):
            raise BadInput(f"cannot simulate {speed_mps} m/s and {rate_radps} rad/s for {dt_s} s")
        before = self._base.pose
        self._base.drive(speed_mps, rate_radps, dt_s)
        self._odometry.add(before.inverse().compose(self._base.pose))
        self.time_s += dt_s

    @property
    def true_pose(self) -> Pose2D:
        """For scoring. An agent under test must not read it."""
        return self._base.pose

    @property
    def velocity(self) -> tuple[float, float]:
        """Forward speed (m/s) and turn rate (rad/s)."""
        return self._base.velocity

    @property
    def contacts(self) -> int:
        """How many separate times the base has touched something."""
        return self._base.contacts

    @property
    def odometry(self) -> Pose2D:
        """`odom_from_base`, which starts at the origin and drifts."""
        return self._odometry.odom_from_base

    def scan(self) -> Scan:
        ranges_m = self._stage.ranges(self._base.pose, self._angles_rad)
        ranges_m = ranges_m + self._scanner_rng.normal(0.0, RANGE_NOISE_M, len(ranges_m))
        ranges_m[ranges_m > self.robot.scanner.max_range_m] = np.inf
        return Scan(self.time_s, self._angles_rad, ranges_m)

    def rgbd(self) -> Frame:
        frame = self._stage.view(self._base.pose)
        noise = self._camera_rng.standard_normal(frame.depth_m.shape, np.float32)
        return replace(
            frame, depth_m=np.maximum(frame.depth_m * (1 + DEPTH_NOISE_PER_M * frame.depth_m * noise), 0)
        )
