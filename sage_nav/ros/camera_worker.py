"""Does a tracker's image work on one thread beside the node's. Images that come meanwhile are dropped."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

import numba
from geometry_msgs.msg import PoseStamped

from sage_nav.errors import SageNavError
from sage_nav.geometry import View
from sage_nav.localization import LookResult, Tracker
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos
from sage_nav.ros.node import MAP_FRAME, SageNode
from sage_nav.ros.sensing.camera_feed import CameraFeed
from sage_nav.ros.transforms import Transforms
from sage_nav.scene import SceneMap

if TYPE_CHECKING:
    from sage_nav.localization.visual import VisualLocalizer

_POLL_S = 0.05


class CameraWorker:
    """The tracker is touched only on the node's thread. Scans keep it going while the map is indexed."""

    def __init__(
        self, node: SageNode, scene: SceneMap, robot: RobotProfile, transforms: Transforms, tracker: Tracker
    ) -> None:
        """Loads every kernel before it returns, so that none compiles while the robot moves."""
        self._log, self._tracker, self._localizer = node.get_logger(), tracker, _load(scene)
        self._feed = CameraFeed(node, robot, transforms, self._on_view, enabled=False)
        self._fixes = node.create_publisher(PoseStamped, "sage_nav/visual_pose", qos.reliable())
        self._thread = ThreadPoolExecutor(1)
        self._indexing: Future[None] | None = self._thread.submit(self._localizer.warm_up)
        self._job: Future[LookResult] | None = None
        node.create_wall_timer(_POLL_S, self._collect)

    def _on_view(self, view: View) -> None:
        self._collect()
        if self._job is None and (look := self._tracker.look(view)):
            self._job = self._thread.submit(look.run, self._localizer)

    def _collect(self) -> None:
        try:
            if self._indexing and self._indexing.done():
                indexing, self._indexing = self._indexing, None
                indexing.result()
                self._feed.enable(True)
                self._log.info("The camera is ready.")
            if self._job and self._job.done():
                job, self._job = self._job, None
                self._adopt(job.result())
        except SageNavError as error:
            self._feed.enable(False)
            self._log.error(f"Going on without the camera: {error}")

    def _adopt(self, looked: LookResult) -> None:
        self._tracker.adopt(looked)
        if looked.reading:
            header = messages.header(MAP_FRAME, looked.look.view.stamp_s)
            self._fixes.publish(PoseStamped(header=header, pose=messages.pose(looked.reading.pose)))


def _load(scene: SceneMap) -> VisualLocalizer:
    numba.config.NUMBA_NUM_THREADS = 1  # type: ignore[attr-defined]  # the renderer reads it on import
    from sage_nav.localization.visual import VisualLocalizer

    localizer = VisualLocalizer(scene, "cpu")
    localizer.load_kernels()
    return localizer
