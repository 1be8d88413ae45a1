"""Tells the outside what the Navigator is doing: the status, the reply, the path and the markers."""

from __future__ import annotations

import numpy as np
from nav_msgs.msg import Path
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from sage_nav.msg import NavigationStatus
from sage_nav.navigator import State, Status
from sage_nav.ros import messages, qos, scene_messages, topics
from sage_nav.ros.node import MAP_FRAME, SageNode
from sage_nav.scene import SceneMap


class Reporter:
    def __init__(self, node: SageNode, scene: SceneMap) -> None:
        self._node, self._map_id = node, scene.map_id
        self._reported = Status(message="")
        self._status = node.create_publisher(NavigationStatus, topics.STATUS, qos.latched())
        self._reply = node.create_publisher(String, topics.REPLY, qos.reliable())
        self._path = node.create_publisher(Path, topics.PATH, qos.latched())
        markers = node.create_publisher(MarkerArray, "sage_nav/markers", qos.latched())
        markers.publish(scene_messages.markers(scene))

    def report(self, status: Status) -> NavigationStatus | None:
        """The message that went out, if the status is new."""
        before, self._reported = self._reported, status
        if status is before:
            return None
        if status.path is not before.path:
            rows = np.empty((0, 3)) if status.path is None else status.path
            self._path.publish(messages.path(MAP_FRAME, rows))
        is_news = (status.errand, status.message) != (before.errand, before.message)
        if is_news and status.state is not State.PLANNING:
            self._node.get_logger().info(f"Said {status.message!r}")  # a label may hold control codes
            self._reply.publish(String(data=status.message))
        message = scene_messages.navigation_status(status, self._map_id, self._node.now_s())
        self._status.publish(message)
        return message
