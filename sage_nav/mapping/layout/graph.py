"""The scene graph of HOSG-Nav (section 3.3.4), with its three kinds of edge, and one for stairways."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import networkx as nx
import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from sage_nav.geometry import Array, GridFrame, path_length
from sage_nav.mapping.layout.outlines import owners_of
from sage_nav.mapping.layout.regions import locate_points
from sage_nav.mapping.layout.rooms import highest_contacts
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, Door, FloorGrid, Labels, Region, SceneObject, Stairway

_Edge = tuple[str, str, dict[str, Any]]
_NEIGHBOURS = 6  # a fixed number keeps the graph linear in the objects, however closely they stand
_LONGEST_HOP_M = 5.0
_SUPPORT_M = 1.0  # how far beyond its own box the furniture under or round an object may reach
_OWN_MARGIN_M = 0.15
_THICKEST_WALL_M = 0.3
_SHORTEST_BORDER_M = 0.6


def build_graph(labels: Labels, floors: Sequence[FloorGrid]) -> nx.Graph:
    """Passages and hops are those of the default robot. Without a grid, outlines and doors decide."""
    objects, regions, doors, stairways = labels
    graph = nx.Graph()
    graph.add_nodes_from([item.id for item in objects] + [region.id for region in regions])
    graph.add_edges_from(((item.region, item.id) for item in objects if item.region), kind="contains")
    for floor in sorted({item.floor for item in objects} | {region.floor for region in regions}):
        rooms = [region for region in regions if region.floor == floor]
        things = [item for item in objects if item.floor == floor]
        pairs = _near_pairs(things)
        if floor < len(floors):
            free = floors[floor].cells(load_robot()) == FREE
            graph.add_edges_from(_passages(rooms, free, floors[floor].frame))
            pairs = pairs[_clear_between(things, pairs, free, floors[floor])]
        else:
            graph.add_edges_from(_shared_borders(rooms, _shut_off(doors)))
            pairs = pairs[[things[a].region == things[b].region for a, b in pairs]]
        graph.add_edges_from(_traversable(things[a], things[b]) for a, b in pairs.tolist())
    for way in stairways:
        foot, head = rooms_at_ends(way, regions)
        if foot and head and foot != head and not graph.has_edge(foot.id, head.id):
            graph.add_edge(
                foot.id, head.id, kind="stairway", length_m=round(path_length(np.array(way.path)), 3)
            )
    return graph


def rooms_at_ends(way: Stairway, regions: Sequence[Region]) -> list[Region | None]:
    return locate_points([way.path[0][:2], way.path[-1][:2]], [way.lower_floor, way.upper_floor], regions)


def _shut_off(doors: Sequence[Door]) -> set[frozenset[str]]:
    """The pairs of regions whose doors are all closed."""
    passable = {frozenset(door.regions) for door in doors if door.state != "closed"}
    return {frozenset(door.regions) for door in doors} - passable


def _adjacent(a: Region, b: Region, via: Sequence[float]) -> _Edge:
    length_m = sum(math.dist(shapely.Polygon(region.polygon).centroid.coords[0], via) for region in (a, b))
    x, y = (round(float(value), 3) for value in via)
    return a.id, b.id, {"kind": "adjacent", "length_m": round(length_m, 3), "via": (x, y)}


def _traversable(a: SceneObject, b: SceneObject) -> _Edge:
    return a.id, b.id, {"kind": "traversable", "length_m": round(math.dist(a.center[:2], b.center[:2]), 3)}


def _passages(regions: Sequence[Region], free: Array, frame: GridFrame) -> Iterator[_Edge]:
    """Regions spread over the free cells between them; two that meet are joined at the widest place."""
    if len(regions) < 2:
        return
    spread = owners_of([shapely.Polygon(region.polygon) for region in regions], free, frame)
    for a, b, cell in highest_contacts(spread, ndimage.distance_transform_edt(free)):
        yield _adjacent(regions[a - 1], regions[b - 1], frame.center_of(divmod(cell, frame.cols)).tolist())


def _shared_borders(regions: Sequence[Region], shut_off: set[frozenset[str]]) -> Iterator[_Edge]:
    shapes = [
        shapely.Polygon(region.polygon).buffer(_THICKEST_WALL_M / 2, join_style="mitre") for region in regions
    ]
    for a, b in shapely.STRtree(shapes).query(np.array(shapes, dtype=object), "intersects").T:
        is_open = a < b and frozenset((regions[a].id, regions[b].id)) not in shut_off
        border = shapes[a].intersection(shapes[b]) if is_open else None
        if border and border.length / 2 >= _SHORTEST_BORDER_M + _THICKEST_WALL_M:
            yield _adjacent(regions[a], regions[b], border.representative_point().coords[0])


def _near_pairs(objects: Sequence[SceneObject]) -> Array:
    """[P, 2] indices of neighbours, each pair once: the nearest, and Delaunay's, which join up clusters."""
    centers = np.reshape([item.center[:2] for item in objects], (-1, 2))
    tree = KDTree(centers)
    _, near = tree.query(centers, _NEIGHBOURS + 1, distance_upper_bound=_LONGEST_HOP_M)
    nearest = np.column_stack([np.arange(len(centers)).repeat(_NEIGHBOURS + 1), near.ravel()])
    sides = shapely.get_parts(shapely.delaunay_triangles(shapely.multipoints(centers), only_edges=True))
    ends = shapely.get_coordinates(sides[shapely.length(sides) < _LONGEST_HOP_M])
    pairs = np.sort(np.vstack([nearest, tree.query(ends)[1].reshape(-1, 2)]), axis=1)
    return np.unique(pairs[(pairs[:, 0] < pairs[:, 1]) & (pairs[:, 1] < len(centers))], axis=0)


def _clear_between(objects: Sequence[SceneObject], pairs: Array, free: Array, grid: FloorGrid) -> Array:
    """[P] whether the line between two centres meets nothing but the objects and their supports."""
    boxes = np.reshape([(*item.center[:2], *item.size[:2], item.yaw) for item in objects], (-1, 5))[pairs]
    start, line = boxes[:, 0, :2], boxes[:, 1, :2] - boxes[:, 0, :2]
    length_m = np.linalg.norm(line, axis=1)
    turn = np.arctan2(line[:, 1], line[:, 0])[:, None] - boxes[..., 4]
    along_axes = np.abs(np.stack([np.cos(turn), np.sin(turn)], axis=-1)).clip(1e-6)
    own_m = ((boxes[..., 2:4] / 2 + _OWN_MARGIN_M) / along_axes).min(
        axis=-1
    )  # where the line leaves each box
    clear, was_free, blocked_again = (np.full(len(pairs), value) for value in (True, False, False))
    for fraction in np.linspace(0, 1, math.ceil(2 * _LONGEST_HOP_M / grid.frame.resolution_m)):
        cells = grid.frame.cell_of(start + fraction * line)
        inside = grid.frame.contains(cells)
        at = tuple((cells * inside[:, None]).T)
        from_ends_m = length_m[:, None] * (fraction, 1 - fraction)
        own = (from_ends_m <= own_m).any(axis=1)
        # A support is an unbroken stretch of obstacle that begins at one of the two objects.
        clear &= own | ~(free[at] & blocked_again)
        blocked_again |= was_free & ~free[at] & ~own
        was_free |= free[at] & ~own
        support = (from_ends_m <= own_m + _SUPPORT_M).any(axis=1)
        in_own_wall = from_ends_m.min(axis=1) <= grid.frame.resolution_m  # a picture's centre is in its wall
        clear &= inside & (free[at] | support & (~grid.wall[at] | in_own_wall))
    return clear
