"""One scene, ready for episodes: its physics and sensors, and what counts as success in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sage_nav.bench.agents import Observation
from sage_nav.bench.episodes import Episode, Scene
from sage_nav.bench.metrics import BASE_ACTION_M, BASE_ACTION_RAD, Stops
from sage_nav.bench.truth import At, Beside, Goal, Inside, Lattice, sight_in_world, sight_on_grid
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D, path_length
from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, Notebook, Region, SceneMap, SceneObject, shape_of, with_zones
from sage_nav.sim.env import NavigationEnv
from sage_nav.sim.env.actions import Continuous, Discrete
from sage_nav.sim.errand import in_map_frame, read_world_of
from sage_nav.worlds import World

_POINT_GOAL_M = 0.5  # as in SAGE-Bench, for its episodes whose target the map lacks
_CLUTTER_M = 1.0
_SAMPLE_CELLS = 7


class _Environment(NavigationEnv):
    """It takes a discrete or a continuous action at each step, so that no agent has to say which it gives."""

    def __init__(self, source: World | SceneMap, robot: RobotProfile) -> None:
        super().__init__(source, robot, observations=("contacts",), recover=False)
        self._both = Continuous(self.simulator), Discrete(self.simulator)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._actions = self._both[isinstance(action, int)]
        return super().step(action)


class Arena:
    """The labels of the scene's map say what is where. All else is from its world, if it has one."""

    def __init__(self, scene: Scene, robot: RobotProfile) -> None:
        self.name, self.map, self.robot = scene.name, scene.load(), robot
        self.notes = Notebook.of(scene.map, self.map).read()
        world = scene.world and in_map_frame(read_world_of(self.map, scene.world), self.map)
        self.env = _Environment(world or self.map, robot)
        if world and not self._lies_over_the_map():
            raise BadInput(f"{scene.world} is not the building that {scene.map} shows, or not in its frame")
        self.objects = [thing for thing in self.map.objects if thing.floor == 0]
        things: list[SceneObject | Region] = [*self.map.objects, *with_zones(self.map.regions)]
        self._things = {each.id: each for each in things}
        self._true_sight = sight_in_world(world, robot) if world else None

    def stops(self, episode: Episode) -> Stops:
        if episode.stops:
            return [self._goals(names) for names in episode.stops]
        tolerance = (BASE_ACTION_M, BASE_ACTION_RAD) if episode.kind == "base_action" else (_POINT_GOAL_M,)
        return [[At(Pose2D(*episode.end), *tolerance)]]

    def shortest_m(self, episode: Episode, stops: Stops) -> float:
        """For a base action, what it says to drive. Never more than the reference path."""
        reference_m = path_length(np.array(episode.path))
        if episode.kind == "base_action":
            return reference_m
        cells = [np.vstack([self._lattice.cells_of(goal) for goal in goals]) for goals in stops]
        return self._lattice.shortest_m(episode.start, cells, reference_m)

    def clutter(self, episode: Episode) -> float:
        """The share of the floor within 1 m of the reference path that things in the robot's way cover."""
        band = shapely.LineString(episode.path).buffer(_CLUTTER_M)
        return float(band.intersection(self._furniture).area / band.area)

    def _lies_over_the_map(self) -> bool:
        grid = self.map.ground_floor()
        free_xy = grid.frame.center_of(np.argwhere(grid.cells(self.robot) == FREE)[::_SAMPLE_CELLS])
        return bool(self.env.simulator.stage.has_ground(free_xy).mean() > 0.5)

    def _goals(self, names: Sequence[str]) -> list[Goal]:
        """Things on other floors may fit the words too, but episodes stay on the lowest."""
        if unknown := [name for name in names if name not in self._things]:
            raise BadInput(f"the map of {self.name} has no {unknown[0]!r}")
        if not (goals := [self._goal(self._things[name]) for name in names if not self._things[name].floor]):
            raise BadInput(f"{names[0]!r} is not on the lowest floor of {self.name}")
        return goals

    def _goal(self, thing: SceneObject | Region) -> Goal:
        if isinstance(thing, Region):
            return Inside(shape_of(thing))
        if self._true_sight:
            return Beside(shape_of(thing), thing.center, self._true_sight)
        # A grid may draw the thing itself as a wall, so to be in its room is enough.
        room = self._things.get(thing.region or "")
        sight = sight_on_grid(self.map.ground_floor())
        return Beside(shape_of(thing), thing.center, sight, shape_of(room) if room else None)

    @cached_property
    def _lattice(self) -> Lattice:
        lattice = Lattice.among(self.env.simulator.obstacles, self.robot.radius_m)
        for keep_out in self.notes.keep_outs:
            if not keep_out.floor:
                lattice = lattice.without(keep_out.area(self.map).buffer(self.robot.radius_m))
        return lattice

    @cached_property
    def _furniture(self) -> BaseGeometry:
        floor_z = self.map.ground_floor().level_z
        low_z, high_z = floor_z + self.robot.max_step_m, floor_z + self.robot.height_m
        return shapely.union_all(
            [
                shape_of(thing)
                for thing in self.objects
                if thing.center[2] + thing.size[2] / 2 > low_z
                and thing.center[2] - thing.size[2] / 2 < high_z
            ]
        )
