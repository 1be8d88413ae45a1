"""The Navigator on ROS: instructions in, FollowPath goals and status out."""

from __future__ import annotations

import threading
import time
import traceback
from pathlib import Path
from queue import SimpleQueue

import numpy as np
import rclpy
from nav_msgs.msg import Path as PathMessage
from pydantic import Field
from rclpy.event_handler import SubscriptionEventCallbacks
from std_msgs.msg import Bool, String
from visualization_msgs.msg import MarkerArray

from sage_nav.action import Navigate
from sage_nav.language import is_stop
from sage_nav.msg import NavigationStatus
from sage_nav.navigator import Answer, Code, Guide, Navigator, Request, State, Status
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, scene_messages
from sage_nav.ros.follow_path_client import FollowPathClient
from sage_nav.ros.node import MAP_FRAME, MapParameters, SageNode, run_node
from sage_nav.ros.one_goal_server import OneGoalServer
from sage_nav.ros.transforms import TfPoses, Transforms
from sage_nav.scene import load_map
from sage_nav.settings import load_settings

_STEP_S = 0.05
_FIRST_POSE_S = 15.0


class NavigatorParameters(MapParameters):
    settings: str = ""
    follow_path_action: str = Field("follow_path", min_length=1)  # a remap rule does not rename an action
    pose_timeout_s: float = Field(0.5, gt=0)
    server_timeout_s: float = Field(3.0, gt=0)


class NavigatorNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_navigator")
        parameters = self.read_parameters(NavigatorParameters)
        scene, robot = load_map(parameters.map), load_robot(parameters.robot)
        scene.ground_floor()
        guide = Guide(scene, robot, load_settings(Path(parameters.settings) if parameters.settings else None))
        poses = TfPoses(Transforms(self), robot, parameters.pose_timeout_s)
        self._follower = FollowPathClient(self, parameters.follow_path_action, parameters.server_timeout_s)
        self._navigator = Navigator(guide, self._follower, poses)
        self._map_id = scene.map_id
        self._serving = False
        self._reported = Status(message="")

        self._status = self.create_publisher(NavigationStatus, "sage_nav/status", qos.latched())
        self._reply = self.create_publisher(String, "sage_nav/reply", qos.reliable())
        self._path = self.create_publisher(PathMessage, "sage_nav/path", qos.latched())
        self.create_publisher(MarkerArray, "sage_nav/markers", qos.latched()).publish(
            scene_messages.markers(scene)
        )
        self._subscribe_to_estop()

        guide.warm_up()
        self._wait_for_a_pose(poses)
        self._serve()

    def _wait_for_a_pose(self, poses: TfPoses) -> None:
        """So that an instruction sent as soon as someone listens is not refused while the rest starts."""
        deadline_s = time.monotonic() + _FIRST_POSE_S
        while poses.pose(self.now_s()) is None:
            if time.monotonic() > deadline_s:
                self.get_logger().warning(
                    "tf gives no fresh map->odom->base; the robot will not move without."
                )
                return
            rclpy.spin_once(self, timeout_sec=_STEP_S)

    def _serve(self) -> None:
        """Nothing listens for instructions before this, so none is queued to start the robot later."""
        self._serving = True
        self._requests: SimpleQueue[Request] = SimpleQueue()
        threading.Thread(target=self._think, daemon=True).start()
        self.create_subscription(String, "sage_nav/instruction", self._on_instruction, qos.reliable())
        superseded = Navigate.Result(
            code=Code.SUPERSEDED.value, message="A newer instruction replaced this one."
        )
        self._server = OneGoalServer(
            self, Navigate, "sage_nav/navigate", self._on_goal, self._cancel, superseded
        )
        self.create_wall_timer(_STEP_S, lambda: self._report(self._navigator.step(self.now_s())))

    def halt(self) -> None:
        self._serving = False
        self._cancel()

    def is_settled(self) -> bool:
        return not self._follower.is_driving(self.now_s())

    def _subscribe_to_estop(self) -> None:
        """Best effort hears every publisher, reliable loses nothing, and latched hears an earlier stop."""
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        for profile in (qos.best_effort(10), qos.reliable(), qos.latched()):
            self.create_subscription(Bool, "sage_nav/estop", self._on_estop, profile, event_callbacks=quiet)

    def _on_estop(self, message: Bool) -> None:
        status = self._navigator.set_estop(message.data, self.now_s())
        if self._serving:
            self._report(status)

    def _on_instruction(self, message: String) -> None:
        if not is_stop(message.data):  # an action goal that "stop" ends is told so
            self._server.supersede()
        self._accept(message.data, best=False)

    def _on_goal(self, goal: Navigate.Goal) -> None:
        self._accept(goal.instruction, best=goal.best)

    def _cancel(self) -> None:
        self._report(self._navigator.cancel(self.now_s()))

    def _accept(self, text: str, best: bool) -> None:
        if request := self._navigator.accept(text, self.now_s(), best=best):
            self._requests.put(request)
        self._report(self._navigator.status)

    def _think(self) -> None:
        """The planning thread. A model or an LLM may take seconds, and a stop must not wait for it."""
        while True:
            request = self._requests.get()
            if not self._navigator.awaits(request):
                continue
            try:
                answer = self._navigator.think(request)
            except Exception as error:  # the thread has to outlive it, or every later errand would hang
                self.get_logger().error(traceback.format_exc())
                answer = Answer(Code.ERROR, f"Planning failed: {error}")
            self.executor.create_task(self._adopt, request, answer)

    def _adopt(self, request: Request, answer: Answer) -> None:
        if self._serving:
            self._report(self._navigator.adopt(request, answer, self.now_s()))

    def _report(self, status: Status) -> None:
        before, self._reported = self._reported, status
        if status is before:
            return
        if status.path is not before.path:
            self._path.publish(
                messages.path(MAP_FRAME, np.empty((0, 3)) if status.path is None else status.path)
            )
        if status.state is not State.PLANNING and (status.errand, status.message) != (
            before.errand,
            before.message,
        ):
            self.get_logger().info(status.message)
            self._reply.publish(String(data=status.message))
        message = scene_messages.navigation_status(status, self._map_id, self.now_s())
        self._status.publish(message)
        if status.active:
            self._server.publish_feedback(Navigate.Feedback(status=message))
        else:
            result = Navigate.Result(code=message.code, message=message.message, target_id=message.target_id)
            self._server.finish(result, succeeded=status.state is State.ARRIVED)


def main() -> int:
    return run_node(NavigatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
