"""Aims to paths, for one robot on one map."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sage_nav.errors import Unreachable
from sage_nav.geometry import Array, Pose2D, path_length
from sage_nav.navigator import wording
from sage_nav.navigator.legs import Aim, Leg, Pause, Shift, Spot, Thing, Visit
from sage_nav.planning import Barriers, Building, Planner, Target
from sage_nav.scene import Region, shape_of

_BESIDE_M = 1.0  # a path ends about this far short of its target
_INSIDE_SHARE = 0.95
_NEAR_SPOT_M = 0.4  # where the robot once stood may be too close to something to plan to


@dataclass(frozen=True, eq=False)
class Hindrances:
    avoid: tuple[tuple[int, BaseGeometry], ...] = ()  # floors and areas, for this errand
    obstacles_xy: Array | None = None  # [N, 2]
    obstacle_floor: int = 0


class Router:
    """Make one for each errand or replan: it keeps the planners that it has fitted to the hindrances."""

    def __init__(self, building: Building, hindrances: Hindrances) -> None:
        self._building, self._hindrances = building, hindrances
        self._planners: dict[int, Planner] = {}

    def legs(self, aim: Aim, start: Pose2D, floor: int) -> list[Leg]:
        """One for each floor that the way leads over. Raises Unreachable, in words that name the aim."""
        if isinstance(aim, Pause):
            return [self._leg(aim, f"{aim.duration_s:g} s", np.array([start]), floor)]
        if isinstance(aim, Shift):
            try:
                path = self._planner(floor).plan_straight(start, start.compose(aim.start_from_end))
            except Unreachable as error:
                raise Unreachable(f"I cannot {aim.name}: {error}.") from error
            return [self._leg(aim, aim.name, path, floor)]
        name = aim.name if isinstance(aim, Spot) else wording.name_of(aim.target, self._building.scene)
        try:
            return [self._leg(aim, name, path, on) for on, path in self._paths(aim, start, floor)]
        except Unreachable as error:
            raise Unreachable(f"I cannot reach {name}: {error}") from error

    def chain(self, aims: Sequence[Aim], start: Pose2D, floor: int) -> tuple[Leg, ...]:
        """The legs for one aim after another, without leaving the floor."""
        legs: list[Leg] = []
        for aim in aims:
            legs += self.legs(aim, legs[-1].end if legs else start, floor)
            if any(leg.floor != floor or self._building.takes_stairs(floor, leg.path) for leg in legs):
                raise Unreachable("the way leads over stairs")
        return tuple(legs)

    def nearest(self, visits: Sequence[Visit], start: Pose2D, floor: int) -> list[Leg]:
        """The legs to the one with the shortest way. If there is none, the first one's Unreachable."""
        way, shortest_m, errors = None, math.inf, []
        for visit in visits:
            if shape_of(visit.target).distance(shapely.Point(start[:2])) > shortest_m + _BESIDE_M:
                continue
            try:
                legs = self.legs(visit, start, floor)
            except Unreachable as error:
                errors.append(error)
                continue
            if (length_m := sum(path_length(leg.path) for leg in legs)) < shortest_m:
                way, shortest_m = legs, length_m
        if way is None:
            raise errors[0]
        return way

    def closed_passages(self, floor: int) -> list[tuple[str, str]]:
        """The edges of the region graph that the hindrances close."""
        always = self._building.planner(floor).closed
        return [passage for passage in self._planner(floor).closed if passage not in always]

    def _paths(self, aim: Visit | Spot, start: Pose2D, floor: int) -> list[tuple[int, Array]]:
        if isinstance(aim, Visit):
            self._check_allowed(aim.target)
            return self._building.paths(self._planner, start, floor, aim.target, aim.target.floor)
        try:
            paths = self._building.paths(self._planner, start, floor, aim.point_xy, aim.floor)
        except Unreachable:
            if aim.yaw is None:
                raise
            paths = self._building.paths(self._planner, start, floor, _round(aim), aim.floor)
        if aim.yaw is not None:
            paths[-1][1][-1, 2] = aim.yaw
        return paths

    def _check_allowed(self, target: Thing) -> None:
        """The planner would stop as near to it as it may, and call that arrival."""
        shape = shape_of(target)
        for areas, what in (
            (self._building.keep_outs(target.floor), "in a keep-out zone"),
            (self._avoided(target.floor), "where I am to stay away from"),
        ):
            barred = shapely.union_all(areas)
            if isinstance(target, Region):
                is_barred = barred.intersection(shape).area >= _INSIDE_SHARE * shape.area
            else:
                is_barred = barred.covers(shape.centroid)
            if is_barred:
                raise Unreachable(f"it is {what}")

    def _planner(self, floor: int) -> Planner:
        if floor not in self._planners:
            planner, given = self._building.planner(floor), self._hindrances
            barriers = Barriers(self._avoided(floor))
            if given.obstacles_xy is not None and floor == given.obstacle_floor:
                barriers = replace(barriers, points_xy=given.obstacles_xy)
            self._planners[floor] = planner.around(barriers)
        return self._planners[floor]

    def _avoided(self, floor: int) -> tuple[BaseGeometry, ...]:
        return tuple(area for on, area in self._hindrances.avoid if on == floor)

    def _leg(self, aim: Aim, name: str, path: Array, floor: int) -> Leg:
        if isinstance(aim, Visit) and aim.passing:
            path[-1, 2] = path[-2, 2]
        return Leg(aim, name, path, floor, self._hindrances.avoid)


def _round(spot: Spot) -> Target:
    outline = shapely.Point(spot.point_xy).buffer(_NEAR_SPOT_M, quad_segs=2).exterior.coords[:-1]
    return Region(id="that spot", label=spot.name, polygon=outline, floor=spot.floor)
