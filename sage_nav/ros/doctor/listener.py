"""Listens to a ROS system for a few seconds."""

from __future__ import annotations

from functools import partial
from typing import Any

import rclpy
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from rclpy.topic_endpoint_info import TopicEndpointInfo
from sensor_msgs.msg import PointCloud2
from tf2_msgs.msg import TFMessage

from sage_nav.capture import decode_cloud
from sage_nav.geometry import Array, Pose2D, transform_points
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.doctor.findings import Endpoint, Heard, Observation, Placed, Topic
from sage_nav.ros.doctor.streams import streams_of
from sage_nav.ros.node import DISCOVERY_S, SageNode
from sage_nav.ros.sensing.camera_feed import CameraFeed
from sage_nav.ros.sensing.feed import Feed
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.transforms import Transforms

_NAME = "sage_doctor"
_MATCHING_S = 1.0  # for new subscriptions to be served
_FIRST_MESSAGE_S = 8.0  # until a topic that is offered counts as silent
_FEEDS_S = 4.0  # for a feed that still lacks its tf or its camera info
_QUEUE = 200


def listen(robot: RobotProfile, namespace: str, listen_s: float) -> Observation:
    rclpy.init(args=["--ros-args", "-r", f"__ns:=/{namespace}", "--log-level", "fatal"])
    try:
        return _Listener(robot, listen_s).observe()
    finally:
        rclpy.try_shutdown()


class _Listener(SageNode):
    def __init__(self, robot: RobotProfile, listen_s: float) -> None:
        super().__init__(_NAME)
        self.spin_for(DISCOVERY_S)
        if self.count_subscribers(topics.SIM_COMMAND):
            robot = robot.simulated()
        self.set_parameters([Parameter("use_sim_time", value=bool(self.count_publishers("/clock")))])
        self._seen = Observation(robot, listen_s)
        self._counting = False
        self._heard: dict[str, list[Heard]] = {}
        self._unsubscribed = {stream.topic for stream in streams_of(robot)}
        self._awaited: set[str] = set()

    def observe(self) -> Observation:
        seen = self._seen
        self._subscribe()
        self.spin_for(_MATCHING_S)
        self.spin_until(self._has_heard_all_offered, _FIRST_MESSAGE_S)
        self._counting, began_s = True, self.now_s()
        self.spin_for(seen.listened_s)
        self._counting = False
        if self.now_s() > began_s:  # rates count by the robot's clock: a simulator may run slowly
            seen.listened_s = self.now_s() - began_s
        self._try_feeds()
        seen.nodes = self._neighbours()
        seen.topics = self._topics()
        return seen

    def _subscribe(self) -> None:
        self.create_subscription(TFMessage, "tf", partial(self._on_tf, False), qos.best_effort(_QUEUE))
        self.create_subscription(TFMessage, "tf_static", partial(self._on_tf, True), qos.latched(_QUEUE))
        if status_type := self._type_on(topics.STATUS):
            self.create_subscription(status_type, topics.STATUS, self._on_status, qos.latched())

    def _has_heard_all_offered(self) -> bool:
        """Also subscribes to each stream as soon as it is offered."""
        for name in sorted(self._unsubscribed):
            if message_type := self._type_on(name):
                self._unsubscribed.remove(name)
                self._awaited.add(name)
                self.create_subscription(
                    message_type, name, partial(self._on_message, name), qos.best_effort(20)
                )
        return not self._awaited

    def _try_feeds(self) -> None:
        """Only after the rates are taken: decoding takes time."""
        robot, transforms = self._seen.robot, Transforms(self)
        working: set[str] = set()
        feeds = {
            "obstacles": ObstacleFeed(self, robot, transforms, lambda _: working.add("obstacles")),
            "camera": CameraFeed(self, robot, transforms, lambda _: working.add("camera")),
        }
        clouds = _CloudFeed(self, robot, transforms)

        def faults() -> dict[str, str]:
            return {check: feed.fault for check, feed in feeds.items() if feed.fault and check not in working}

        self.spin_for(_MATCHING_S)
        self.spin_until(lambda: not faults(), _FEEDS_S)
        self._seen.faults, self._seen.cloud = faults(), clouds.points

    def _type_on(self, topic: str) -> Any:
        """None if nothing publishes there, or its type is not installed here."""
        for publisher in self.get_publishers_info_by_topic(self.resolve_topic_name(topic)):
            package, _, name = publisher.topic_type.partition("/msg/")
            if name and (message_type := messages.installed_type(package, name)):
                return message_type
        return None

    def _on_message(self, topic: str, message: Any) -> None:
        self._awaited.discard(topic)
        if self._counting:
            stamp_s = messages.seconds(message.header.stamp) if hasattr(message, "header") else None
            self._heard.setdefault(topic, []).append(Heard(self.now_s(), stamp_s))

    def _on_tf(self, static: bool, message: TFMessage) -> None:
        for each in message.transforms if static or self._counting else ():
            pose = Pose2D.from_matrix(messages.read_transform(each))
            heard = Heard(self.now_s(), messages.seconds(each.header.stamp))
            placed = Placed(each.header.frame_id.lstrip("/"), pose, heard, static)
            self._seen.frames.setdefault(each.child_frame_id.lstrip("/"), []).append(placed)

    def _on_status(self, status: Any) -> None:
        self._seen.map_id = status.map_id

    def _neighbours(self) -> list[str]:
        nodes = self.get_node_names_and_namespaces()
        return [name for name, namespace in nodes if namespace == self.get_namespace() and name != _NAME]

    def _topics(self) -> dict[str, Topic]:
        """Each by its full name and, within the namespace, by its relative one."""
        prefix, found = self.get_namespace().rstrip("/") + "/", {}
        for name, _ in self.get_topic_names_and_types():
            short = name.removeprefix(prefix)
            found[name] = found[short] = Topic(
                _endpoints(self.get_publishers_info_by_topic(name)),
                _endpoints(self.get_subscriptions_info_by_topic(name)),
                self._heard.get(name) or self._heard.get(short, []),
            )
        return found


class _CloudFeed(Feed):
    def __init__(self, node: SageNode, robot: RobotProfile, transforms: Transforms) -> None:
        super().__init__(node, robot, transforms)
        self.points: Array | None = None
        if robot.obstacle_source == "cloud":
            self._subscribe(PointCloud2, robot.lidar.topic, self._keep)

    def _keep(self, cloud: PointCloud2, stamp_s: float) -> None:
        placement = self._place(cloud.header.frame_id, stamp_s, self._robot.lidar)
        self.points = transform_points(placement.base_from_frame, decode_cloud(cloud))


def _endpoints(infos: list[TopicEndpointInfo]) -> list[Endpoint]:
    return [
        Endpoint(
            info.node_name,
            info.topic_type.rpartition("/")[2],
            info.qos_profile.reliability == ReliabilityPolicy.RELIABLE,
            info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
        )
        for info in infos
        if info.node_name != _NAME
    ]
