"""Publishes `map`, and map->odom from odometry, scans and images; the latter only while it is trusted."""

from __future__ import annotations

import math
import os
import sys
import time
from collections import deque

import numpy as np
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from tf2_msgs.msg import TFMessage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.localization import Tracker
from sage_nav.localization.tracker import ODOMETRY_TIMEOUT_S
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, scene_messages, topics
from sage_nav.ros.camera_worker import CameraWorker
from sage_nav.ros.node import MAP_FRAME, MapParameters, SageNode, run_node
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import load_geometry

_PUBLISH_S = 0.05  # Nav2 aborts when map->odom comes at 5 Hz
_LEAD_S = 0.2  # dated ahead, so that tf2 can place a sensor message that is newer than the last correction
_LISTEN_S = 1.5  # for another localizer, before anything is published
_SWITCH_S = 0.001  # the longest that the image thread may keep this one from the interpreter
_PLANAR = np.ix_((0, 1, 5), (0, 1, 5))
_UNNAMED = "_NODE_NAME_UNKNOWN_"  # of a publisher that is not fully discovered yet, or is dead


class LocalizerParameters(MapParameters):
    use_camera: bool = True


class LocalizerNode(SageNode):
    def __init__(self) -> None:
        super().__init__(topics.LOCALIZER)
        self._quiet_until_s = time.monotonic() + _LISTEN_S
        parameters = self.read_parameters(LocalizerParameters)
        scene, robot = load_geometry(parameters.map), load_robot(parameters.robot)
        grid, self._robot = scene.ground_floor(), robot
        self._tracker, self._transforms = Tracker(grid, robot), Transforms(self)
        self._unsent: tuple[GridFrame, Array] | None = grid.frame, grid.cells(robot)
        self._sent_stamps_s: deque[float] = deque(maxlen=200)
        self._trouble: str | None = ""

        self._tf = self.create_publisher(TFMessage, "tf", qos.reliable(100))
        self._pose = self.create_publisher(PoseWithCovarianceStamped, "sage_nav/pose", qos.reliable())
        self.create_subscription(
            PoseWithCovarianceStamped, "initialpose", self._on_initial_pose, qos.reliable(1)
        )
        ObstacleFeed(self, robot, self._transforms, self._tracker.observe_scan)
        if parameters.use_camera and scene.gaussian_count and robot.camera.source != "none":
            CameraWorker(self, scene, robot, self._transforms, self._tracker)
        # Only now, as the navigator takes this publisher to mean that the loading is over.
        self._map = self.create_publisher(OccupancyGrid, "map", qos.latched())
        # On the ROS clock: if the simulator refuses to start beside a real robot, that robot gets no map.
        self.create_timer(_PUBLISH_S, self._step)

    def _on_initial_pose(self, message: PoseWithCovarianceStamped) -> None:
        pose = messages.read_pose(message.pose.pose)
        if message.header.frame_id.lstrip("/") != MAP_FRAME or not all(map(math.isfinite, pose)):
            self.get_logger().warning(f"Ignoring an initialpose that is not a valid pose in '{MAP_FRAME}'.")
            return
        variance_m2 = message.pose.covariance[[0, 7]].max()  # zero where it was left unset
        self._tracker.reset(pose, math.sqrt(variance_m2) if variance_m2 > 0 else math.inf)

    def _step(self) -> None:
        self._refuse_rivals()
        self._read_odometry()
        if time.monotonic() < self._quiet_until_s:
            return
        now_s = self.now_s()
        if self._unsent:
            self._map.publish(scene_messages.grid_message(*self._unsent, now_s))
            self._unsent = None
        if pose := self._tracker.pose(now_s):
            self._publish(pose, now_s)
        self._report(self._tracker.why_lost(now_s))

    def _refuse_rivals(self) -> None:
        """With two publishers the robot would leap between two places."""
        odom, advice = self._robot.odom_frame, "stop it, or let it localize in place of this node"
        stamp_s = self._transforms.newest_s(MAP_FRAME, odom)
        if stamp_s is not None and stamp_s not in self._sent_stamps_s:
            raise BadInput(f"another node, such as AMCL or SLAM, publishes {MAP_FRAME}->{odom}; {advice}")
        for publisher in self.get_publishers_info_by_topic(self._map.topic_name):
            if publisher.node_name not in (self.get_name(), _UNNAMED):
                raise BadInput(f"{publisher.node_name} already publishes {self._map.topic_name}; {advice}")

    def _read_odometry(self) -> None:
        frames = self._robot.odom_frame, self._robot.base_frame
        stamp_s = self._transforms.newest_s(*frames)
        if stamp_s is not None and (odom_from_base := self._transforms.at(*frames, stamp_s)) is not None:
            self._tracker.update(Pose2D.from_matrix(odom_from_base), None, stamp_s)

    def _publish(self, pose: Pose2D, now_s: float) -> None:
        # tf2 answers only between two stamps, so the first correction is also dated back.
        since_s = max(now_s - ODOMETRY_TIMEOUT_S, 1e-9)
        is_first = not self._sent_stamps_s or self._sent_stamps_s[-1] < since_s
        stamps_s = [since_s, now_s + _LEAD_S] if is_first else [now_s + _LEAD_S]
        headers = [messages.header(MAP_FRAME, stamp_s) for stamp_s in stamps_s]
        odom, map_from_odom = self._robot.odom_frame, self._tracker.map_from_odom
        self._sent_stamps_s.append(messages.seconds(headers[-1].stamp))
        corrections = [messages.planar_transform(header, odom, map_from_odom) for header in headers]
        self._tf.publish(TFMessage(transforms=corrections))

        message, covariance = PoseWithCovarianceStamped(), np.zeros((6, 6))
        covariance[_PLANAR] = self._tracker.covariance
        message.header = messages.header(MAP_FRAME, self._tracker.stamp_s)
        message.pose.pose, message.pose.covariance = messages.pose(pose), covariance.ravel()
        self._pose.publish(message)

    def _report(self, trouble: str | None) -> None:
        if trouble is None and self._trouble is not None:
            self.get_logger().info("The pose is trusted.")
        elif trouble != self._trouble:
            self.get_logger().warning(f"No pose: {trouble}.")
        self._trouble = trouble


def main() -> int:
    sys.setswitchinterval(_SWITCH_S)
    exit_status = run_node(LocalizerNode)
    sys.stderr.flush()
    os._exit(exit_status)  # an orderly exit would wait for the image thread, which may be indexing the map


if __name__ == "__main__":
    raise SystemExit(main())
