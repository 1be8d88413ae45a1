"""The way to the robot's motion service, which the bridge and its watchdog each open for themselves."""

from __future__ import annotations

import time
from typing import Any

from geometry_msgs.msg import Twist, Vector3

from sage_nav.errors import BadInput, MissingDependency
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos
from sage_nav.ros.node import SageNode
from sage_nav.ros.unitree.dialects import REQUEST_TOPICS, SPORT_TOPIC, STAND, Velocity, request_for

# The bridge says in a Bool whether it needs guarding, and the watchdog answers each with the same.
PULSE_TOPIC = "sage_nav/unitree/pulse"
ECHO_TOPIC = "sage_nav/unitree/echo"

_SOURCES = {"unitree_api": "unitree_ros2", "unitree_go": "unitree_ros2", "go2_interfaces": "go2_ros2_sdk"}


def message_type(package: str, name: str) -> Any:
    if (found := messages.installed_type(package, name)) is None:
        raise MissingDependency(
            f"this robot needs the messages of {package}: build {_SOURCES[package]} and source its workspace"
        )
    return found


def api_request(api_id: int, parameter: str = "") -> Any:
    request = message_type("unitree_api", "Request")(parameter=parameter)
    request.header.identity.id, request.header.identity.api_id = time.monotonic_ns(), api_id
    return request


class Link:
    def __init__(self, node: SageNode, robot: RobotProfile) -> None:
        if robot.drive == "twist":
            raise BadInput(f"{robot.name} is not driven as a Unitree: its drive is twist")
        request = (
            ("go2_interfaces", "WebRtcReq") if robot.drive == "go2_webrtc" else ("unitree_api", "Request")
        )
        self._drive, self._type = robot.drive, message_type(*request)
        self._requests = node.create_publisher(self._type, REQUEST_TOPICS[robot.drive], qos.reliable())
        if robot.drive == "go2_webrtc":  # its multiplexer puts the joystick first
            self._twists = node.create_publisher(Twist, "cmd_vel", qos.reliable(1))

    @property
    def is_heard(self) -> bool:
        return bool(self._requests.get_subscription_count())

    def send(self, velocity: Velocity) -> None:
        api_id, parameter = request_for(self._drive, velocity)
        if self._drive != "go2_webrtc":
            self._requests.publish(api_request(api_id, parameter))
        elif velocity == STAND:  # that driver drops a Twist of zero
            self._requests.publish(self._type(topic=f"rt{SPORT_TOPIC}", api_id=api_id))
        else:
            linear = Vector3(x=velocity.forward_mps, y=velocity.left_mps)
            self._twists.publish(Twist(linear=linear, angular=Vector3(z=velocity.turn_radps)))
