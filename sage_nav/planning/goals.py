"""The cells at which a path to an object, a region or a point may end."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.errors import Unreachable
from sage_nav.geometry import Array
from sage_nav.planning.free_space import FreeSpace
from sage_nav.planning.sight import MAX_BURIAL_M, in_a_room, look, nearest_on, view_of
from sage_nav.scene import FREE, Region, SceneObject

_STAND_OFF_M = 0.85  # from the robot's centre to the footprint: within 1 m if a follower stops 0.15 m short
_SMALL_M = 0.5  # a thing no wider than this is small
_SMALL_SLACK_M = 0.15  # and its centre may be this much further off than the stand-off
_BODY_GAP_M = 0.25  # from a big robot's side to the footprint
_LEEWAY_M = 0.08  # a spot this much further off still beats a long way round
_MAX_REACH_M = 1.8  # from the robot's side, to a thing that is deep among furniture
_SPREAD_M = 0.25  # of the spots for such a thing, beyond the nearest
_COST_OF_DISTANCE = 5.0  # metres of path that it is worth to end one metre closer
_COST_OF_CORNER = 0.2  # and one metre closer to the middle of a large thing
_COST_OF_WEIGHT_M = 0.5  # and to end on a cell whose weight is less by one
_COST_OF_GLIMPSE_M = 1.5  # and to see the middle of the thing, not just an edge of it past a door frame
_COST_OF_DOORWAY_M = 1.0  # and to end wholly inside its room
_GLIMPSE_M = 0.15  # a wall hides the middle if it is this far in front; a window lies less deep in its own
_SOLID_SHARE = 0.25  # of a footprint: with less of it blocked, the thing is a rug or hangs overhead
_PASSING_M = 0.5  # from the body to the edge of a region, so that a person still gets through its doorway
_REGION_SAMPLES = 2000


class Goal(NamedTuple):
    cells: Array  # [N, 2], each connected to the start
    costs_m: Array  # [N] what ending there adds to a route's cost
    look_at: Array | None = None  # x, y to face at the end
    end: Array | None = None  # x, y to end on exactly


def object_goal(
    thing: SceneObject, region: Region | None, space: FreeSpace, wall: Array, parts: Array
) -> Goal:
    """Spots in the connected `parts` that see the thing, at the stand-off or else as near as can be."""
    stand_off_m = max(_STAND_OFF_M, space.radius_m + _BODY_GAP_M)
    near_m, far_m = stand_off_m + _LEEWAY_M, space.radius_m + _MAX_REACH_M
    outline = thing.outline()
    for reach_m in (near_m, far_m):
        window_m = max(reach_m, MAX_BURIAL_M + space.frame.resolution_m)
        cells = space.cells_around(outline, window_m)
        distance_m = nearest_on(outline, space.frame.center_of(cells))[0]
        cells, distance_m = cells[distance_m <= window_m], distance_m[distance_m <= window_m]
        if not len(cells):
            continue
        distance_m = _distance_to_solid(cells, distance_m, space)
        sees, floor_m = view_of(thing, region, cells, in_a_room(cells, space, wall), space, wall)
        free = space.cells[tuple(cells.T)] == FREE
        if reach_m > near_m and not (sees & free).any():  # a niche, such as that under wall cupboards
            sees, floor_m = view_of(thing, region, cells, free, space, wall)
        # Only what lies in between excuses a distant spot: a view through a gap too narrow to pass does not.
        part = np.where(
            sees & (distance_m <= reach_m) & (floor_m <= near_m), space.search.component_of(cells), -1
        )
        usable = np.isin(part, parts)
        if usable.any():
            if reach_m > near_m:
                usable &= distance_m <= distance_m[usable].min() + _SPREAD_M
            costs_m = _cost_of_spots(thing, cells[usable], distance_m[usable], stand_off_m, space, wall)
            costs_m += _cost_of_doorway(region, cells[usable], space)
            return Goal(cells[usable], costs_m - costs_m.min(), look_at=np.array(thing.center[:2]))
    if not len(cells):
        raise Unreachable(f"{thing.id} is outside the map")
    if (part >= 0).any():
        raise Unreachable(f"the floor beside {thing.id} {_not_connected(space)}")
    raise Unreachable(
        f"there is no seen floor with room for the robot within {far_m:.1f} m of {thing.id}, "
        "on its side of the wall"
    )


def region_goal(region: Region, space: FreeSpace, parts: Array) -> Goal:
    """Spots in the connected `parts` that are well inside the region, on open floor where it has any."""
    outline = shapely.get_coordinates(
        shapely.LineString(region.polygon).simplify(space.frame.resolution_m / 2)
    )
    area_m2 = min(np.ptp(outline, axis=0).prod(), space.cells.size * space.frame.resolution_m**2)
    coarse = math.ceil(math.sqrt(area_m2 / _REGION_SAMPLES) / space.frame.resolution_m)
    for stride in (max(coarse, 1), 1):
        cells = space.cells_around(outline, 0.0, stride)
        cells = cells[space.search.component_of(cells) >= 0]
        depth_m = -nearest_on(outline, space.frame.center_of(cells))[0]
        depth_m = np.minimum(depth_m, space.radius_m + _PASSING_M)
        # A strip by a blocked door is not the room.
        usable = (depth_m > depth_m.max(initial=0.0) / 2) & np.isin(space.search.component_of(cells), parts)
        if usable.any():
            cells = cells[usable]
            merit_m = depth_m[usable] - 4 * _cost_of_closeness(space, cells)
            best = merit_m >= merit_m.max() - 0.1
            return Goal(cells[best], _cost_of_closeness(space, cells[best]))
    if (depth_m > 0).any():
        raise Unreachable(f"{region.id} {_not_connected(space)}")
    raise Unreachable(f"{region.id} has no seen floor with room for the robot")


def point_goal(point_xy: Array, space: FreeSpace, parts: Array) -> Goal:
    """The cells in the connected `parts` from which a straight move ends on the point."""
    name = f"the goal ({point_xy[0]:g}, {point_xy[1]:g})"
    if problem := space.why_not_free(point_xy):
        raise Unreachable(f"{name} {problem}")
    if not space.fits(point_xy):
        raise Unreachable(
            f"{name} is too close to an obstacle or unseen space for a robot of radius {space.radius_m:g} m"
        )
    cells = space.entries(point_xy)
    cells = cells[np.isin(space.search.component_of(cells), parts)]
    if not len(cells):
        raise Unreachable(f"{name} {_not_connected(space)}")
    return Goal(cells, np.zeros(len(cells)), end=point_xy)


def _not_connected(space: FreeSpace) -> str:
    return f"is not connected to the start by seen floor with room for a robot of radius {space.radius_m:g} m"


def _distance_to_solid(cells: Array, to_outline_m: Array, space: FreeSpace) -> Array:
    """[N] a convex outline spans the open floor in the crook of an L-shaped sofa, which is no sofa."""
    inside = cells[to_outline_m < 0]
    solid = inside[space.cells[tuple(inside.T)] != FREE]
    if not (space.search.component_of(inside) >= 0).any() or len(solid) < _SOLID_SHARE * len(inside):
        return to_outline_m
    corner, is_open = cells.min(axis=0), np.ones(np.ptp(cells, axis=0) + 1, bool)
    is_open[tuple((solid - corner).T)] = False
    return ndimage.distance_transform_edt(is_open, space.frame.resolution_m)[tuple((cells - corner).T)]


def _cost_of_spots(
    thing: SceneObject, cells: Array, distance_m: Array, stand_off_m: float, space: FreeSpace, wall: Array
) -> Array:
    """[N] metres of path that each of cells [N, 2], at these distances from the footprint, is worse by."""
    center = np.array(thing.center[:2])
    to_center_m = np.linalg.norm(space.frame.center_of(cells) - center, axis=1)
    if max(thing.size[:2]) <= _SMALL_M:
        distance_m = np.maximum(distance_m, to_center_m - _SMALL_SLACK_M)
    hidden_m = look(space, wall, cells, np.tile(center, (len(cells), 1)))[0]
    return (
        _COST_OF_DISTANCE * np.maximum(distance_m - stand_off_m, 0.0)
        + _COST_OF_CORNER * np.maximum(to_center_m - stand_off_m - _SMALL_SLACK_M, 0.0)
        + _COST_OF_GLIMPSE_M * (hidden_m > hidden_m.min() + _GLIMPSE_M)
        + _cost_of_closeness(space, cells)
    )


def _cost_of_doorway(region: Region | None, cells: Array, space: FreeSpace) -> Array:
    """[N] a robot that stops short of the thing's room, or half in it, stands in people's way."""
    if region is None:
        return np.zeros(len(cells))
    room = shapely.Polygon(region.polygon).buffer(-space.radius_m)
    return _COST_OF_DOORWAY_M * ~shapely.contains_xy(room, space.frame.center_of(cells))


def _cost_of_closeness(space: FreeSpace, cells: Array) -> Array:
    return _COST_OF_WEIGHT_M * (space.search.weights[tuple(cells.T)] - 1.0)
