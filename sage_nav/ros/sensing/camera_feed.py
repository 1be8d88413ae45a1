"""Undistorted colour, with depth where there is any, from whatever the robot's camera publishes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image
from rclpy.subscription import Subscription

from sage_nav.capture import decode_color, decode_depth
from sage_nav.capture.registration import register_depth
from sage_nav.geometry import Array, Intrinsics, View, invert
from sage_nav.robots import RobotProfile
from sage_nav.ros.node import SageNode
from sage_nav.ros.sensing.feed import Feed, compile_undistortion, image_type
from sage_nav.ros.sensing.pairing import Pairing
from sage_nav.ros.transforms import Transforms

_MAX_WIDTH = 640
_LEAST_GAP_S = 0.08  # between frames; a camera at 10 Hz loses none to jitter


class CameraFeed(Feed):
    def __init__(
        self,
        node: SageNode,
        robot: RobotProfile,
        transforms: Transforms,
        on_image: Callable[[View], None],
        enabled: bool = True,
    ) -> None:
        super().__init__(node, robot, transforms)
        self._camera, self._on_image = robot.camera, on_image
        self._given_s = -math.inf
        self._subscriptions: list[Subscription] = []
        compile_undistortion()
        if self._camera.depth_info_topic:
            small = Intrinsics.from_fov(8, 8, 1.0)
            register_depth(np.ones((8, 8), np.float32), small, np.eye(4), small)
        self.enable(enabled)

    def enable(self, on: bool) -> None:
        """While off it has no subscription, so no image is sent or decoded for it."""
        while self._subscriptions and not on:
            self._node.destroy_subscription(self._subscriptions.pop())
        if not on or self._subscriptions or self._camera.source == "none":
            return
        camera = self._camera
        self._pairing: Pairing[Any] = Pairing(expects_depth=camera.depth_topic is not None)
        infos = filter(None, (camera.info_topic, camera.depth_info_topic))
        self._subscriptions = [self._watch_info(topic) for topic in infos]
        for topic, use in ((camera.topic, self._use_color), (camera.depth_topic, self._use_depth)):
            if topic:
                self._subscriptions.append(self._subscribe(image_type(topic), topic, use))

    def _use_color(self, message: Any, stamp_s: float) -> None:
        if ready := self._pairing.add_color(stamp_s, message):
            self._give(*ready)

    def _use_depth(self, message: Any, stamp_s: float) -> None:
        if ready := self._pairing.add_depth(stamp_s, message):
            self._give(*ready)

    def _give(self, stamp_s: float, color: Any, depth: Any | None) -> None:
        if 0 <= stamp_s - self._given_s < _LEAST_GAP_S:
            return
        self._given_s = stamp_s
        base_from_camera = self._place(color.header.frame_id, stamp_s, self._camera).base_from_sensor
        rgb = _shrunk(decode_color(color))
        lens = self._lens(self._camera.info_topic, self._camera.topic, rgb)
        depth_m = None if depth is None else self._align(depth, lens.intrinsics, base_from_camera, stamp_s)
        self.fault = None
        self._on_image(View(lens.undistort_color(rgb), depth_m, lens.intrinsics, base_from_camera, stamp_s))

    def _align(self, depth: Any, intrinsics: Intrinsics, base_from_camera: Array, stamp_s: float) -> Array:
        """Depth on the pixels of the undistorted colour image."""
        camera, depth_m = self._camera, decode_depth(depth)
        if camera.depth_info_topic is None:
            lens = self._lens(camera.info_topic, str(camera.depth_topic), depth_m)
            return lens.undistort_depth(depth_m, intrinsics)
        lens = self._lens(camera.depth_info_topic, str(camera.depth_topic), depth_m)
        base_from_depth = self._place(depth.header.frame_id, stamp_s, camera).base_from_sensor
        color_from_depth = invert(base_from_camera) @ base_from_depth
        return register_depth(lens.undistort_depth(depth_m), lens.intrinsics, color_from_depth, intrinsics)


def _shrunk(rgb: Array) -> Array:
    height, width = rgb.shape[:2]
    if width <= _MAX_WIDTH:
        return rgb
    size = _MAX_WIDTH, max(round(height * _MAX_WIDTH / width), 1)
    return np.array(Image.fromarray(rgb).resize(size, Image.Resampling.BOX))
