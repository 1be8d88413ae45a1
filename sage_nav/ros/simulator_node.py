"""The built-in simulator as a robot on ROS: velocities in; clock, odometry, sensors and the truth out."""

from __future__ import annotations

import math
import time
from pathlib import Path

import numpy as np
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from pydantic import Field
from rosgraph_msgs.msg import Clock
from scipy import ndimage
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import UInt32
from tf2_msgs.msg import TFMessage

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.ros import messages, qos, sensors
from sage_nav.ros.bringup import SIM_COMMAND_TOPIC
from sage_nav.ros.node import MAP_FRAME, MapParameters, SageNode, run_node
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import FREE, FloorGrid, load_map
from sage_nav.sim import Simulator, in_map_frame
from sage_nav.worlds import read_world

SCANNER_FRAME = "laser"
CAMERA_FRAME = "camera_optical"

_STEP_S = 0.05
_STEPS_PER_SCAN = 2
_STEPS_PER_IMAGE = 4
_STEPS_PER_HINT = 20
_COMMAND_TIMEOUT_S = 0.3
_LISTEN_S = 1.5  # for another robot, before anything is published


class SimulatorParameters(MapParameters):
    world: str = ""  # a mesh world; without one the map is its own world
    start: tuple[float, ...] | None = Field(None, min_length=2, max_length=3)  # x, y, yaw
    real_time_factor: float = Field(1.0, gt=0, le=50)
    seed: int = Field(0, ge=0)


class SimulatorNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_simulator")
        parameters = self.read_parameters(SimulatorParameters)
        self._transforms = Transforms(self)
        scene, robot = load_map(parameters.map), load_robot(parameters.robot)
        source = in_map_frame(read_world(Path(parameters.world)), scene) if parameters.world else scene
        start = (
            Pose2D(*parameters.start) if parameters.start else _most_open_spot(scene.ground_floor(), robot)
        )
        self._robot, self._simulator = robot, Simulator(source, robot, start, parameters.seed)
        self._steps = 0
        self._command, self._commanded_s = (0.0, 0.0), 0.0
        self._refuse_to_join_a_robot()

        self._clock_out = self.create_publisher(Clock, "/clock", qos.reliable(1))
        self._tf = self.create_publisher(TFMessage, "tf", qos.reliable(100))
        self._odometry = self.create_publisher(Odometry, "odom", qos.reliable())
        self._scan = self.create_publisher(LaserScan, "scan", qos.reliable(5))
        self._color = self.create_publisher(Image, "camera/color/image_raw", qos.reliable(1))
        self._depth = self.create_publisher(Image, "camera/depth/image_raw", qos.reliable(1))
        self._camera_info = self.create_publisher(CameraInfo, "camera/color/camera_info", qos.reliable(1))
        self._initial_pose = self.create_publisher(PoseWithCovarianceStamped, "initialpose", qos.reliable(1))
        self._true_pose = self.create_publisher(PoseStamped, "sim/true_pose", qos.reliable())
        self._contacts = self.create_publisher(UInt32, "sim/contacts", qos.latched())
        self.create_publisher(TFMessage, "tf_static", qos.latched()).publish(_mounts(robot))
        self.create_subscription(Twist, SIM_COMMAND_TOPIC, self._on_command, qos.best_effort())
        self.create_wall_timer(_STEP_S / parameters.real_time_factor, self._step)
        self.get_logger().info(f"The simulated {robot.name} stands at {start.x:.2f},{start.y:.2f}.")

    def _refuse_to_join_a_robot(self) -> None:
        """Its Nav2 would take the simulated transforms and scans for its own."""
        time.sleep(_LISTEN_S)
        if self._transforms.frames() - {self._robot.odom_frame} or self.count_publishers("/clock"):
            raise BadInput(
                "another robot or simulator already publishes tf or /clock here; "
                "stop it, or run this simulator under another ROS_DOMAIN_ID"
            )

    def _on_command(self, message: Twist) -> None:
        command = (message.linear.x, message.angular.z)
        self._command = command if all(map(math.isfinite, command)) else (0.0, 0.0)
        self._commanded_s = self._simulator.time_s

    def _step(self) -> None:
        commanded = self._simulator.time_s - self._commanded_s < _COMMAND_TIMEOUT_S
        self._simulator.step(*(self._command if commanded else (0.0, 0.0)), _STEP_S)
        self._steps += 1
        now_s = self._simulator.time_s
        self._clock_out.publish(Clock(clock=messages.stamp(now_s)))
        self._publish_odometry(now_s)
        self._publish_truth(now_s)
        if self._steps % _STEPS_PER_SCAN == 0:
            header, reach_m = messages.header(SCANNER_FRAME, now_s), self._robot.scanner.max_range_m
            self._scan.publish(sensors.laser_scan(header, self._simulator.scan(), reach_m))
        if self._steps % _STEPS_PER_IMAGE == 0:
            self._publish_camera(now_s)

    def _publish_odometry(self, now_s: float) -> None:
        header, base = messages.header(self._robot.odom_frame, now_s), self._robot.base_frame
        self._tf.publish(
            TFMessage(transforms=[messages.planar_transform(header, base, self._simulator.odometry)])
        )
        odometry = Odometry(header=header, child_frame_id=base)
        odometry.pose.pose = messages.pose(self._simulator.odometry)
        odometry.twist.twist = messages.twist(*self._simulator.velocity)
        self._odometry.publish(odometry)

    def _publish_truth(self, now_s: float) -> None:
        header, pose = messages.header(MAP_FRAME, now_s), messages.pose(self._simulator.true_pose)
        self._contacts.publish(UInt32(data=self._simulator.contacts))
        self._true_pose.publish(PoseStamped(header=header, pose=pose))
        # A localizer needs to be told where the robot starts, as a user would tell it in RViz.
        if self._steps % _STEPS_PER_HINT == 0 and self._robot.odom_frame not in self._transforms.frames():
            hint = PoseWithCovarianceStamped(header=header)
            hint.pose.pose = pose
            self._initial_pose.publish(hint)

    def _publish_camera(self, now_s: float) -> None:
        header = messages.header(CAMERA_FRAME, now_s)
        if self._color.get_subscription_count() or self._depth.get_subscription_count():
            try:
                frame = self._simulator.rgbd()
            except BadInput as error:  # a subscriber must not end the simulation
                self.get_logger().warning(str(error), once=True)
                return
            self._color.publish(sensors.color_image(header, frame.rgb))
            self._depth.publish(sensors.depth_image(header, frame.depth_m))
        self._camera_info.publish(sensors.camera_info(header, self._robot.camera.intrinsics))


def _most_open_spot(grid: FloorGrid, robot: RobotProfile) -> Pose2D:
    clearance = ndimage.distance_transform_edt(np.pad(grid.cells(robot) == FREE, 1))[1:-1, 1:-1]
    x, y = grid.frame.center_of(np.unravel_index(clearance.argmax(), clearance.shape)).tolist()
    return Pose2D(x, y)


def _mounts(robot: RobotProfile) -> TFMessage:
    base, origin = messages.header(robot.base_frame), Pose2D(0.0, 0.0)
    scanner = messages.planar_transform(base, SCANNER_FRAME, origin, robot.scanner.height_m)
    camera = messages.spatial_transform(base, CAMERA_FRAME, robot.camera.map_from_camera(origin))
    return TFMessage(transforms=[scanner, camera])


def main() -> int:
    return run_node(SimulatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
