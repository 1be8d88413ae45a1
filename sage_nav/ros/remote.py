"""A running navigator, seen and commanded from outside."""

from __future__ import annotations

from nav_msgs.msg import Path
from rclpy.parameter import Parameter
from std_msgs.msg import String

from sage_nav.api import Site
from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Pose2D
from sage_nav.msg import NavigationStatus
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import SageNode, init_ros
from sage_nav.ros.transforms import TfPoses, Transforms

_PERIOD_S = 0.1
_POSE_TIMEOUT_S = 2.0
_ABSENT = "no navigator is running in this domain and namespace"


class RemoteRobot:
    is_live = True

    def __init__(self, robot: RobotProfile, namespace: str) -> None:
        init_ros("-r", f"__ns:=/{namespace}")
        self.pose: Pose2D | None = None
        self.path: Array | None = None
        self._status: NavigationStatus | None = None
        self._node = node = SageNode("sage_viewer")
        self._poses = TfPoses(Transforms(node), robot, _POSE_TIMEOUT_S)
        self._instruction = node.create_publisher(String, topics.INSTRUCTION, qos.reliable())
        node.create_subscription(NavigationStatus, topics.STATUS, self._on_status, qos.latched())
        node.create_subscription(Path, topics.PATH, self._on_path, qos.latched())

    @property
    def message(self) -> str:
        return status.message if (status := self._live_status()) else f"{_ABSENT.capitalize()}."

    def send(self, text: str, site: Site) -> None:
        if (status := self._live_status()) is None:
            raise BadInput(_ABSENT)
        if status.map_id != site.scene.map_id:
            raise BadInput("the robot runs another map than this one; launch it anew on this map")
        self._instruction.publish(String(data=text))

    def stop(self) -> None:
        self._instruction.publish(String(data="stop"))

    def advance(self) -> None:
        node = self._node
        node.spin_for(_PERIOD_S)
        if (is_simulated := node.count_publishers("/clock") > 0) != node.get_parameter("use_sim_time").value:
            node.set_parameters([Parameter("use_sim_time", value=is_simulated)])
        self.pose = self._poses.pose(node.now_s())

    def _live_status(self) -> NavigationStatus | None:
        return self._status if self._node.count_publishers(topics.STATUS) else None

    def _on_status(self, status: NavigationStatus) -> None:
        self._status = status

    def _on_path(self, path: Path) -> None:
        self.path = messages.read_path(path) if path.poses else None
