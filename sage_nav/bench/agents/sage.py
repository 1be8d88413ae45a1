"""Our own stack, as an agent. Beside its sensors it has its map, and is told where on that it starts."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from sage_nav.bench.agents.interface import Action, Observation, Stop, Task
from sage_nav.geometry import Pose2D, View
from sage_nav.localization import Scan
from sage_nav.navigator import Guide, Lookout, Status
from sage_nav.navigator.pilot import Pilot
from sage_nav.scene import shape_of

if TYPE_CHECKING:
    from sage_nav.localization.visual import VisualLocalizer

_PERIODS_A_VIEW = 5


class Eyes(NamedTuple):
    """What the stack does with a camera: it corrects its pose, and looks at the target on arrival."""

    localizer: VisualLocalizer
    lookout: Lookout


class Sage:
    """Nobody is there to ask, so of several things that fit the words it takes the best."""

    def __init__(self, guide: Guide, start: Pose2D, scan: Callable[[], Scan], eyes: Eyes | None) -> None:
        """`scan` reads the obstacle sensor as a driver would, with its own bearings and blind sides."""
        self._guide, self._start, self._scan, self._eyes = guide, start, scan, eyes

    @property
    def sensors(self) -> tuple[str, ...]:
        is_due = self._periods % _PERIODS_A_VIEW == 0 or self._pilot.navigator.wants_view
        camera = ("rgb", "depth") if self._guide.robot.camera.depth_topic else ("rgb",)
        return ("odometry", *(camera if self._eyes and is_due else ()))

    def reset(self, task: Task) -> None:
        self._pilot, self._periods = Pilot(self._guide, self._start, self._eyes and self._eyes.lookout), 0
        self._orders = self._tour() if task.explores else [task.instruction]

    def act(self, observation: Observation) -> Action:
        self._periods += 1
        now_s = self._sense(observation)
        status = self._carry_on(now_s)
        return self._pilot.command(now_s) if status.active else Stop(f"{status.code}: {status.message}")

    def _sense(self, observation: Observation) -> float:
        """Gives the time."""
        scan, camera = self._scan(), self._guide.robot.camera
        self._pilot.sense(Pose2D(*observation["odometry"].tolist()), scan)
        if self._eyes and "rgb" in observation:
            rgb, depth_m = observation["rgb"], observation.get("depth")
            view = View(rgb, depth_m, camera.intrinsics, camera.base_from_sensor, scan.stamp_s)
            self._pilot.tracker.observe_view(self._eyes.localizer, view)
            self._pilot.navigator.observe_view(view)
        return scan.stamp_s

    def _carry_on(self, now_s: float) -> Status:
        status = self._pilot.navigator.step(now_s)
        while self._orders and not status.active:
            status = self._pilot.navigator.instruct(self._orders.pop(0), now_s, best=True)
        return status

    def _tour(self) -> list[str]:
        """To explore, it visits every room, the nearest first."""
        rooms = {
            each.id: shape_of(each).centroid.coords[0] for each in self._guide.scene.regions if not each.floor
        }
        here, orders = self._start[:2], []
        while rooms:
            nearest = min(rooms, key=lambda name: math.dist(rooms[name], here))
            here = rooms.pop(nearest)
            orders.append(f"go to {nearest}")
        return orders
