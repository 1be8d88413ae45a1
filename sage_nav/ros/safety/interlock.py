"""Every reason not to move that the Navigator cannot see for itself."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Literal

from pydantic import Field
from rclpy.task import Future
from std_srvs.srv import Trigger

from sage_nav.geometry import Scan
from sage_nav.navigator import Code, Hold
from sage_nav.robots import RobotProfile, ScannerMount
from sage_nav.ros import topics
from sage_nav.ros.node import MapParameters, SageNode
from sage_nav.ros.safety.map_check import MapCheck
from sage_nav.ros.safety.permits import Permits
from sage_nav.ros.safety.vigil import CameraVigil, ObstacleVigil
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import FloorGrid

_ASK_S = 0.1

_NO_GATE = Hold(Code.FOLLOWER_UNAVAILABLE, "The safety gate does not answer, so I will not move.")
_DOUBLED = Hold(
    Code.FOLLOWER_FAILED, "Another Nav2 is running, so I will not move. End it, or launch with nav2:=false."
)


class InterlockParameters(MapParameters):
    follow_path_action: str = Field(topics.FOLLOW_PATH, min_length=1)  # a remap rule cannot rename an action
    follower: Literal["outside", "nav2", "builtin"] = "outside"  # the launch starts the last two
    localizer: Literal["external", "sage"] = "external"
    gate: bool = False
    sensor_timeout_s: float = Field(0.35, gt=0)
    camera_timeout_s: float = Field(0.35, gt=0)
    patience_s: float = Field(1.0, ge=0)


class Interlock:
    """A silence stops the base at once, and ends the errand if it outlasts the patience."""

    def __init__(
        self,
        node: SageNode,
        parameters: InterlockParameters,
        robot: RobotProfile,
        grid: FloorGrid,
        transforms: Transforms,
        permits: Permits,
        on_scan: Callable[[Scan], None],
    ) -> None:
        self._node, self._parameters, self._permits = node, parameters, permits
        sensing, required = robot, parameters.follower != "outside"
        if parameters.follower == "nav2":  # what Nav2 itself is fed, which is already flat
            relayed = {"obstacle_source": "scan", "scanner": ScannerMount(topic=topics.OBSTACLES)}
            sensing = robot.model_copy(update=relayed)
        self._obstacles = ObstacleVigil(
            node, sensing, transforms, on_scan, parameters.sensor_timeout_s, required
        )
        self.camera = CameraVigil(node, robot, parameters.camera_timeout_s)
        self._maps = MapCheck(node, grid) if parameters.localizer == "external" else None
        self._nav2 = _Nav2Start(node) if parameters.follower == "nav2" else None
        self._silent_since_s: float | None = None

    def is_ready(self, now_s: float) -> bool:
        """Whether all that starts beside the navigator is up."""
        comparing = self._maps is not None and self._maps.is_busy
        return (self._nav2 is None or self._nav2.is_done()) and not (comparing or self.silence(now_s))

    def silence(self, now_s: float) -> Hold | None:
        if self._parameters.gate and self._permits.gate_silent_s > self._parameters.sensor_timeout_s:
            return _NO_GATE
        return self._obstacles.fault(now_s) or self.camera.fault(now_s)

    def hold(self, now_s: float) -> Hold | None:
        """What ends the errand, and refuses new ones while it lasts."""
        if (silence := self.silence(now_s)) is None:
            self._silent_since_s = None
        elif self._silent_since_s is None:
            self._silent_since_s = now_s
        elif abs(now_s - self._silent_since_s) >= self._parameters.patience_s:
            return silence
        if self._nav2 is not None and self._count_servers() > 1:  # the other would bypass the gate
            return _DOUBLED
        return None if self._maps is None else self._maps.fault()

    def _count_servers(self) -> int:
        return int(self._node.count_publishers(f"{self._parameters.follow_path_action}/_action/status"))


class _Nav2Start:
    """Nav2 serves FollowPath before it is active, and rejects every goal until then."""

    def __init__(self, node: SageNode) -> None:
        self._client = node.create_client(Trigger, f"{topics.LIFECYCLE_MANAGER}/is_active")
        self._asked_s, self._active = 0.0, False

    def is_done(self) -> bool:
        if not self._active and self._client.service_is_ready() and time.monotonic() - self._asked_s > _ASK_S:
            self._asked_s = time.monotonic()
            self._client.call_async(Trigger.Request()).add_done_callback(self._on_answer)
        return self._active

    def _on_answer(self, answer: Future) -> None:
        self._active = answer.result().success
