"""The whole stack in one loop, for a simulated robot: readings in, a velocity out."""

from __future__ import annotations

from sage_nav.geometry import Pose2D, Scan
from sage_nav.localization import Tracker
from sage_nav.navigator.driving.lookout import Lookout
from sage_nav.navigator.following.pure_pursuit import PurePursuit
from sage_nav.navigator.guidance.guide import Guide
from sage_nav.navigator.navigator import Navigator
from sage_nav.scene import Notebook


class Pilot:
    """It is told where it starts. Each period: `sense`, then the navigator's `step`, then `command`."""

    def __init__(
        self, guide: Guide, start: Pose2D, lookout: Lookout | None = None, notebook: Notebook | None = None
    ) -> None:
        self.tracker = Tracker(guide.scene.ground_floor(), guide.robot, start)
        self._follower = PurePursuit(guide.robot)
        self.navigator = Navigator(
            guide, self._follower, self.tracker, lookout=lookout, notebook=notebook, simulated=True
        )
        self._scan: Scan | None = None

    def sense(self, odom_from_base: Pose2D, scan: Scan) -> None:
        self._scan = scan
        self.tracker.update(odom_from_base, scan, scan.stamp_s)
        self.navigator.observe_scan(scan)

    def command(self, now_s: float) -> tuple[float, float]:
        """Speed (m/s) and turn rate (rad/s)."""
        return self._follower.command(self.tracker.pose(now_s), self._scan, now_s)
