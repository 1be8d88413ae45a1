"""The planner of one robot on one floor."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from sage_nav.errors import BadInput, BadStart, Unreachable
from sage_nav.geometry import Array, Pose2D
from sage_nav.planning.free_space import FreeSpace
from sage_nav.planning.goals import Goal, object_goal, point_goal, region_goal
from sage_nav.planning.regions import RegionRouter
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject

Target = SceneObject | Region | tuple[float, float]
_WAY_OUT_M = 1.5  # how far to each side a robot that stands under furniture looks for open floor


class Planner:
    """Build it once for a map, a robot and a floor. Plans are independent of each other."""

    def __init__(self, scene: SceneMap, robot: RobotProfile, floor: int = 0) -> None:
        grid = _floor_grid(scene, floor)
        self._floor, self._grid, self._robot = floor, grid, robot
        self._wall = np.ascontiguousarray(grid.wall, bool)
        self._regions = {region.id: region for region in scene.regions}
        self._router = RegionRouter(scene, floor)
        self._space = FreeSpace(grid.frame, grid.cells(robot), robot.radius_m)
        self._space.search.set_zones(lambda cells: self._router.zones_of(grid.frame.center_of(cells)))

    def plan(self, start: Pose2D, target: Target) -> Array:
        """[N, 3] rows of x, y, yaw, two or more, at most 0.1 m apart. Raises BadStart or Unreachable."""
        lead, entries = self._way_out(start, target)
        goal = self._goal(target, self._space.search.component_of(entries))
        points = self._path(lead[-1], self._route(entries, goal), goal)
        return _with_yaw(np.vstack([lead[:-1], points]), start.yaw, goal.look_at)

    def _way_out(self, start: Pose2D, target: Target) -> tuple[Array, Array]:
        """Points [M, 2] from the start to open floor, mostly just the start, and the route's first cells."""
        start_xy = np.array(start[:2], np.float64)
        try:
            return start_xy[None], _entries(self._space, start)
        except BadStart:
            body, entries = self._body_space, _entries(self._body_space, start)
        exits = self._space.cells_around(start_xy[None], _WAY_OUT_M)
        exits = exits[self._space.search.component_of(exits) >= 0]
        exits = exits[np.isin(body.search.component_of(exits), body.search.component_of(entries))]
        if not len(exits):
            raise BadStart(f"the start ({start.x:g}, {start.y:g}) is under furniture, with no way out nearby")
        parts = self._space.search.component_of(exits)
        exits = exits[np.isin(parts, self._space.search.component_of(self._goal(target, parts).cells))]
        route = body.search.route(entries, exits, self._space.search.weights[tuple(exits.T)] - 1.0)
        assert route is not None  # only exits that are connected to the start were kept
        return body.path_to_point(start_xy, route, self._space.place_of(route[-1:])[0]), route[-1:]

    @cached_property
    def _body_space(self) -> FreeSpace:
        """Where the robot fits, even under the tables that it otherwise keeps out from."""
        return FreeSpace(self._grid.frame, self._grid.cells(self._robot.bare()), self._robot.radius_m)

    def _path(self, start_xy: Array, route: Array, goal: Goal) -> Array:
        if goal.end is not None:
            return self._space.path_to_point(start_xy, route, goal.end)
        if len(route) == 1 and self._space.fits(start_xy):
            return start_xy[None]
        return self._space.path_to_best(start_xy, route, goal.cells, goal.costs_m)

    def _goal(self, target: Target, parts: Array) -> Goal:
        if not isinstance(target, SceneObject | Region):
            return point_goal(np.array(target[:2], np.float64), self._space, parts)
        if target.floor != self._floor:
            raise Unreachable(
                f"{target.id} is on floor {target.floor} and the robot is on floor {self._floor}; "
                "routes between floors are not planned"
            )
        if isinstance(target, Region):
            return region_goal(target, self._space, parts)
        return object_goal(target, self._regions.get(target.region or ""), self._space, self._wall, parts)

    def _route(self, entries: Array, goal: Goal) -> Array:
        """[N, 2] cells. The chain of regions decides between ways that are about as good, and bars none."""
        search = self._space.search
        regions = self._router.route(
            search.zone_of(entries[0]), search.zone_of(goal.cells[len(goal.cells) // 2])
        )
        route = search.route(entries, goal.cells, goal.costs_m / self._space.frame.resolution_m, regions)
        assert route is not None  # a goal has only cells that are connected to the start
        return route


def _entries(space: FreeSpace, start: Pose2D) -> Array:
    """[N, 2] the cells at which a route from the start may begin."""
    name, start_xy = f"the start ({start.x:g}, {start.y:g})", np.array(start[:2], np.float64)
    if problem := space.why_not_free(start_xy):
        raise BadStart(f"{name} {problem}")
    if not math.isfinite(start.yaw):
        raise BadStart(f"{name} has no finite yaw")
    entries = space.entries(start_xy)
    if not len(entries):
        raise BadStart(
            f"{name} is hemmed in by obstacles or unseen space: "
            f"a robot of radius {space.radius_m:g} m has no room there or nearby"
        )
    return entries


def _floor_grid(scene: SceneMap, floor: int) -> FloorGrid:
    if not scene.floors:
        raise BadInput(
            "this map has labels but no floor grid to plan on; "
            "import the labels together with a Nav2 map.yaml or a mesh world (--labels)"
        )
    if not 0 <= floor < len(scene.floors):
        raise BadInput(f"this map has no floor {floor}; its floors are {list(range(len(scene.floors)))}")
    return scene.floors[floor]


def _with_yaw(points: Array, start_yaw: float, look_at: Array | None) -> Array:
    """[N, 3] poses along the tangent, the last one turned to a point. A lone point is a turn on the spot."""
    if len(points) == 1:
        path = np.array([[*points[0], start_yaw]] * 2)
    else:
        dx, dy = np.gradient(points, axis=0).T
        path = np.column_stack([points, np.arctan2(dy, dx)])
    if look_at is not None:
        dx, dy = look_at - points[-1]
        path[-1, 2] = math.atan2(dy, dx)
    return path
