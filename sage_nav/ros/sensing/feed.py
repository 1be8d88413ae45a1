"""What the feeds share: subscribing, the sensor's clock, its place on the robot, and its lens."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from rclpy.subscription import Subscription
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from sage_nav.capture import Lens, decode_lens, is_rectified
from sage_nav.capture.bags.robot import stated_lens
from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Pose2D
from sage_nav.robots import CameraMount, LidarMount, RobotProfile
from sage_nav.robots.mounts import is_compressed
from sage_nav.ros import messages, qos
from sage_nav.ros.node import SageNode
from sage_nav.ros.sensing.stamps import Stamps
from sage_nav.ros.transforms import Transforms

_TF_TIMEOUT_S = 0.5
_WARN_EVERY_S = 10.0
_ASPECT_TOLERANCE = 0.02


class Placement(NamedTuple):
    """The base is level and on the floor here, however the robot's own base frame sways above it."""

    base_from_frame: Array  # [4, 4] of the message's frame
    base_from_sensor: Array  # the same, unless the driver has moved its readings to the base or odom frame
    odom_from_base: Pose2D


class Feed:
    def __init__(self, node: SageNode, robot: RobotProfile, transforms: Transforms) -> None:
        self._node, self._robot, self._transforms = node, robot, transforms
        self._stamps = Stamps()
        self._simulated_time = node.get_parameter("use_sim_time").value
        self._infos: dict[str, CameraInfo] = {}
        self.fault: str | None = None  # why the last message was of no use

    def _subscribe(self, message_type: type, topic: str, use: Callable[[Any, float], None]) -> Subscription:
        """`use` gets each message with a sane stamp. One that it refuses is logged, and counts as silence."""

        def receive(message: Any) -> None:
            try:
                use(message, self._sane_stamp(messages.seconds(message.header.stamp)))
            except BadInput as error:
                self.fault = f"cannot use {topic}: {error}"
                self._node.get_logger().warning(
                    self.fault, throttle_duration_sec=_WARN_EVERY_S, skip_first=True
                )

        return self._node.create_subscription(message_type, topic, receive, qos.best_effort())

    def _sane_stamp(self, stamp_s: float) -> float:
        now_s = self._node.now_s()
        # Simulated sensors stamp with the true clock, and it is this node that may lag behind it.
        return (stamp_s or now_s) if self._simulated_time else self._stamps.sane(stamp_s, now_s)

    def _place(self, frame: str, stamp_s: float, mount: CameraMount | LidarMount) -> Placement:
        robot, frame = self._robot, frame.lstrip("/")
        odom_from_body = self._a_from_b(robot.odom_frame, robot.base_frame, stamp_s)
        odom_from_base = Pose2D.from_matrix(odom_from_body)
        base_from_body = np.eye(4)
        base_from_body[:3, :3] = (
            Rotation.from_euler("z", -odom_from_base.yaw).as_matrix() @ odom_from_body[:3, :3]
        )
        base_from_body[2, 3] = robot.base_height_m

        body_from_mount = mount.base_from_sensor
        body_from_mount[2, 3] -= robot.base_height_m
        base_from_mount = base_from_body @ body_from_mount
        moved = frame in (robot.base_frame, robot.odom_frame)
        if mount.mount_from == "profile" and not moved:
            return Placement(base_from_mount, base_from_mount, odom_from_base)
        base_from_frame = base_from_body @ self._a_from_b(robot.base_frame, frame, stamp_s)
        return Placement(base_from_frame, base_from_mount if moved else base_from_frame, odom_from_base)

    def _a_from_b(self, a: str, b: str, stamp_s: float) -> Array:
        """A reading that is newer than tf takes the latest transform: waiting for the next would age it."""
        found = self._transforms.at(a, b, stamp_s)
        if found is None:
            found = self._transforms.latest(a, b, self._node.now_s(), _TF_TIMEOUT_S)
        if found is None:
            raise BadInput(f"tf has no fresh chain from {a!r} to {b!r}")
        return found

    def _watch_info(self, topic: str) -> Subscription:
        return self._node.create_subscription(
            CameraInfo, topic, lambda info: self._infos.update({topic: info}), qos.best_effort()
        )

    def _lens(self, info_topic: str | None, image_topic: str, image: Array) -> Lens:
        """From that topic, or with none from the profile; at the image's size."""
        camera, (height, width) = self._robot.camera, image.shape[:2]
        if info_topic is None:
            lens = stated_lens(camera)
        elif info_topic in self._infos:
            lens = decode_lens(self._infos[info_topic], is_rectified(image_topic))
        else:
            raise BadInput(f"nothing has come on {info_topic}")
        *_, lens_width, lens_height = lens.intrinsics
        if abs(width * lens_height / (height * lens_width) - 1) > _ASPECT_TOLERANCE:
            raise BadInput(
                f"its images are {width}x{height}, but {info_topic or 'the profile'} "
                f"describes another view, of {lens_width}x{lens_height}"
            )
        return lens.resized(width, height)


def image_type(topic: str) -> type:
    return CompressedImage if is_compressed(topic) else Image


def compile_undistortion() -> None:
    """Now, so that no callback waits for it while the robot moves."""
    lens = Lens(CameraMount(width=8, height=8).intrinsics, (0.1,))
    lens.undistort_color(np.zeros((8, 8, 3), np.uint8))
    lens.undistort_depth(np.zeros((8, 8), np.float32))
