"""The base of a simulated robot on ROS, whichever simulator moves it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from pydantic import Field
from tf2_msgs.msg import TFMessage

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import MAP_FRAME, MapParameters, SageNode
from sage_nav.ros.transforms import Transforms

if TYPE_CHECKING:
    from sage_nav.scene import SceneMap

_COMMAND_TIMEOUT_S = 0.3
_HINT_S = 1.0  # between hints: each starts the localizer's confirmation anew
_HINT_M = 0.05  # how exact the hint says it is


class SimulationParameters(MapParameters):
    start: tuple[float, ...] | None = Field(None, min_length=2, max_length=3)  # x, y, yaw
    seed: int = Field(0, ge=0)

    def start_pose(self, scene: SceneMap, robot: RobotProfile) -> Pose2D:
        return Pose2D(*self.start) if self.start else scene.ground_floor().most_open_spot(robot)


class SimulatedBase:
    """Commands in; odometry, the true pose and a first hint for the localizer out."""

    def __init__(self, node: SageNode, robot: RobotProfile, transforms: Transforms) -> None:
        """Refuses to join a robot, whose Nav2 would take the simulated transforms and scans for its own."""
        if transforms.frames() - {robot.odom_frame} or node.count_publishers("/clock"):
            raise BadInput(
                "another robot or simulator already publishes tf or /clock here; "
                "stop it, or run this simulator under another ROS_DOMAIN_ID"
            )
        self._robot, self._transforms = robot, transforms
        self._command, self._command_age_s = (0.0, 0.0), 0.0
        self._hinted_s = -math.inf
        self._tf = node.create_publisher(TFMessage, "tf", qos.reliable(100))
        self._odometry = node.create_publisher(Odometry, "odom", qos.reliable())
        self._initial_pose = node.create_publisher(PoseWithCovarianceStamped, "initialpose", qos.reliable(1))
        self._true_pose = node.create_publisher(PoseStamped, "sim/true_pose", qos.reliable())
        node.create_subscription(Twist, topics.SIM_COMMAND, self._on_command, qos.best_effort())

    def command_for(self, dt_s: float) -> tuple[float, float]:
        """The speed and turn rate of the next step: zeros once the commands have ceased."""
        command = self._command if self._command_age_s < _COMMAND_TIMEOUT_S else (0.0, 0.0)
        self._command_age_s += dt_s
        return command

    def publish_odometry(self, odom_from_base: Pose2D, velocity: tuple[float, float], now_s: float) -> None:
        header, base = messages.header(self._robot.odom_frame, now_s), self._robot.base_frame
        self._tf.publish(TFMessage(transforms=[messages.planar_transform(header, base, odom_from_base)]))
        odometry = Odometry(header=header, child_frame_id=base)
        odometry.pose.pose, odometry.twist.twist = messages.pose(odom_from_base), messages.twist(*velocity)
        self._odometry.publish(odometry)

    def publish_truth(self, pose: Pose2D, now_s: float) -> None:
        self._true_pose.publish(
            PoseStamped(header=messages.header(MAP_FRAME, now_s), pose=messages.pose(pose))
        )
        if abs(now_s - self._hinted_s) >= _HINT_S and self._initial_pose.get_subscription_count():
            self._hinted_s = now_s
            if self._robot.odom_frame not in self._transforms.frames():
                self._initial_pose.publish(pose_hint(pose, now_s))

    def _on_command(self, message: Twist) -> None:
        command = (message.linear.x, message.angular.z)
        self._command = command if all(map(math.isfinite, command)) else (0.0, 0.0)
        self._command_age_s = 0.0


def refuse_a_real_base(node: SageNode, robot_name: str) -> None:
    """For whoever joins a simulation: a real robot would hear the same goals and words."""
    for topic in ("cmd_vel", "/cmd_vel", load_robot(robot_name.removeprefix("sim:")).command_topic):
        if node.count_publishers(topic) or node.count_subscribers(topic):
            raise BadInput(
                f"{node.resolve_topic_name(topic)} is in use, so a real robot may be listening: simulate "
                f"under another ROS_DOMAIN_ID, with the simulated robot on {topics.SIM_COMMAND}"
            )


def pose_hint(pose: Pose2D, now_s: float) -> PoseWithCovarianceStamped:
    """Tells a localizer where the robot stands, as a user would in RViz."""
    hint = PoseWithCovarianceStamped(header=messages.header(MAP_FRAME, now_s))
    hint.pose.pose = messages.pose(pose)
    hint.pose.covariance[[0, 7]] = _HINT_M**2
    return hint
