"""A Unitree's SportModeState as odometry and tf."""

from __future__ import annotations

import math
import time
from collections import deque
from typing import Any

from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Pose2D
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos
from sage_nav.ros.node import SageNode
from sage_nav.ros.unitree.link import message_type

_PERIOD_S = 0.019  # a Go2 reports at up to 500 Hz
_SPEED_SAMPLES = 6


class OdometryRelay:
    """Stamps are the times of arrival: the robot's own are empty, or from a clock that is not ours."""

    def __init__(self, node: SageNode, robot: RobotProfile, state_topic: str) -> None:
        self._node, self._robot = node, robot
        self._track: deque[tuple[float, Pose2D]] = deque(maxlen=_SPEED_SAMPLES)
        self.heard_s = -math.inf  # by time.monotonic
        self._tf = node.create_publisher(TFMessage, "tf", qos.reliable(100))
        self._odometry = node.create_publisher(Odometry, robot.odometry_topic, qos.reliable())
        state_type = message_type("unitree_go", "SportModeState")
        node.create_subscription(state_type, state_topic, self._on_state, qos.best_effort())

    def _on_state(self, state: Any) -> None:
        if time.monotonic() - self.heard_s < _PERIOD_S:
            return
        w, x, y, z = map(float, state.imu_state.quaternion)
        # The height that the legs report wanders, and Nav2 takes the odom frame's zero for the floor.
        place = Vector3(x=float(state.position[0]), y=float(state.position[1]), z=self._robot.base_height_m)
        rotation = Quaternion(x=x, y=y, z=z, w=w)
        pose = Pose2D.from_matrix(messages.matrix(place, rotation))
        if not all(map(math.isfinite, (*pose, state.yaw_speed))):
            return
        self.heard_s = time.monotonic()
        header, base = messages.header(self._robot.odom_frame, self._node.now_s()), self._robot.base_frame
        transform = Transform(translation=place, rotation=rotation)
        self._tf.publish(
            TFMessage(transforms=[TransformStamped(header=header, child_frame_id=base, transform=transform)])
        )
        odometry = Odometry(header=header, child_frame_id=base)
        odometry.pose.pose.position = messages.point(place.x, place.y, place.z)
        odometry.pose.pose.orientation = rotation
        odometry.twist.twist.linear = self._velocity(pose)
        odometry.twist.twist.angular.z = float(state.yaw_speed)
        self._odometry.publish(odometry)

    def _velocity(self, pose: Pose2D) -> Vector3:
        """In the base frame, from the positions: Unitree's messages do not name the frame of their own."""
        self._track.append((self.heard_s, pose))
        then_s, before = self._track[0]
        x, y = -pose.inverse().apply(before[:2]) / max(self.heard_s - then_s, _PERIOD_S)
        return Vector3(x=float(x), y=float(y))
