"""Joins a running Isaac Sim, or starts one and gives its robot the topics of the built-in simulator."""

from __future__ import annotations

import math
import os

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry as State
from pydantic import Field
from sensor_msgs.msg import LaserScan

from sage_nav.errors import BadInput, SageNavError
from sage_nav.geometry import Pose2D, Scan, beam_angles
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.isaac import process
from sage_nav.ros.isaac.beams import Beams
from sage_nav.ros.node import DISCOVERY_S, SageNode, run_node
from sage_nav.ros.simulated_base import SimulatedBase, SimulationParameters, refuse_a_real_base
from sage_nav.ros.simulated_sensors import CAMERA_FRAME, SimulatedSensors
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import load_map
from sage_nav.sim import Simulator
from sage_nav.sim.odometry import DRIFT, Odometry

_WATCH_S = 0.2


class IsaacParameters(SimulationParameters):
    isaac: str = ""  # its folder, or a Python that has it; empty means that it must be running
    headless: bool = False  # it is anyway, where there is no display
    join_timeout_s: float = Field(30.0, gt=0)


class IsaacNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_isaac")
        parameters = self.read_parameters(IsaacParameters)
        transforms, robot = Transforms(self), load_robot(parameters.robot).simulated()
        python = process.find_python(parameters.isaac) if parameters.isaac else None
        self._isaac: process.IsaacProcess | None = None
        self.spin_for(DISCOVERY_S)
        if python is None or self.count_publishers("/clock"):
            self._join(parameters.robot, parameters.join_timeout_s)
            return

        base, scene = SimulatedBase(self, robot, transforms), load_map(parameters.map)
        start = parameters.start_pose(scene, robot)
        Simulator(scene, robot, start)  # refuses a start inside a wall, out of which PhysX would fling it
        self._isaac = process.IsaacProcess(scene, robot, start)
        _Robot(self, robot, base, self._isaac.beams, parameters.seed)
        headless = parameters.headless or not os.environ.get("DISPLAY")
        self._isaac.start(python, self.get_namespace(), CAMERA_FRAME, headless)
        self.get_logger().info(f"Starting Isaac Sim, with a {robot.name} at {start.x:.2f},{start.y:.2f}.")
        self.create_wall_timer(_WATCH_S, self._watch)

    def halt(self) -> None:
        if self._isaac is not None:
            self._isaac.end()
            self._isaac = None

    def _join(self, robot_name: str, timeout_s: float) -> None:
        self.get_logger().info("Looking for a running Isaac Sim.")
        self.spin_until(lambda: not self._why_not_joined(robot_name), timeout_s)
        if fault := self._why_not_joined(robot_name):
            raise BadInput(fault)
        self.get_logger().info("Joined the simulator that is running.")
        self.create_wall_timer(_WATCH_S, lambda: refuse_a_real_base(self, robot_name))

    def _why_not_joined(self, robot_name: str) -> str | None:
        refuse_a_real_base(self, robot_name)
        if not self.count_publishers("/clock"):
            return (
                "no Isaac Sim is playing here (nothing publishes /clock): start it and press Play, "
                "or say where it is installed with isaac:=FOLDER or SAGE_NAV_ISAAC"
            )
        if not self.count_subscribers(topics.SIM_COMMAND):
            topic = self.resolve_topic_name(topics.SIM_COMMAND)
            return f"the running simulator's robot must take its Twists from {topic}"
        return None

    def _watch(self) -> None:
        if self._isaac is not None and (status := self._isaac.exit_status()) is not None:
            if status == 0:  # its window was closed
                raise SystemExit
            raise SageNavError(
                f"Isaac Sim ended with status {status}, as it says above; this needs version 6"
            )


class _Robot:
    """From Isaac Sim's true state and ranges, a robot's topics; from its commands, Isaac Sim's velocity."""

    def __init__(
        self, node: SageNode, robot: RobotProfile, base: SimulatedBase, beams: Beams, seed: int
    ) -> None:
        self._robot, self._base, self._beams = robot, base, beams
        self._sensors = SimulatedSensors(node, robot, elsewhere=process.bridged_streams(robot))
        self._odometry = Odometry(np.random.default_rng(seed), DRIFT)
        self._last: tuple[Pose2D, float] | None = None
        self._speed_mps = 0.0
        self._velocity = node.create_publisher(Twist, process.VELOCITY, qos.reliable(1))
        node.create_subscription(State, process.STATE, self._on_state, qos.reliable(1))
        node.create_subscription(LaserScan, process.RANGES, self._on_ranges, qos.reliable(1))

    def _on_state(self, state: State) -> None:
        pose, now_s = messages.read_pose(state.pose.pose), messages.seconds(state.header.stamp)
        (before, before_s), self._last = self._last or (pose, now_s), (pose, now_s)
        self._drive(max(now_s - before_s, 0.0))
        self._odometry.add(before.inverse().compose(pose))
        if "odometry" not in self._sensors.silenced:
            linear, rate_radps = state.twist.twist.linear, state.twist.twist.angular.z
            speed_mps = linear.x * math.cos(pose.yaw) + linear.y * math.sin(pose.yaw)
            self._base.publish_odometry(self._odometry.odom_from_base, (speed_mps, rate_radps), now_s)
        self._base.publish_truth(pose, now_s)

    def _drive(self, dt_s: float) -> None:
        robot = self._robot
        limits = np.array([robot.max_speed_mps, robot.max_turn_rate_radps])
        speed_mps, rate_radps = np.clip(self._base.command_for(dt_s), -limits, limits)
        change_mps = robot.max_acceleration_mps2 * dt_s
        self._speed_mps = np.clip(speed_mps, self._speed_mps - change_mps, self._speed_mps + change_mps)
        self._velocity.publish(messages.twist(self._speed_mps, rate_radps))

    def _on_ranges(self, message: LaserScan) -> None:
        travelled_m, now_s = np.array(message.ranges, np.float64), messages.seconds(message.header.stamp)
        if self._robot.obstacle_source == "cloud":
            self._sensors.send_cloud(self._beams.points(travelled_m), now_s)
        elif self._robot.obstacle_source == "depth":
            self._sensors.send_depth(self._beams.depth_m(travelled_m), now_s)
        else:
            scan = Scan(now_s, beam_angles(len(travelled_m)), self._beams.ranges_m(travelled_m))
            self._sensors.send_scan(scan, now_s)


def main() -> int:
    return run_node(IsaacNode)


if __name__ == "__main__":
    raise SystemExit(main())
