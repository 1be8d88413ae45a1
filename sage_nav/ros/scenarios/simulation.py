"""Any simulator, through /clock, simulation_interfaces and a few topics."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import Any

from geometry_msgs.msg import Pose, Vector3
from rclpy.client import Client
from rclpy.publisher import Publisher
from simulation_interfaces.msg import EntityState, Result
from simulation_interfaces.srv import GetEntityState, ResetSimulation, SetEntityState
from std_msgs.msg import String, UInt32
from visualization_msgs.msg import Marker

from sage_nav.errors import SageNavError
from sage_nav.geometry import Pose2D
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import MAP_FRAME, SageNode
from sage_nav.ros.scenarios.scenario import Box

_ASK_AGAIN_S = 30.0
_ANSWER_S = 120.0  # of wall time, for any peer, and for the clock to tick


class Failure(SageNavError):
    """A scenario did not go as written."""

    exit_status = 1


class Simulation:
    """Every call blocks, and spins the node while it does."""

    def __init__(self, node: SageNode, entity: str) -> None:
        self._node, self._entity = node, entity
        self._reset = node.create_client(ResetSimulation, topics.RESET_SIMULATION)
        self._get_state = node.create_client(GetEntityState, topics.GET_ENTITY_STATE)
        self._set_state = node.create_client(SetEntityState, topics.SET_ENTITY_STATE)
        self._boxes = node.create_publisher(Marker, topics.SIM_BOX, qos.reliable())
        self._silence = node.create_publisher(String, topics.SIM_SILENCE, qos.reliable())
        self._box_ids = itertools.count(1)
        self.contacts: int | None = None  # where the simulator counts them
        node.create_subscription(UInt32, topics.SIM_CONTACTS, self._on_contacts, qos.latched())

    def is_up(self) -> bool:
        return (
            all(client.service_is_ready() for client in (self._reset, self._get_state, self._set_state))
            and self._node.now_s() > 0
            and self._node.count_publishers(topics.SIM_COMMAND) > 0
            and (self.contacts is not None or not self._node.count_publishers(topics.SIM_CONTACTS))
        )

    def wait_for(self, condition: Callable[[], object], what: str, wall_s: float = _ANSWER_S) -> None:
        if not self._node.spin_until(condition, wall_s):
            raise SageNavError(f"waited {wall_s:g} s in vain for {what}")

    def let_pass(self, simulated_s: float) -> float:
        """The time that did pass. It is counted tick by tick, since a reset may set the clock back."""
        passed_s = 0.0
        while passed_s < simulated_s:
            passed_s += max(self._next_tick_s(), 0.0)
        return passed_s

    def send(self, publisher: Publisher, message: object) -> None:
        self.wait_for(publisher.get_subscription_count, f"a listener on {publisher.topic_name}")
        publisher.publish(message)

    def reset(self) -> None:
        """Not the clock, where the simulator can tell them apart: every node would lose its transforms."""
        scope = ResetSimulation.Request.SCOPE_STATE | ResetSimulation.Request.SCOPE_SPAWNED
        self._call(self._reset, ResetSimulation.Request(scope=scope))

    def place(self, pose: Pose2D) -> None:
        state = EntityState(pose=messages.pose(pose))
        state.pose.position.z = self._spatial_pose().position.z
        request = SetEntityState.Request(entity=self._entity, state=state)
        for flag in {"set_pose", "set_twist"} & set(request.get_fields_and_field_types()):  # from version 2
            setattr(request, flag, True)
        self._call(self._set_state, request)

    def true_pose(self) -> Pose2D:
        return messages.read_pose(self._spatial_pose())

    def add_box(self, box: Box) -> None:
        x, y, z = box.size
        marker = Marker(header=messages.header(MAP_FRAME), id=next(self._box_ids), type=Marker.CUBE)
        marker.pose, marker.scale = messages.pose(Pose2D(*box.center, box.yaw)), Vector3(x=x, y=y, z=z)
        self.send(self._boxes, marker)

    def silence(self, streams: Iterable[str]) -> None:
        """These, and no others."""
        self.send(self._silence, String(data=" ".join(streams)))

    def _on_contacts(self, message: UInt32) -> None:
        self.contacts = message.data

    def _next_tick_s(self) -> float:
        before_s = self._node.now_s()
        self.wait_for(lambda: self._node.now_s() != before_s, "/clock to advance")
        return self._node.now_s() - before_s

    def _spatial_pose(self) -> Pose:
        return self._call(self._get_state, GetEntityState.Request(entity=self._entity)).state.pose

    def _call(self, client: Client, request: object) -> Any:
        """Asked again after a long silence: a server drops its answer to a client not yet found."""
        for _ in range(round(_ANSWER_S / _ASK_AGAIN_S)):
            if self._node.spin_until((answer := client.call_async(request)).done, _ASK_AGAIN_S):
                if (result := answer.result().result).result != Result.RESULT_OK:
                    raise Failure(f"{client.srv_name} refused: {result.error_message}")
                return answer.result()
        raise SageNavError(f"waited {_ANSWER_S:g} s in vain for an answer from {client.srv_name}")
