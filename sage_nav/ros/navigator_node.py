"""The Navigator on ROS: instructions and sensors in; FollowPath goals, permits and status out."""

from __future__ import annotations

import time
from collections import deque
from pathlib import Path

from pydantic import Field
from std_msgs.msg import String

from sage_nav.action import Navigate
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.language import is_stop
from sage_nav.navigator import Code, Guide, Lookout, Navigator, State
from sage_nav.robots import load_robot
from sage_nav.ros import qos, topics
from sage_nav.ros.follow_path_client import FollowPathClient
from sage_nav.ros.keep_out_mask import KeepOutMask
from sage_nav.ros.node import Inbox, SageNode, run_node
from sage_nav.ros.one_goal_server import OneGoalServer
from sage_nav.ros.reporter import Reporter
from sage_nav.ros.safety.estop import subscribe_to_estop
from sage_nav.ros.safety.flood import MAX_INSTRUCTIONS, REFUSAL, Flood
from sage_nav.ros.safety.interlock import Interlock, InterlockParameters
from sage_nav.ros.safety.permits import Permits
from sage_nav.ros.sensing.camera_feed import CameraFeed
from sage_nav.ros.transforms import TfPoses, Transforms
from sage_nav.ros.worker import Worker
from sage_nav.scene import Notebook, load_map
from sage_nav.settings import load_settings

_STEP_S = 0.05
_UNREAD = 10  # of a burst of instructions only the last are read; each replaces the one before
_FIRST_POSE_S = 15.0
_START_S = 30.0  # for the nodes that start beside this one
_COMPILING_S = 300.0  # for our localizer, in the first launch after an install
_RELAY_S = 5.0  # for the gate to listen for instructions


class NavigatorParameters(InterlockParameters):
    settings: str = ""
    dry_run: bool = False
    pose_timeout_s: float = Field(0.35, gt=0)
    server_timeout_s: float = Field(3.0, gt=0)


class NavigatorNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_navigator")
        self._given = parameters = self.read_parameters(NavigatorParameters)
        scene, robot = load_map(parameters.map), load_robot(parameters.robot)
        grid = scene.ground_floor()
        settings = load_settings(Path(parameters.settings) if parameters.settings else None)
        notebook = Notebook.of(parameters.map, scene)
        guide = Guide(scene, robot, settings, notebook.read())
        self._has_eyes = robot.camera.source != "none" and scene.gaussian_count > 0
        lookout = Lookout(scene, settings) if self._has_eyes else None
        self._serving = False
        simulated = self.get_parameter("use_sim_time").value or robot.command_topic == topics.SIM_COMMAND
        if scene.scale_source == "assumed" and not simulated:
            raise BadInput(
                f"the size of {parameters.map} is a guess, so no real robot drives on it: "
                "build it again with --camera-height or --distance"
            )

        self._wake = self.create_guard_condition(self._step)
        transforms = Transforms(self)
        self._poses = TfPoses(transforms, robot, parameters.pose_timeout_s)
        self._follower = FollowPathClient(self, parameters.follow_path_action, parameters.server_timeout_s)
        self._navigator = navigator = Navigator(
            guide,
            self._follower,
            TfPoses(transforms, robot, parameters.pose_timeout_s + parameters.patience_s),
            submit=Worker(self._wake.trigger).submit,
            lookout=lookout,
            notebook=notebook,
            simulated=simulated,
        )
        outside_action = parameters.follow_path_action if parameters.follower == "outside" else ""
        self._permits = Permits(self, outside_action, self._on_veto)
        self._interlock = Interlock(
            self, parameters, robot, grid, transforms, self._permits, navigator.observe_scan
        )
        self._camera = CameraFeed(self, robot, transforms, navigator.observe_view, enabled=False)
        self._keep_outs = KeepOutMask(self, grid.frame)
        self._reporter = Reporter(self, scene)
        subscribe_to_estop(self, topics.RELAYED_ESTOP if parameters.gate else topics.ESTOP, self._on_estop)

        guide.warm_up()
        if lookout is not None:
            lookout.warm_up()
        self.create_wall_timer(_STEP_S, self._step)
        self._wait_for_the_rest()
        self._serve()

    def halt(self) -> None:
        self._cancel()
        self._serving = False

    def is_settled(self) -> bool:
        return not self._follower.is_driving(self.now_s())

    def _wait_for_the_rest(self) -> None:
        """So that an instruction sent as soon as someone listens is not refused while the rest starts."""
        log = self.get_logger()
        if not self.spin_until(lambda: self._interlock.is_ready(self.now_s()), _START_S):
            log.warning("Nav2, the gate or the obstacle sensor is not up. Try `sage-nav doctor`.")
        self.spin_until(lambda: not self._is_localizer_loading(), _COMPILING_S)
        if not self.spin_until(lambda: self._poses.pose(self.now_s()), _FIRST_POSE_S):
            log.warning("tf gives no fresh map->odom->base; the robot will not move without.")

    def _is_localizer_loading(self) -> bool:
        is_there = (topics.LOCALIZER, self.get_namespace()) in self.get_node_names_and_namespaces()
        return is_there and not self.count_publishers("map")

    def _serve(self) -> None:
        """Nothing listens for instructions before this, so none is queued to start the robot later."""
        self._flood = Flood()
        topic = topics.RELAYED_INSTRUCTION if self._given.gate else topics.INSTRUCTION
        self._instructions = Inbox(self, String, topic, self._on_instruction, qos.reliable(MAX_INSTRUCTIONS))
        self._unread: deque[tuple[str, bool]] = deque(maxlen=_UNREAD)
        # The first status means ready, and a gate listens only once it has found this node listening.
        self.spin_until(lambda: self.count_subscribers(topics.INSTRUCTION), _RELAY_S)
        self._serving = True
        superseded = Navigate.Result(
            code=Code.SUPERSEDED.value, message="A newer instruction replaced this one."
        )
        self._server = OneGoalServer(self, Navigate, topics.NAVIGATE, self._on_goal, self._cancel, superseded)

    def _step(self) -> None:
        if not self._serving:
            self._permit(self.now_s())  # the gate answers only once it hears this node
            return
        self._read_instructions()  # no plan is adopted that a waiting "stop" would end
        self._permits.verdicts.catch_up()  # after a stall of this node, the gate would seem silent
        navigator, now_s = self._navigator, self.now_s()
        navigator.hold(self._interlock.hold(now_s), now_s)
        self._pause_or_resume(pose := self._poses.pose(now_s), now_s)
        navigator.step(now_s)
        self._end_a_dry_run(now_s)
        self._announce()
        if pose is not None:  # before there is one, Nav2 would log an error for each costmap
            self._keep_outs.show(navigator.keep_outs)
        self._interlock.camera.watch(self._has_eyes and navigator.status.state is State.DRIVING)
        self._camera.enable(navigator.wants_view)

    def _pause_or_resume(self, pose: Pose2D | None, now_s: float) -> None:
        if pose is None or self._interlock.silence(now_s) or self._given.dry_run:
            self._follower.pause()
        else:
            self._follower.resume(pose, now_s)

    def _end_a_dry_run(self, now_s: float) -> None:
        status = self._navigator.status
        if self._given.dry_run and status.may_move:
            self._navigator.cancel(
                now_s, f"Dry run, so I stay here. The plan: {status.message}", Code.DRY_RUN
            )

    def _on_instruction(self, message: String) -> None:
        """Only counts and keeps it, so that a flood is seen for what it is however slow this computer."""
        self._unread.append((message.data, self._flood.is_one_too_many(time.monotonic())))
        self._wake.trigger()

    def _read_instructions(self) -> None:
        self._instructions.catch_up()
        while self._unread:
            text, flooded = self._unread.popleft()
            if flooded and self._navigator.status.code is Code.TOO_MANY:  # it stands, and has said why
                continue
            if not is_stop(text):  # an action goal that "stop" ends is told so
                self._server.supersede()
            self._instruct(text, best=False, flooded=flooded)

    def _on_goal(self, goal: Navigate.Goal) -> None:
        self._instruct(goal.instruction, goal.best, self._flood.is_one_too_many(time.monotonic()))

    def _instruct(self, text: str, best: bool, flooded: bool) -> None:
        if self._serving:
            self._navigator.instruct(text, self.now_s(), best=best)
            if flooded:
                self._navigator.cancel(self.now_s(), REFUSAL, Code.TOO_MANY)
            self._announce()

    def _cancel(self) -> None:
        self._navigator.cancel(self.now_s())
        self._announce()

    def _on_estop(self, on: bool) -> None:
        self._navigator.set_estop(on, self.now_s())
        self._announce()

    def _on_veto(self, errand: int, code: Code, message: str) -> None:
        if self._serving and self._navigator.status.active:
            self._read_instructions()  # if the cause is a waiting "stop", that gives the only reply
            if self._navigator.status.errand == errand:
                self._navigator.cancel(self.now_s(), message, code)
                self._announce()

    def _permit(self, now_s: float) -> None:
        status, follower = self._navigator.status, self._follower
        may_move = status.may_move and follower.is_at_work(now_s, self._given.sensor_timeout_s)
        self._permits.issue(status.errand, may_move, follower.open_goal, now_s)

    def _announce(self) -> None:
        """To the gate first."""
        if not self._serving:
            return
        self._permit(self.now_s())
        status = self._navigator.status
        if (message := self._reporter.report(status)) is None:
            return
        if status.active:
            self._server.publish_feedback(Navigate.Feedback(status=message))
        else:
            result = Navigate.Result(code=message.code, message=message.message, target_id=message.target_id)
            self._server.finish(result, succeeded=status.state is State.ARRIVED)


def main() -> int:
    return run_node(NavigatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
