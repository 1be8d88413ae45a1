"""Serves FollowPath from the built-in follower, for the simulator.

It refuses what Nav2's controller cannot follow, and ends a goal with the same status and code.
"""

from __future__ import annotations

import math

import numpy as np
from geometry_msgs.msg import Twist
from nav2_msgs.action import FollowPath
from pydantic import Field

from sage_nav.geometry import Array, Pose2D, Scan, arc_lengths
from sage_nav.navigator import FollowState, PurePursuit
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import MAP_FRAME, RobotParameters, SageNode, run_node
from sage_nav.ros.one_goal_server import OneGoalServer
from sage_nav.ros.sensing.obstacle_feed import ObstacleFeed
from sage_nav.ros.transforms import TfPoses, Transforms

_Result = FollowPath.Result

_CONTROL_S = 0.05
_MAX_SPACING_M = 0.5  # Nav2 stalls on a sparser path, or crashes
_MAX_START_M = 1.5  # a path that starts outside Nav2's local costmap is invalid
_PROGRESS_M, _PROGRESS_S = 0.5, 10.0  # Nav2's stock progress checker
_CODES = {
    FollowState.SUCCEEDED: _Result.NONE,
    FollowState.BLOCKED: _Result.PATIENCE_EXCEEDED,
    FollowState.BLIND: _Result.CONTROLLER_TIMED_OUT,
}


class FollowerParameters(RobotParameters):
    command_topic: str = Field(topics.SIM_COMMAND, min_length=1)
    pose_timeout_s: float = Field(2.0, gt=0)  # the navigator, which can wait and go on, notices first


class FollowerNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_follower")
        parameters = self.read_parameters(FollowerParameters)
        self._robot = load_robot(parameters.robot).simulated()
        self._pursuit = PurePursuit(self._robot)
        self._transforms = Transforms(self)
        self._poses = TfPoses(self._transforms, self._robot, parameters.pose_timeout_s)
        self._scan: Scan | None = None
        self._velocity = self.create_publisher(Twist, parameters.command_topic, qos.reliable(1))
        ObstacleFeed(self, self._robot, self._transforms, self._on_scan)
        self._server = OneGoalServer(
            self, FollowPath, topics.SIM_FOLLOW_PATH, self._on_goal, self.halt, _Result()
        )
        self.create_timer(_CONTROL_S, self._control)

    def halt(self) -> None:
        if self._server.busy:
            self._end(_Result.NONE)

    def _on_scan(self, scan: Scan) -> None:
        self._scan = scan

    def _on_goal(self, goal: FollowPath.Goal) -> None:
        now_s = self.now_s()
        path, pose = messages.read_path(goal.path), self._poses.pose(now_s)
        if goal.controller_id not in ("", "FollowPath"):
            self._end(_Result.INVALID_CONTROLLER)
        elif pose is None or (len(path) and goal.path.header.frame_id != MAP_FRAME):
            self._end(_Result.TF_ERROR)
        elif not _can_follow(path, pose):
            self._end(_Result.INVALID_PATH)
        else:
            self._goal_xy, self._progressed = path[-1, :2], (pose, now_s)
            self._pursuit.follow(path, now_s)

    def _control(self) -> None:
        if not self._server.busy:
            return
        now_s = self.now_s()
        pose = self._poses.pose(now_s)
        speed_mps, rate_radps = self._pursuit.command(pose, self._scan, now_s)
        state = self._pursuit.poll(now_s)
        if pose is None:
            self._end(_Result.TF_ERROR)
        elif state is not FollowState.FOLLOWING:
            self._end(_CODES.get(state, _Result.UNKNOWN), succeeded=state is FollowState.SUCCEEDED)
        elif not self._makes_progress(pose, now_s):
            self._end(_Result.FAILED_TO_MAKE_PROGRESS)
        else:
            self._velocity.publish(messages.twist(speed_mps, rate_radps))
            left_m = math.dist(pose[:2], self._goal_xy)
            self._server.publish_feedback(
                FollowPath.Feedback(distance_to_goal=left_m, speed=float(speed_mps))
            )

    def _makes_progress(self, pose: Pose2D, now_s: float) -> bool:
        if math.dist(pose[:2], self._progressed[0][:2]) > _PROGRESS_M:
            self._progressed = (pose, now_s)
        return now_s - self._progressed[1] <= _PROGRESS_S

    def _end(self, error_code: int, succeeded: bool = False) -> None:
        self._pursuit.cancel()
        self._velocity.publish(Twist())
        self._server.finish(_Result(error_code=error_code), succeeded=succeeded)


def _can_follow(path: Array, pose: Pose2D) -> bool:
    return bool(
        len(path)
        and np.isfinite(path).all()
        and math.dist(path[0, :2], pose[:2]) <= _MAX_START_M
        and (np.diff(arc_lengths(path)) <= _MAX_SPACING_M).all()
    )


def main() -> int:
    return run_node(FollowerNode)


if __name__ == "__main__":
    raise SystemExit(main())
