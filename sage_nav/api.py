"""The Python interface: what the commands do with a stored map, for programs."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics, Pose2D
from sage_nav.navigator import Answer, Guide, Lookout
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.scene import Notebook, load_map
from sage_nav.settings import Settings, load_settings

if TYPE_CHECKING:
    from sage_nav.localization.visual import Fix, Lost, VisualLocalizer
    from sage_nav.sim.errand import Drive, SimulatedRobot
    from sage_nav.sim.stages import Stage

Place = Sequence[float]  # x, y and optionally yaw


class Site:
    """A map with the names and keep-outs that it has when it is opened, as one robot sees it.

    What is understood but not possible comes back as a `status`; bad input raises `errors.BadInput`.
    """

    def __init__(
        self,
        map_name: str | Path,
        robot: str | Path | RobotProfile = "diff_drive",
        settings: Settings | None = None,
    ) -> None:
        self.settings = settings or load_settings()
        self.robot = robot if isinstance(robot, RobotProfile) else load_robot(str(robot))
        self.scene = load_map(map_name)
        self._notebook = Notebook.of(map_name, self.scene)
        self.notes = self._notebook.read()
        self._stage_for = lru_cache(maxsize=2)(self._make_stage)

    def for_robot(self, robot: RobotProfile) -> Site:
        """The same map, not read again."""
        site = copy.copy(self)
        site.robot = robot
        vars(site).pop("guide", None)
        return site

    @cached_property
    def guide(self) -> Guide:
        return Guide(self.scene, self.robot, self.settings, self.notes)

    def query(self, text: str, speaker: Place | None = None, *, floor: int = 0) -> Answer:
        """The things that the words may mean, in `candidates`."""
        return self.guide.query(text, None if speaker is None else _pose(speaker), floor)

    def plan(self, text: str, start: Place, *, floor: int = 0, best: bool = False) -> Answer:
        """The `path` to the `target`. With `best`, words that fit several things take the best one."""
        return self.guide.plan(text, _pose(start), best=best, floor=floor)

    def plan_to(self, goal: Place, start: Place, *, floor: int = 0) -> Answer:
        return self.guide.plan_to(_pose(goal)[:2], _pose(start), floor=floor)

    def simulate(
        self, start: Place, *, world: str | Path | None = None, seed: int = 0, remember: bool = False
    ) -> SimulatedRobot:
        """A robot to `say` things to, in the mesh world that the map was made from or else in the map itself.

        With `remember`, the names and keep-outs that it is taught are stored beside the map.
        """
        from sage_nav.sim import Simulator
        from sage_nav.sim.errand import SimulatedRobot

        if seed < 0:
            raise BadInput(f"a seed is 0 or more, not {seed}")
        pose, stage = _pose(start), self._stage_for(self.robot, Path(world) if world else None)
        simulator = Simulator(stage, self.robot, pose, seed)
        lookout = self._lookout if world else None  # in the map itself, all is where the map has it
        return SimulatedRobot(self.guide, simulator, lookout, self._notebook if remember else None)

    def run(
        self, text: str, start: Place, *, world: str | Path | None = None, seed: int = 0, best: bool = False
    ) -> Drive:
        """One errand in the simulator."""
        return self.simulate(start, world=world, seed=seed).say(text, best=best)

    def localize(
        self, rgb: Array, intrinsics: Intrinsics, depth_m: Array | None = None, guess: ArrayLike | None = None
    ) -> Fix | Lost:
        """Where the camera was. `rgb` is [H, W, 3] uint8; `guess` is `map_from_camera` [4, 4]."""
        from sage_nav.localization.visual import Guess

        near = None if guess is None else Guess(np.asarray(guess, float))
        return self._localizer.locate(rgb, depth_m, intrinsics, near)

    @cached_property
    def _localizer(self) -> VisualLocalizer:
        from sage_nav.localization.visual import VisualLocalizer

        return VisualLocalizer(self.scene, self.settings.device)

    @cached_property
    def _lookout(self) -> Lookout:
        return Lookout(self.scene, self.settings)

    def _make_stage(self, robot: RobotProfile, world: Path | None) -> Stage:
        from sage_nav.sim.errand import in_map_frame, read_world_of
        from sage_nav.sim.stages import make_stage

        scene = self.scene
        return make_stage(in_map_frame(read_world_of(scene, world), scene) if world else scene, robot)


def _pose(place: Place) -> Pose2D:
    with contextlib.suppress(TypeError, ValueError):
        numbers = np.asarray(place, float)
        if numbers.shape in ((2,), (3,)) and np.isfinite(numbers).all():
            return Pose2D(*numbers.tolist())
    raise BadInput(f"a place is x, y and optionally yaw, as finite numbers, not {place!r:.60}")
