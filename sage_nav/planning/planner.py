"""The planner of one robot on one floor."""

from __future__ import annotations

import copy
import math

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.errors import BadInput, BadStart, Unreachable
from sage_nav.geometry import Array, Pose2D, resample
from sage_nav.planning.barriers import Barriers
from sage_nav.planning.free_space import FreeSpace
from sage_nav.planning.goals import Goal, object_goal, point_goal, region_goal
from sage_nav.planning.manoeuvres import Manoeuvres
from sage_nav.planning.regions import Passage, RegionRouter
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject

Target = SceneObject | Region | tuple[float, float]
_WAY_OUT_M = 1.5  # how far to each side a robot that stands under furniture looks for open floor
_PASSAGE_M = 1.0  # how far to each side of a passage a barrier may lie and still close it
_LONG_WAY_OUT = 3  # times the shortest way out of a barred area: that would be crossing it
_SPACING_M = 0.05


class Planner:
    """Build it once for a map, a robot and a floor. Plans are independent of each other."""

    def __init__(self, scene: SceneMap, robot: RobotProfile, floor: int = 0) -> None:
        grid = _floor_grid(scene, floor)
        self._floor, self._grid, self._robot = floor, grid, robot
        self._wall = np.ascontiguousarray(grid.wall, bool)
        self._regions = {region.id: region for region in scene.regions}
        self._router = RegionRouter(scene, floor)
        self.barriers = Barriers()
        self._space = self._unbarred = self._free_space(grid.cells(robot), self.barriers)
        self.closed: tuple[Passage, ...] = ()  # the edges of the region graph that barriers lie on

    def around(self, barriers: Barriers) -> Planner:
        """A planner that also keeps off these."""
        if not barriers:
            return self
        planner = copy.copy(self)
        planner.barriers = self.barriers + barriers
        planner._space = self._free_space(self._unbarred.cells, planner.barriers)
        planner.closed = tuple(
            passage for passage, via in self._router.passages().items() if planner._is_closed(np.array(via))
        )
        return planner

    def plan(self, start: Pose2D, target: Target) -> Array:
        """[N, 3] rows of x, y, yaw, two or more, at most 0.1 m apart. Raises BadStart or Unreachable."""
        lead, entries = self._way_out(start, target)
        goal = self._goal(target, self._space.search.component_of(entries))
        if self._robot.footprint:
            return self._plan_for_outline(start.yaw, lead, entries, goal)
        points = self._path(lead[-1], self._route(entries, goal), goal)
        return _with_yaw(np.vstack([lead[:-1], points]), start.yaw, goal.look_at)

    def plan_straight(self, start: Pose2D, end: Pose2D) -> Array:
        """As `plan`, along the straight line to a pose. The robot faces the way that it drives."""
        line = np.array([start[:2], end[:2]], np.float64)
        _check_start(self._space, start)
        if not self._space.is_clear(*line):
            raise Unreachable("an obstacle, a keep-out zone or unseen floor is in the way")
        path = _with_yaw(resample(line, _SPACING_M), start.yaw, None)
        path[-1, 2] = end.yaw
        return path

    def _plan_for_outline(self, start_yaw: float, lead: Array, entries: Array, goal: Goal) -> Array:
        """The disc's way, mended where the body's corners would swing into something."""
        manoeuvres = Manoeuvres(self._robot, self._space)
        goal = goal._replace(costs_m=goal.costs_m + manoeuvres.cost_of_ending(goal.cells))
        points = self._path(lead[-1], self._route(entries, goal), goal)
        points = manoeuvres.path_like(points, _with_yaw(lead, start_yaw, None)[-1, 2])
        path = _with_yaw(np.vstack([lead[:-1], points]), start_yaw, goal.look_at)
        path[-1, 2] = manoeuvres.last_turn(path[-1, :2], path[-2, 2], path[-1, 2])
        return path

    def _free_space(self, cells: Array, barriers: Barriers) -> FreeSpace:
        frame = self._grid.frame
        space = FreeSpace(frame, cells, self._robot.radius_m, barriers.cells(frame) if barriers else None)
        space.search.set_zones(lambda hubs: self._router.zones_of(frame.center_of(hubs)))
        return space

    def _is_closed(self, via_xy: Array) -> bool:
        """Whether barriers cut the floor round a passage in two, or leave none of it."""
        window = self._space.window_around(via_xy[None], _PASSAGE_M)
        before, after = (np.isfinite(space.search.weights[window]) for space in (self._unbarred, self._space))
        return not np.array_equal(before, after) and _sides_joined(after) < _sides_joined(before)

    def _way_out(self, start: Pose2D, target: Target) -> tuple[Array, Array]:
        """Points [M, 2] from the start to open floor, mostly just the start, and the route's first cells.

        A robot that stands under furniture, or in an area that is barred, leaves it by the shortest way.
        """
        start_xy = np.array(start[:2], np.float64)
        try:
            return start_xy[None], _entries(self._space, start)
        except BadStart:
            barriers, inside = self.barriers.left_from(start_xy, self._grid.frame.resolution_m)
            body = self._free_space(self._grid.cells(self._robot.bare()), barriers)
            entries = _entries(body, start)
        exits = self._space.cells_around(np.vstack([start_xy, shapely.get_coordinates(inside)]), _WAY_OUT_M)
        exits = exits[self._space.search.component_of(exits) >= 0]
        exits = exits[np.isin(body.search.component_of(exits), body.search.component_of(entries))]
        if not len(exits):
            where = "in a keep-out zone" if inside else "under furniture"
            raise BadStart(f"the start ({start.x:g}, {start.y:g}) is {where}, with no way out nearby")
        parts = self._space.search.component_of(exits)
        useful = np.isin(parts, self._space.search.component_of(self._goal(target, parts).cells))
        route, shortest = (
            body.search.route(entries, ends, self._space.search.weights[tuple(ends.T)] - 1.0)
            for ends in (exits[useful], exits)
        )
        assert route is not None and shortest is not None  # only exits that the start reaches were kept
        if inside and len(route) > _LONG_WAY_OUT * len(shortest):
            raise Unreachable("the way there leads on through the keep-out zone that the robot is in")
        return body.path_to_point(start_xy, route, self._space.place_of(route[-1:])[0]), route[-1:]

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
                f"{target.id} is on floor {target.floor} and the robot is on floor {self._floor}"
            )
        if isinstance(target, Region):
            return region_goal(target, self._space, parts)
        return object_goal(target, self._regions.get(target.region or ""), self._space, self._wall, parts)

    def _route(self, entries: Array, goal: Goal) -> Array:
        """[N, 2] cells. The chain of regions decides between ways that are about as good, and bars none."""
        search = self._space.search
        regions = self._router.route(
            search.zone_of(entries[0]), search.zone_of(goal.cells[len(goal.cells) // 2]), self.closed
        )
        route = search.route(entries, goal.cells, goal.costs_m / self._space.frame.resolution_m, regions)
        assert route is not None  # a goal has only cells that are connected to the start
        return route


def _sides_joined(fits: Array) -> int:
    """The most sides of a window [rows, cols] of bool that one connected piece of it touches."""
    pieces, count = ndimage.label(fits, np.ones((3, 3)))
    sides = [np.unique(side) for side in (pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1])]
    return int(np.bincount(np.concatenate(sides), minlength=count + 1)[1:].max(initial=0))


def _check_start(space: FreeSpace, start: Pose2D) -> None:
    problem = space.why_not_free(np.array(start[:2], np.float64))
    if problem or not math.isfinite(start.yaw):
        raise BadStart(f"the start ({start.x:g}, {start.y:g}) {problem or 'has no finite yaw'}")


def _entries(space: FreeSpace, start: Pose2D) -> Array:
    """[N, 2] the cells at which a route from the start may begin."""
    _check_start(space, start)
    entries = space.entries(np.array(start[:2], np.float64))
    if not len(entries):
        raise BadStart(
            f"the start ({start.x:g}, {start.y:g}) is hemmed in by obstacles or unseen space: "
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
