"""Gives Nav2's costmap and collision monitor one LaserScan, whatever the robot senses obstacles with."""

from __future__ import annotations

import numpy as np
from sensor_msgs.msg import LaserScan

from sage_nav.geometry import Scan
from sage_nav.robots import load_robot
from sage_nav.robots.flattening import evenly_spaced
from sage_nav.ros import messages, qos, sensors, topics
from sage_nav.ros.node import RobotParameters, SageNode, run_node
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.transforms import Transforms

_MAX_RANGE_M = 30.0
_TOUCHING_M = 0.02


class ObstaclesNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_obstacles")
        self._robot = load_robot(self.read_parameters(RobotParameters).robot)
        self._scans = self.create_publisher(LaserScan, topics.OBSTACLES, qos.reliable(5))
        ObstacleFeed(self, self._robot, Transforms(self), self._publish)

    def _publish(self, scan: Scan) -> None:
        # Nav2 ignores -inf, so what is too close to measure is placed against the body.
        ranges_m = np.where(np.isneginf(scan.ranges_m), self._robot.radius_m + _TOUCHING_M, scan.ranges_m)
        even = Scan(scan.stamp_s, *evenly_spaced(scan.angles_rad, ranges_m))
        header = messages.header(self._robot.base_frame, scan.stamp_s)
        self._scans.publish(sensors.laser_scan(header, even, _MAX_RANGE_M))


def main() -> int:
    return run_node(ObstaclesNode)


if __name__ == "__main__":
    raise SystemExit(main())
