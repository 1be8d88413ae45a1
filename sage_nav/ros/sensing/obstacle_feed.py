"""One kind of scan from a planar scanner, point clouds or depth images."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import CompressedImage, Image, LaserScan, PointCloud2

from sage_nav.capture import decode_cloud, decode_depth
from sage_nav.errors import BadInput
from sage_nav.geometry import Scan, transform_points
from sage_nav.robots import RobotProfile
from sage_nav.robots.flattening import Flattener, on_body
from sage_nav.ros import sensors
from sage_nav.ros.node import SageNode
from sage_nav.ros.sensing.feed import Feed, compile_undistortion, image_type
from sage_nav.ros.transforms import Transforms


class ObstacleFeed(Feed):
    """Calls `on_scan` for each usable message, with the robot's own body left out. NaN means not seen."""

    def __init__(
        self, node: SageNode, robot: RobotProfile, transforms: Transforms, on_scan: Callable[[Scan], None]
    ) -> None:
        super().__init__(node, robot, transforms)
        self._on_scan, self._flattener = on_scan, Flattener(robot)
        self._info_topic = robot.camera.depth_info_topic or robot.camera.info_topic
        use = {"scan": self._use_scan, "cloud": self._use_cloud, "depth": self._use_depth}
        types = {"scan": LaserScan, "cloud": PointCloud2, "depth": image_type(robot.obstacle_topic)}
        self._subscribe(types[robot.obstacle_source], robot.obstacle_topic, use[robot.obstacle_source])
        if robot.obstacle_source == "depth":
            compile_undistortion()
            if self._info_topic:
                self._watch_info(self._info_topic)

    def _use_scan(self, message: LaserScan, stamp_s: float) -> None:
        base_from_scanner = self._a_from_b(
            self._robot.base_frame, message.header.frame_id.lstrip("/"), stamp_s
        )
        scan = sensors.read_scan(message, base_from_scanner, stamp_s)
        ranges_m = scan.ranges_m.copy()
        measured = np.flatnonzero(np.isfinite(ranges_m) & (ranges_m > 0))
        ranges_m[measured[on_body(self._robot, scan.points)]] = np.nan
        self._give(Scan(stamp_s, scan.angles_rad, ranges_m))

    def _use_cloud(self, message: PointCloud2, stamp_s: float) -> None:
        at = self._place(message.header.frame_id, stamp_s, self._robot.lidar)
        points = transform_points(at.base_from_frame, decode_cloud(message))
        seen = self._flattener.add_cloud(points, at.base_from_sensor, at.odom_from_base, stamp_s)
        self._give(Scan(stamp_s, *seen))

    def _use_depth(self, message: Image | CompressedImage, stamp_s: float) -> None:
        at = self._place(message.header.frame_id, stamp_s, self._robot.camera)
        depth_m = decode_depth(message)
        lens = self._lens(self._info_topic, self._robot.obstacle_topic, depth_m)
        seen = self._flattener.add_depth(
            lens.undistort_depth(depth_m), lens.intrinsics, at.base_from_sensor, at.odom_from_base, stamp_s
        )
        self._give(Scan(stamp_s, *seen))

    def _give(self, scan: Scan) -> None:
        if np.isnan(scan.ranges_m).all():  # a covered sensor must not pass for an empty room
            raise BadInput("it shows neither an obstacle nor open floor")
        self.fault = None
        self._on_scan(scan)
