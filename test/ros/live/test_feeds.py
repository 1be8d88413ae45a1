"""The feeds, in the test's own node, on messages as drivers send them."""

import io
import math
import struct
import time

import numpy as np
import pytest
from PIL import Image as Picture
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan, PointCloud2
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Intrinsics, Pose2D, camera_pose
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos, sensors
from sage_nav.ros.sensing.camera_feed import CameraFeed
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.transforms import Transforms

ODOM_FROM_BASE = Pose2D(4.0, 1.0, 2.0)
BASE_FROM_CAMERA = camera_pose((0.2, 0.0, 0.4), 0.0)
LENS = Intrinsics.from_fov(160, 120, 1.2)


@pytest.fixture
def feed(rig):
    """Starts a feed, and publishes the messages with tf until it gives something."""
    rig.node.now_s = time.time
    transforms, base = Transforms(rig.node), messages.header("base_link")
    mounts = [
        messages.spatial_transform(base, "color", BASE_FROM_CAMERA),
        messages.spatial_transform(base, "depth", camera_pose((0.2, 0.3, 0.4), 0.0)),
        messages.planar_transform(base, "laser", Pose2D(0.1, 0.0)),
    ]
    rig.node.create_publisher(TFMessage, "tf_static", qos.latched()).publish(TFMessage(transforms=mounts))
    tf = rig.node.create_publisher(TFMessage, "tf", qos.reliable())

    def feed(kind, keys, sent, until=lambda given, feed: given):
        given = []
        started = kind(
            rig.node, RobotProfile(name="test", radius_m=0.3, height_m=0.6, **keys), transforms, given.append
        )
        outlets = {
            name: rig.node.create_publisher(type(m), name, qos.best_effort()) for name, m in sent.items()
        }

        def publish():
            odometry = messages.planar_transform(
                messages.header("odom", time.time()), "base_link", ODOM_FROM_BASE
            )
            turret = messages.planar_transform(
                messages.header("base_link", time.time() - 0.01), "turret", Pose2D(0.2, 0)
            )
            tf.publish(TFMessage(transforms=[odometry, turret]))
            for name, message in sent.items():
                outlets[name].publish(message)

        rig.node.create_timer(0.05, publish)
        rig.wait(lambda: until(given, started))
        return given, started

    return feed


def compressed(frame, pixels, image_format, prefix=b""):
    png = io.BytesIO()
    Picture.fromarray(pixels).save(png, "PNG")
    return CompressedImage(header=messages.header(frame), format=image_format, data=prefix + png.getvalue())


def info(intrinsics, distortion=()):
    message = sensors.camera_info(messages.header("color"), intrinsics)
    message.d = list(distortion)
    return message


def test_a_scan_with_no_stamp_and_a_post_of_the_robot_in_it(feed):
    message = LaserScan(header=messages.header("laser"), angle_increment=math.pi / 2, range_max=9.0)
    message.ranges = [1.0, 0.1, math.inf]
    (scan, *_), _ = feed(ObstacleFeed, {}, {"scan": message})
    np.testing.assert_allclose(scan.ranges_m, [1.1, math.nan, math.inf], atol=1e-6)
    assert abs(scan.stamp_s - time.time()) < 60


def test_a_scan_that_is_newer_than_its_moving_mount(feed):
    message = LaserScan(header=messages.header("turret"), range_max=9.0, ranges=[1.0])
    (scan, *_), _ = feed(ObstacleFeed, {}, {"scan": message})
    assert scan.ranges_m == pytest.approx([1.2])


def test_a_scan_with_no_reach_is_no_empty_room(feed):
    message = LaserScan(header=messages.header("laser"), ranges=[1.0])
    given, _ = feed(ObstacleFeed, {}, {"scan": message}, lambda _, f: "range_max" in str(f.fault))
    assert not given


def test_a_cloud_in_the_odom_frame_under_a_raised_base(feed):
    in_base = np.array(
        [[2.0, 0, 0.3], [0, 1, 0.0], [0, -1, 2.4], [0.1, 0.1, 0.3]]
    )  # a post, floor, ceiling, itself
    points = np.column_stack([ODOM_FROM_BASE.apply(in_base[:, :2]), in_base[:, 2] - 0.35])
    keys = {"obstacle_source": "cloud", "base_height_m": 0.35}
    (scan, *_), _ = feed(ObstacleFeed, keys, {"points": sensors.point_cloud(messages.header("odom"), points)})
    np.testing.assert_allclose(scan.points, [[2, 0]], atol=1e-5)


def test_compressed_depth_as_the_obstacle_source(feed):
    topic, header = "depth/compressedDepth", struct.pack("<iff", 0, 0, 0)
    wall = compressed("color", np.full((60, 80), 1500, np.uint16), "16UC1; compressedDepth", header)
    keys = {"obstacle_source": "depth", "camera": {"depth_topic": topic}}
    (scan, *_), _ = feed(ObstacleFeed, keys, {topic: wall, "camera/color/camera_info": info(LENS)})
    assert len(scan.points) > 50 and scan.points[:, 0] == pytest.approx(1.7, abs=1e-3)
    assert np.isnan(scan.ranges_m[np.abs(scan.angles_rad) > 0.6]).all()


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (PointCloud2(header=messages.header("laser")), "fields"),
        (sensors.point_cloud(messages.header("nowhere"), np.ones((1, 3))), "nowhere"),
        (sensors.point_cloud(messages.header("laser"), np.zeros((9, 3))), "neither an obstacle"),
    ],
)
def test_a_useless_cloud_counts_as_silence(feed, message, cause):
    given, _ = feed(
        ObstacleFeed, {"obstacle_source": "cloud"}, {"points": message}, lambda _, f: cause in str(f.fault)
    )
    assert not given


def test_a_large_distorted_image_comes_small_and_straight_until_switched_off(feed, rig):
    lens, k1, ray = Intrinsics.from_fov(1280, 720, 1.3), -0.3, np.array([0.6, 0.25])
    col, row = np.rint(lens.project(np.append(ray * (1 + k1 * ray @ ray), 1))).astype(int)
    pixels = np.zeros((720, 1280, 3), np.uint8)
    pixels[row - 3 : row + 4, col - 3 : col + 4, 0] = 255
    sent = {
        "rgb/compressed": compressed("color", pixels, "png"),
        "camera/color/camera_info": info(lens, [k1]),
    }
    (view, *_), camera = feed(CameraFeed, {"camera": {"topic": "rgb/compressed"}}, sent)
    spot = np.argwhere(view.rgb[..., 0] > 128).mean(axis=0)[::-1]
    assert spot == pytest.approx(view.intrinsics.project(np.append(ray, 1)), abs=0.8)
    assert view.rgb.shape == (360, 640, 3) and view.depth_m is None
    np.testing.assert_allclose(view.base_from_camera, BASE_FROM_CAMERA, atol=1e-9)
    camera.enable(False)
    assert not any(each.msg_type in (Image, CompressedImage, CameraInfo) for each in rig.node.subscriptions)


def test_depth_from_another_lens_and_place_lands_on_the_colour(feed):
    depth_lens, depth_m = Intrinsics.from_fov(100, 100, 1.4), np.zeros((100, 100), np.float32)
    depth_m[45:55, 45:55] = 2.0  # straight ahead of a camera that sits 0.3 m to the left
    sent = {
        "camera/color/image_raw": sensors.color_image(
            messages.header("color"), np.zeros((120, 160, 3), np.uint8)
        ),
        "camera/depth/image_raw": sensors.depth_image(messages.header("depth"), depth_m),
        "camera/color/camera_info": info(LENS),
        "depth_info": info(depth_lens),
    }
    keys = {"camera": {"depth_info_topic": "depth_info"}}
    given, _ = feed(CameraFeed, keys, sent, lambda given, _: given and given[-1].depth_m is not None)
    spot = np.argwhere(given[-1].depth_m > 0).mean(axis=0)[::-1]
    assert spot == pytest.approx(LENS.project(np.array([-0.3, 0, 2])), abs=1)
