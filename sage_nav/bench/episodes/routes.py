"""Where episodes start, and their reference paths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.errors import BadInput, BadStart, Unreachable
from sage_nav.geometry import Array, Pose2D, path_length, resample
from sage_nav.planning import Building, Planner, Target
from sage_nav.planning.goals import Goal
from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, Region, SceneMap, SceneObject, shape_of, with_zones
from sage_nav.scene.notes import KeepOut

Stops = Sequence[Sequence[str]]
_SPARE_M = 0.1  # round all that the body sweeps, at a start and along a base action
_ARRIVED_M = 0.97  # from an object's footprint: a path ends inside the goal region of 1 m
_STOPS_APART_M = 2.5
_MOST_STARTS = 100_000
_TRIES = 20
_END_SPACING_M = 0.25


class _RepeatPlanner(Planner):
    """For many plans to the same targets: it finds each one's end spots once, and keeps a few of them."""

    def __init__(self, scene: SceneMap, robot: RobotProfile, floor: int = 0) -> None:
        super().__init__(scene, robot, floor)
        self._goals: dict[tuple[Target, bytes], Goal] = {}

    def _goal(self, target: Target, parts: Array) -> Goal:
        if (key := (target, parts.tobytes())) not in self._goals:
            goal = super()._goal(target, parts)
            by_cost = np.argsort(goal.costs_m, kind="stable")
            squares = self._grid.frame.center_of(goal.cells[by_cost]) // _END_SPACING_M
            kept = by_cost[np.unique(squares, axis=0, return_index=True)[1]]
            self._goals[key] = goal._replace(cells=goal.cells[kept], costs_m=goal.costs_m[kept])
        return self._goals[key]


class Routes:
    """On the largest stretch of floor 0 that the robot can drive, inside the rooms and outside keep-outs."""

    def __init__(self, scene: SceneMap, robot: RobotProfile, keep_outs: tuple[KeepOut, ...]) -> None:
        grid = scene.ground_floor()
        self._frame, self._needed_m = grid.frame, robot.swing_radius_m + _SPARE_M
        self._planner = Building(scene, robot, _RepeatPlanner).with_keep_outs(keep_outs).planner(0)
        self._targets: dict[str, SceneObject | Region] = {item.id: item for item in scene.objects}
        self._targets |= {place.id: place for place in with_zones(scene.regions)}
        self._shape = cache(lambda id_: shape_of(self._targets[id_]))
        self._is_goal = cache(self._can_be_goal)
        free = (grid.cells(robot) == FREE) & ~self._planner.barriers.cells(grid.frame)
        cells_clear = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1]
        self._clear_m = ((cells_clear - 0.5) * grid.frame.resolution_m).astype(np.float32)
        self._starts = self._find_starts([room for room in scene.regions if room.floor == 0], robot)

    def any_start(self, rng: Random) -> Pose2D:
        x, y = self._starts[rng.randrange(len(self._starts))].tolist()
        return Pose2D(x, y, round(rng.uniform(-math.pi, math.pi), 3))

    def is_clear(self, line: Array) -> bool:
        """Whether the robot has room to spare all along points [N, 2]."""
        cells = self._frame.cell_of(resample(line, self._frame.resolution_m))
        return bool(
            self._frame.contains(cells).all() and self._clear_m[tuple(cells.T)].min() >= self._needed_m
        )

    def through(self, stops: Stops, rng: Random) -> Array | None:
        """[N, 3] from a random start to the nearest that counts of each stop; None if there is no way."""
        reached = [[id_ for id_ in stop if self._is_goal(id_)] for stop in stops]
        if not all(reached) or not self._are_apart(stops) or not (start := self._start_for(stops, rng)):
            return None
        path = np.array([start])
        for stop in reached:
            legs = [leg for id_ in stop if (leg := self._leg(Pose2D(*path[-1]), id_)) is not None]
            if not legs:
                return None
            path = np.vstack([path, min(legs, key=path_length)[1:]])
        return path

    def _can_be_goal(self, id_: str) -> bool:
        """The robot can get there, and can start far enough away."""
        some_starts = shapely.points(self._starts[:: len(self._starts) // 200 + 1])
        has_start = shapely.distance(self._shape(id_), some_starts).max() >= _away_m(self._targets[id_])
        return bool(has_start) and self._leg(Pose2D(*self._starts[0]), id_) is not None

    def _leg(self, start: Pose2D, id_: str) -> Array | None:
        try:
            path = self._planner.plan(start, self._targets[id_])
        except (Unreachable, BadStart):
            return None
        return path if self._shape(id_).distance(shapely.Point(path[-1, :2])) <= _ARRIVED_M else None

    def _are_apart(self, stops: Stops) -> bool:
        return all(
            self._shape(first).distance(self._shape(second)) >= _STOPS_APART_M
            for one, other in combinations(stops, 2)
            for first in one
            for second in other
        )

    def _start_for(self, stops: Stops, rng: Random) -> Pose2D | None:
        """In another room than the first stop, wherever one is found."""
        targets = [self._targets[id_] for stop in stops for id_ in stop if self._targets[id_].floor == 0]
        shapes = [self._shape(target.id) for target in targets]
        away_m = [_away_m(target) for target in targets]
        homes = {each.region for each in targets if isinstance(each, SceneObject) and each.id in stops[0]}
        rooms = [self._shape(home) for home in homes if home in self._targets]
        fallback = None
        for _ in range(_TRIES):
            start = self.any_start(rng)
            if (shapely.distance(shapes, shapely.Point(start[:2])) >= away_m).all():
                if not any(shapely.contains_xy(room, start.x, start.y) for room in rooms):
                    return start
                fallback = start
        return fallback

    def _find_starts(self, rooms: Sequence[Region], robot: RobotProfile) -> Array:
        """[N, 2] the roomiest first."""
        cells = np.argwhere(self._clear_m >= self._needed_m)
        if not len(cells):
            raise BadInput(f"it has no seen floor with room for {robot.name} to turn round")
        cells = cells[:: len(cells) // _MOST_STARTS + 1]
        building = shapely.union_all([shape_of(room) for room in rooms])
        indoors = shapely.contains_xy(building, self._frame.center_of(cells))
        cells = cells[indoors] if indoors.any() else cells
        parts = ndimage.label(self._clear_m >= robot.radius_m, np.ones((3, 3)))[0][tuple(cells.T)]
        cells = cells[parts == np.bincount(parts).argmax()]
        return self._frame.center_of(cells[np.argsort(-self._clear_m[tuple(cells.T)], kind="stable")]).round(
            3
        )


def _away_m(target: SceneObject | Region) -> float:
    """How far from it a start lies, so that standing still never succeeds."""
    return 0.6 if isinstance(target, Region) else 1.6
