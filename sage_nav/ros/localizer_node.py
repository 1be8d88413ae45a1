"""Publishes `map`, and map->odom from scans. It is silent until `initialpose` arrives, and while lost."""

from __future__ import annotations

import math
from collections import deque

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Pose2D
from sage_nav.localization import Scan, ScanLocalizer
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, scene_messages, sensors
from sage_nav.ros.node import MAP_FRAME, MapParameters, SageNode, run_node
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import load_map

_PUBLISH_S = 0.05  # Nav2 aborts when map->odom comes at 5 Hz
_LEAD_S = 0.2  # dated ahead, so that tf2 can place a sensor message that is newer than the last correction
_WAITING_SCANS = 10


class LocalizerNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_localizer")
        parameters = self.read_parameters(MapParameters)
        self._grid, self._robot = load_map(parameters.map).ground_floor(), load_robot(parameters.robot)
        self._localizer = ScanLocalizer(self._grid, self._robot, Pose2D(0.0, 0.0))
        self._placed = False
        self._scans: deque[Scan] = deque(maxlen=_WAITING_SCANS)  # until the odometry of their moment is in
        self._transforms = Transforms(self)
        self._tf = self.create_publisher(TFMessage, "tf", qos.reliable(100))
        self._map = self.create_publisher(OccupancyGrid, "map", qos.latched())
        self.create_subscription(LaserScan, "scan", self._on_scan, qos.best_effort())
        self.create_subscription(
            PoseWithCovarianceStamped, "initialpose", self._on_initial_pose, qos.reliable(1)
        )
        self.create_timer(_PUBLISH_S, self._correct)
        # On the ROS clock: if the simulator refuses to start beside a real robot, that robot gets no map.
        self._map_timer = self.create_timer(_PUBLISH_S, self._publish_map_once)

    def _publish_map_once(self) -> None:
        self._map_timer.cancel()
        self._map.publish(scene_messages.occupancy_grid(self._grid, self._robot, self.now_s()))

    def _on_initial_pose(self, message: PoseWithCovarianceStamped) -> None:
        pose = messages.read_pose(message.pose.pose)
        if message.header.frame_id != MAP_FRAME or not all(map(math.isfinite, pose)):
            self.get_logger().warning(f"Ignoring an initialpose that is not a valid pose in '{MAP_FRAME}'.")
            return
        self._localizer.reset(pose)
        self._scans.clear()
        self._placed = True

    def _on_scan(self, message: LaserScan) -> None:
        if self._placed and (scan := sensors.read_scan(message, self._transforms, self._robot.base_frame)):
            self._scans.append(scan)

    def _correct(self) -> None:
        odom, base = self._robot.odom_frame, self._robot.base_frame
        while (
            self._scans and (odometry := self._transforms.at(odom, base, self._scans[0].stamp_s)) is not None
        ):
            scan = self._scans.popleft()
            self._localizer.update(messages.flatten(odometry), scan, scan.stamp_s)
        now_s = self.now_s()
        if self._localizer.pose(now_s) is not None:
            header = messages.header(MAP_FRAME, now_s + _LEAD_S)
            self._tf.publish(
                TFMessage(transforms=[messages.planar_transform(header, odom, self._localizer.map_from_odom)])
            )


def main() -> int:
    return run_node(LocalizerNode)


if __name__ == "__main__":
    raise SystemExit(main())
