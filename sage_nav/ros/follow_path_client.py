"""The hand-over to Nav2: a PathFollower that sends FollowPath goals and never waits."""

from __future__ import annotations

from action_msgs.msg import GoalStatus
from nav2_msgs.action import FollowPath
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.task import Future

from sage_nav.geometry import Array
from sage_nav.navigator import FollowState
from sage_nav.ros import messages
from sage_nav.ros.node import MAP_FRAME, SageNode

_FAULTS = {
    FollowPath.Result.PATIENCE_EXCEEDED: FollowState.BLOCKED,
    FollowPath.Result.NO_VALID_CONTROL: FollowState.BLOCKED,
    FollowPath.Result.FAILED_TO_MAKE_PROGRESS: FollowState.BLOCKED,
    FollowPath.Result.CONTROLLER_TIMED_OUT: FollowState.BLIND,  # Nav2's code for a stale costmap
}


class FollowPathClient:
    """Has one goal out at a time: when Nav2 cancels a goal, it also drops one that came in meanwhile."""

    def __init__(self, node: SageNode, action_name: str, timeout_s: float) -> None:
        self._node, self._timeout_s = node, timeout_s
        self._client = ActionClient(node, FollowPath, action_name)
        self._unsent: Array | None = None
        self._asked_s = 0.0
        self._goal: _Goal | None = None

    def follow(self, path: Array, now_s: float) -> None:
        self.cancel()
        self._unsent, self._asked_s = path, now_s
        self.poll(now_s)

    def cancel(self) -> None:
        self._unsent = None
        if self._goal is not None:
            self._goal.abandon()

    def poll(self, now_s: float) -> FollowState:
        if self._unsent is not None:
            if self.is_driving(now_s) or not self._client.server_is_ready():
                return (
                    FollowState.UNAVAILABLE if self._overdue(self._asked_s, now_s) else FollowState.FOLLOWING
                )
            self._goal, self._unsent = _Goal(self._node, self._client, self._unsent), None
        if self._goal is None or self._goal.abandoned:
            return FollowState.IDLE
        return self._goal.outcome or (
            FollowState.FOLLOWING if self.is_driving(now_s) else FollowState.UNAVAILABLE
        )

    def is_driving(self, now_s: float) -> bool:
        """Whether a server that is alive may still be working on the latest goal."""
        goal = self._goal
        return goal is not None and goal.outcome is None and not self._overdue(goal.heard_s, now_s)

    def _overdue(self, since_s: float, now_s: float) -> bool:
        return abs(now_s - since_s) > self._timeout_s


class _Goal:
    """One goal's life. Once abandoned, it answers every sign of life with a cancel request."""

    def __init__(self, node: SageNode, client: ActionClient, path: Array) -> None:
        self._node = node
        self._handle: ClientGoalHandle | None = None
        self.abandoned = False
        self.outcome: FollowState | None = None
        self.heard_s = node.now_s()
        request = FollowPath.Goal(path=messages.path(MAP_FRAME, path))
        client.send_goal_async(request, lambda _: self._on_sign_of_life()).add_done_callback(
            self._on_response
        )

    def abandon(self) -> None:
        if not self.abandoned:
            self.abandoned = True
            self._request_cancel()

    def _on_response(self, response: Future) -> None:
        handle = response.result()
        if not handle.accepted:
            self._node.get_logger().warning("The FollowPath server rejected the path. Is Nav2 active?")
            self.outcome = FollowState.FAILED
            return
        self._handle = handle
        handle.get_result_async().add_done_callback(self._on_result)
        self._on_sign_of_life()

    def _on_sign_of_life(self) -> None:
        self.heard_s = self._node.now_s()
        if self.abandoned:
            self._request_cancel()

    def _request_cancel(self) -> None:
        if self._handle is not None and self.outcome is None:
            self._handle.cancel_goal_async()

    def _on_result(self, response: Future) -> None:
        """A goal that another client's replaced is aborted with code 0, so only the status tells success."""
        status, error_code = response.result().status, response.result().result.error_code
        if status == GoalStatus.STATUS_SUCCEEDED:
            self.outcome = FollowState.SUCCEEDED
            return
        self.outcome = _FAULTS.get(error_code, FollowState.FAILED)
        if not self.abandoned:
            self._node.get_logger().warning(
                f"FollowPath ended with status {status}, error code {error_code}."
            )
