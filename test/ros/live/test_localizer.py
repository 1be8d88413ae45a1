"""The localizer beside a scripted robot that stands still, on the wall clock."""

import math
import os

import numpy as np
import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Pose2D, Scan, beam_angles
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, sensors
from sage_nav.scene import load_map
from sage_nav.splats import make_renderer

ROBOT, ODOMETRY = load_robot(), Pose2D(20.0, -7.0, 2.0)


class Standing:
    def __init__(self, rig, map_name):
        self.rig, self.ranges_m, self.image, self.corrections = rig, None, None, []
        self.leads_s = []
        kinds = {"tf": TFMessage, "scan": LaserScan, "initialpose": PoseWithCovarianceStamped}
        kinds |= {
            ROBOT.camera.topic: Image,
            ROBOT.camera.depth_topic: Image,
            ROBOT.camera.info_topic: CameraInfo,
        }
        self.out = {
            topic: rig.node.create_publisher(kind, topic, qos.reliable()) for topic, kind in kinds.items()
        }
        mount = messages.spatial_transform(messages.header("base_link"), "eye", ROBOT.camera.base_from_sensor)
        rig.node.create_publisher(TFMessage, "tf_static", qos.latched()).publish(
            TFMessage(transforms=[mount])
        )
        rig.node.create_subscription(TFMessage, "tf", self._on_tf, qos.reliable(100))
        self.poses = rig.record(PoseWithCovarianceStamped, "sage_nav/pose", qos.reliable())
        rig.node.create_timer(0.1, self._sense)
        rig.start("localizer", {"map": map_name, "robot": "diff_drive"})

    def _sense(self):
        now_s = self.rig.node.get_clock().now().nanoseconds / 1e9
        self.link("odom", "base_link", ODOMETRY, now_s)
        if self.ranges_m is not None:
            scan = Scan(now_s, beam_angles(len(self.ranges_m)), self.ranges_m)
            self.out["scan"].publish(sensors.laser_scan(messages.header("base_link", now_s), scan, 10.0))
        if self.image is not None:
            header, camera = messages.header("eye", now_s), ROBOT.camera
            self.out[camera.info_topic].publish(sensors.camera_info(header, self.image[2]))
            self.out[camera.topic].publish(sensors.color_image(header, self.image[0]))
            self.out[camera.depth_topic].publish(sensors.depth_image(header, self.image[1]))

    def _on_tf(self, message):
        if (link := message.transforms[0]).header.frame_id == "map":
            now_s = self.rig.node.get_clock().now().nanoseconds / 1e9
            self.leads_s += [messages.seconds(each.header.stamp) - now_s for each in message.transforms]
            map_from_odom = messages.matrix(link.transform.translation, link.transform.rotation)
            self.corrections.append(Pose2D.from_matrix(map_from_odom).compose(ODOMETRY))

    def link(self, parent, child, pose, now_s):
        transform = messages.planar_transform(messages.header(parent, now_s), child, pose)
        self.out["tf"].publish(TFMessage(transforms=[transform]))

    def hint(self, pose):
        message = PoseWithCovarianceStamped(header=messages.header("map"))
        message.pose.pose = messages.pose(pose)
        self.rig.wait(self.out["initialpose"].get_subscription_count)
        self.out["initialpose"].publish(message)

    def logs(self, words):
        self.rig.wait(lambda: words in self.rig.output("localizer"))


def hall_ranges_m(pose):
    """To the walls alone, as if the furniture had gone."""
    bearings = pose.yaw + beam_angles(180)
    beams = np.column_stack([np.cos(bearings), np.sin(bearings)])
    return ((np.where(beams > 0, (7.9, 3.9), 0.1) - pose[:2]) / beams).min(axis=1)


def test_it_is_silent_until_scans_confirm_a_hint_and_yields_to_another_localizer(rig, hall_map):
    robot, truth = Standing(rig, hall_map), Pose2D(2.5, 1.5, 0.3)
    robot.ranges_m = hall_ranges_m(truth)
    grids = rig.record(OccupancyGrid, "map", qos.latched())
    robot.logs("not been told")
    robot.hint(Pose2D(5.5, 2.0, 1.7))
    robot.logs("not confirmed the given pose")
    waited = []
    rig.node.create_timer(1.0, lambda: waited.append(True))
    rig.wait(lambda: waited and grids)
    assert not robot.corrections

    robot.hint(Pose2D(2.7, 1.4, 0.4))
    rig.wait(lambda: len(robot.corrections) > 5 and robot.poses)
    assert robot.corrections[-1] == pytest.approx(truth, abs=0.05)
    # Nav2 can look up the latest odometry's time from the first message on.
    assert robot.leads_s[0] < -0.4 and robot.leads_s[1] - robot.leads_s[0] > 0.6
    assert messages.read_pose(robot.poses[-1].pose.pose) == pytest.approx(truth, abs=0.05)
    sigmas = np.sqrt(np.reshape(robot.poses[-1].pose.covariance, (6, 6)).diagonal())[[0, 1, 5]]
    assert (sigmas > 0.01).all() and (sigmas < 0.1).all()

    rig.node.create_timer(0.1, lambda: robot.link("map", "odom", Pose2D(0, 0), 5.0))
    assert rig.end("localizer", how=None) == 2
    assert "publishes map->odom" in rig.output("localizer")


def test_it_refuses_to_start_beside_a_map_server(rig, hall_map):
    rig.node.create_publisher(OccupancyGrid, "map", qos.latched())
    rig.start("localizer", {"map": hall_map, "robot": "diff_drive"})
    assert rig.end("localizer", how=None) == 2
    assert "tester already publishes /map" in rig.output("localizer")


@pytest.mark.skipif(
    "SAGE_NAV_SLOW_TESTS" not in os.environ, reason="it compiles for a minute: set SAGE_NAV_SLOW_TESTS"
)
def test_the_camera_finds_it_with_no_hint_and_again_after_it_is_carried(rig):
    renderer, lens = (
        make_renderer(load_map("demo").gaussians, "cpu"),
        ROBOT.camera.intrinsics.resized(160, 120),
    )
    robot = Standing(rig, "demo")
    for truth in (Pose2D(6.8, 5.3, 0.6), Pose2D(6.0, 5.0, -2.4)):
        seen = renderer.render(ROBOT.camera.map_from_camera(truth), lens)
        robot.image = (255 * seen.rgb).astype(np.uint8), seen.depth_m, lens
        rig.wait(lambda at=truth: robot.corrections and math.dist(robot.corrections[-1][:2], at[:2]) < 0.1)
    assert "view contradicts the map" in rig.output("localizer")
    assert len({round(pose.yaw) for pose in robot.corrections}) == 2  # and nowhere between
    assert rig.end("localizer") == 0
