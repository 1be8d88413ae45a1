"""The topics of the sensors that the simulated robot's real counterpart has, and of no others."""

from __future__ import annotations

from collections.abc import Collection

from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Array, Intrinsics, Pose2D, Scan
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos, sensors, topics
from sage_nav.ros.node import SageNode

SCANNER_FRAME = "laser"
CAMERA_FRAME = "camera_optical"


class SimulatedSensors:
    def __init__(self, node: SageNode, robot: RobotProfile, elsewhere: Collection[str] = ()) -> None:
        """`elsewhere` are the streams that the simulator publishes by itself."""
        self._robot, camera = robot, robot.camera
        streams = {
            "scan": (LaserScan, robot.obstacle_source == "scan" and robot.scanner.topic),
            "cloud": (PointCloud2, robot.obstacle_source == "cloud" and robot.lidar.topic),
            "color": (Image, camera.topic),
            "depth": (Image, camera.depth_topic),
            "info": (CameraInfo, camera.info_topic),
        }
        self._out = {
            name: node.create_publisher(message_type, topic, qos.reliable(1))
            for name, (message_type, topic) in streams.items()
            if topic and name not in elsewhere
        }
        self.silenced: list[str] = []
        node.create_subscription(String, topics.SIM_SILENCE, self._on_silence, qos.reliable())
        node.create_publisher(TFMessage, "tf_static", qos.latched()).publish(_mounts(robot))

    def are_images_wanted(self) -> bool:
        return any(self._out[name].get_subscription_count() for name in self._out.keys() & {"color", "depth"})

    def send_scan(self, scan: Scan, now_s: float) -> None:
        header = messages.header(SCANNER_FRAME, now_s)
        self._send("scan", sensors.laser_scan(header, scan, self._robot.scanner.max_range_m))

    def send_cloud(self, points: Array, now_s: float) -> None:
        self._send("cloud", sensors.point_cloud(messages.header(SCANNER_FRAME, now_s), points))

    def send_info(self, intrinsics: Intrinsics, now_s: float) -> None:
        self._send("info", sensors.camera_info(messages.header(CAMERA_FRAME, now_s), intrinsics))

    def send_color(self, rgb: Array, now_s: float) -> None:
        self._send("color", sensors.color_image(messages.header(CAMERA_FRAME, now_s), rgb))

    def send_depth(self, depth_m: Array, now_s: float) -> None:
        self._send("depth", sensors.depth_image(messages.header(CAMERA_FRAME, now_s), depth_m))

    def _on_silence(self, message: String) -> None:
        """To try out a failure: any of odometry, scan, cloud, color and depth. No words bring all back."""
        self.silenced = message.data.split()

    def _send(self, stream: str, message: object) -> None:
        if stream in self._out and stream not in self.silenced:
            self._out[stream].publish(message)


def _mounts(robot: RobotProfile) -> TFMessage:
    base = messages.header(robot.base_frame)
    if robot.obstacle_source == "cloud":
        scanner = messages.spatial_transform(base, SCANNER_FRAME, robot.lidar.base_from_sensor)
    else:
        scanner = messages.planar_transform(base, SCANNER_FRAME, Pose2D(0.0, 0.0), robot.scanner.height_m)
    camera = messages.spatial_transform(base, CAMERA_FRAME, robot.camera.base_from_sensor)
    return TFMessage(transforms=[scanner, camera])
