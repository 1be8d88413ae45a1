"""Notices when the obstacle sensor or the camera falls silent."""

from __future__ import annotations

import math
from collections.abc import Callable

from rclpy.subscription import Subscription

from sage_nav.geometry import Scan
from sage_nav.navigator import Code, Hold
from sage_nav.robots import RobotProfile
from sage_nav.ros import qos
from sage_nav.ros.node import SageNode
from sage_nav.ros.sensing.feed import image_type
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.sensing.stamps import MAX_LAG_S
from sage_nav.ros.transforms import Transforms

_NO_SCAN = Hold(Code.NO_SCAN, "My obstacle sensor is silent, so I will not move.")
_NO_CAMERA = Hold(Code.NO_CAMERA, "My camera has fallen silent, so I have stopped.")


class ObstacleVigil:
    """A sensor that is not `required` counts once it has been heard: an outside Nav2 may use another."""

    def __init__(
        self,
        node: SageNode,
        robot: RobotProfile,
        transforms: Transforms,
        on_scan: Callable[[Scan], None],
        timeout_s: float,
        required: bool,
    ) -> None:
        self._node, self._on_scan, self._timeout_s = node, on_scan, timeout_s
        self._heard_s = -math.inf if required else None
        ObstacleFeed(node, robot, transforms, self._hear)

    def fault(self, now_s: float) -> Hold | None:
        silent = self._heard_s is not None and abs(now_s - self._heard_s) > self._timeout_s
        return _NO_SCAN if silent else None

    def _hear(self, scan: Scan) -> None:
        """A scan that was held up, or that a hung driver repeats, is no sign of life."""
        self._heard_s = min(self._node.now_s(), scan.stamp_s + MAX_LAG_S)
        self._on_scan(scan)


class CameraVigil:
    """Watches each stream from its first image in an errand. The localizer judges one that never comes."""

    def __init__(self, node: SageNode, robot: RobotProfile, timeout_s: float) -> None:
        self._node, self._timeout_s = node, timeout_s
        self._topics = [topic for topic in (robot.camera.topic, robot.camera.depth_topic) if topic]
        self._subscriptions: list[Subscription] = []
        self._heard_s: dict[str, float] = {}

    def watch(self, on: bool) -> None:
        if on and not self._subscriptions:
            self._subscriptions = [self._listen(topic) for topic in self._topics]
        while self._subscriptions and not on:
            self._node.destroy_subscription(self._subscriptions.pop())
            self._heard_s.clear()

    def fault(self, now_s: float) -> Hold | None:
        silent = any(abs(now_s - heard_s) > self._timeout_s for heard_s in self._heard_s.values())
        return _NO_CAMERA if silent else None

    def _listen(self, topic: str) -> Subscription:
        def hear(_: bytes) -> None:
            self._heard_s[topic] = self._node.now_s()

        return self._node.create_subscription(image_type(topic), topic, hear, qos.best_effort(), raw=True)
