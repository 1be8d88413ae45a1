"""Which places are on an object's own side of the walls, and see it."""

from __future__ import annotations

import math

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.planning.free_space import FreeSpace
from sage_nav.planning.kernel import kernel
from sage_nav.scene import FREE, UNSEEN, Region, SceneObject

MAX_BURIAL_M = 1.0  # on a laser map furniture is wall too, and its label may lie this far inside
_INSET_M = 0.15  # a footprint may overlap the wall behind it by this much
_WALL_DEPTH_M = 0.3  # how far a door or a window may lie behind the face of its wall
_ROOM_SEARCH_M = 1.5
_DOORS = ("door", "doors", "doorway", "gate")


@kernel
def nearest_on(polygon: Array, points: Array) -> tuple[Array, Array]:
    """For points [N, 2]: the distance to a polygon's [K, 2] edge, negative inside, and its nearest point."""
    distances, nearest = np.empty(len(points)), np.empty((len(points), 2))
    for i in range(len(points)):
        x, y, best, inside = points[i, 0], points[i, 1], math.inf, False
        for k in range(len(polygon)):
            x0, y0 = polygon[k - 1, 0], polygon[k - 1, 1]
            dx, dy = polygon[k, 0] - x0, polygon[k, 1] - y0
            t = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
            squared = (x0 + t * dx - x) ** 2 + (y0 + t * dy - y) ** 2
            if squared < best:
                best, nearest[i, 0], nearest[i, 1] = squared, x0 + t * dx, y0 + t * dy
            if (y0 > y) != (polygon[k, 1] > y) and x < x0 + (y - y0) / dy * dx:
                inside = not inside
        distances[i] = -math.sqrt(best) if inside else math.sqrt(best)
    return distances, nearest


def look(space: FreeSpace, wall: Array, cells: Array, aims_xy: Array) -> Array:
    """[2, N] metres from cells [N, 2] to aims [N, 2]: from the first wall to the aim; of free floor."""
    return np.array(_cast(wall, space.cells, cells, space.to_grid(aims_xy))) * space.frame.resolution_m


@kernel
def _cast(wall: Array, states: Array, cells: Array, aims: Array) -> tuple[Array, Array]:
    short, floor = np.zeros(len(cells)), np.zeros(len(cells))
    for i in range(len(cells)):
        row, col = cells[i, 0], cells[i, 1]
        dv, du = aims[i, 0] - row - 0.5, aims[i, 1] - col - 0.5
        length = math.hypot(dv, du)
        per_row, per_col = length / max(abs(dv), 1e-12), length / max(abs(du), 1e-12)
        done, next_row, next_col = 0.0, per_row / 2, per_col / 2
        while done < length and 0 <= row < wall.shape[0] and 0 <= col < wall.shape[1]:
            if wall[row, col]:
                short[i] = length - done
                break
            leave = min(next_row, next_col, length)
            floor[i] += (leave - done) * (states[row, col] == FREE)
            if next_row < next_col:
                row, next_row = row + (1 if dv > 0 else -1), next_row + per_row
            else:
                col, next_col = col + (1 if du > 0 else -1), next_col + per_col
            done = leave
    return short, floor


def view_of(
    thing: SceneObject, region: Region | None, cells: Array, witness: Array, space: FreeSpace, wall: Array
) -> tuple[Array, Array]:
    """For the cells [N, 2] all round a thing: whether each sees it, and the free floor between, in metres.

    `witness` [N] marks the cells whose view of the thing tells which side of a wall it is on.
    """
    frame, points = space.frame, space.frame.center_of(cells)

    core, inset_m = _core(thing)
    to_core, aims = nearest_on(core, points)
    buried_m, floor_m = look(space, wall, cells, np.where(to_core[:, None] < 0, points, aims))
    center = frame.cell_of(thing.center[:2])
    on_map = bool(frame.contains(center))
    in_wall = on_map and bool(wall[tuple(center)])
    if in_wall and thing.label.lower().endswith(_DOORS):
        return buried_m <= inset_m + _WALL_DEPTH_M, floor_m - inset_m
    may_be_furniture = in_wall or (on_map and space.cells[tuple(center)] == UNSEEN)
    deepest_m = MAX_BURIAL_M if may_be_furniture else _WALL_DEPTH_M
    witness = witness & (to_core > inset_m) & (buried_m <= deepest_m)
    if not witness.any() or (not in_wall and buried_m[witness].min() == 0):
        return buried_m == 0, floor_m - inset_m

    # The thing is in a wall, or is drawn as one. It belongs to its region, and there to the shallowest side.
    if region is not None:
        in_region = witness & shapely.contains_xy(shapely.Polygon(region.polygon), *points.T)
        witness = in_region if in_region.any() else witness
    own_depth_m = inset_m + 0.75 * frame.resolution_m if inset_m == _INSET_M else 0.0
    sees = witness & (buried_m <= max(buried_m[witness].min() + frame.resolution_m / 4, own_depth_m))
    gap_m = to_core - buried_m
    shallowest = sees & (gap_m <= gap_m[sees].min() + frame.resolution_m)
    # That may be a mere notch in the wall: the face runs on from it, along the whole thing.
    alongside = witness & (to_core <= to_core[shallowest].min() + 2 * frame.resolution_m)
    face = points[_joined_to(shallowest, alongside | shallowest, cells)]
    face = face[:: math.ceil(len(face) / 32)]
    nearest_face = face[(np.square(face).sum(axis=1) - 2 * points @ face.T).argmin(axis=1)]
    return sees | (look(space, wall, cells, nearest_face)[0] == 0), floor_m - inset_m


def in_a_room(cells: Array, space: FreeSpace, wall: Array) -> Array:
    """[N] whether cells were seen, and no wall cuts them off from free floor, as it does a sill."""
    margin = math.ceil(_ROOM_SEARCH_M / space.frame.resolution_m)
    low, high = np.maximum(cells.min(axis=0) - margin, 0), cells.max(axis=0) + margin + 1
    window = np.s_[low[0] : high[0], low[1] : high[1]]
    rooms, count = ndimage.label(~wall[window])
    has_floor = np.zeros(count + 1, bool)
    has_floor[rooms[space.cells[window] == FREE]] = True
    return has_floor[rooms[tuple((cells - low).T)]] & (space.cells[tuple(cells.T)] != UNSEEN)


def _joined_to(seeds: Array, among: Array, cells: Array) -> Array:
    """[N] which of cells [N, 2] a chain of neighbours, all marked in `among`, joins to one of the seeds."""
    at = tuple((cells - cells.min(axis=0)).T)
    marked = np.zeros(np.ptp(cells, axis=0) + 1, bool)
    marked[at] = among
    pieces = ndimage.label(marked)[0][at]
    return np.isin(pieces, pieces[seeds])


def _core(thing: SceneObject) -> tuple[Array, float]:
    """[K, 2] the footprint less a rim that may be in a wall, and the width of that rim."""
    hull = shapely.multipoints(thing.outline()).convex_hull
    if hull.area < 1e-6:
        return thing.outline(), 0.0
    inset_m = min(_INSET_M, 0.9 * hull.area / hull.length)  # area / perimeter never exceeds the inradius
    return shapely.get_coordinates(hull.buffer(-inset_m, join_style="mitre")), inset_m
