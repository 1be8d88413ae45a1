"""Applies what a person has labelled to a map that was made without it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from sage_nav.geometry import Array, GridFrame
from sage_nav.language import is_structure, vocabulary
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.regions import on_their_floors
from sage_nav.scene import FloorGrid, Labels, Region, SceneMap, SceneObject, new_ids

_SAME_PLACE_M = 0.3
_THINNEST_FURNITURE_M = 0.3  # doors, windows and pictures are part of their wall
_LOWEST_FURNITURE_M = 0.15
_HIGHEST_FOOT_M = 0.5
_BOX_ERROR_M = 0.1
_OPENINGS = ("door", "elevator")


def add_labels(scene: SceneMap, labels: Labels) -> SceneMap:
    """The map with these things too. Its own objects keep their rows, which embeddings and Gaussians name.

    An object takes the place of one at the same spot with its id or its label. A region takes the place
    of those that it mostly covers. Where other ids clash, the given thing keeps its own.
    """
    objects, regions = on_their_floors(labels.objects, scene.floors), labels.regions
    kept_regions = [region for region in scene.regions if not _is_covered(region, regions)]
    replaced = _same_objects(scene.objects, objects)
    kept_objects = [item for row, item in enumerate(scene.objects) if row not in replaced]
    ids = _unclashed_ids([*kept_objects, *kept_regions], [*objects, *regions])
    own_objects = [
        replaced.get(row)
        or item.model_copy(
            update={"id": ids[item.id], "region": None if regions else ids.get(item.region or "")}
        )
        for row, item in enumerate(scene.objects)
    ]
    used = {item.id for item in replaced.values()}
    added = [item for item in objects if item.id not in used]
    embeddings = scene.embeddings and dataclasses.replace(
        scene.embeddings, objects=np.pad(scene.embeddings.objects, ((0, len(added)), (0, 0)))
    )
    return assemble_map(
        [*own_objects, *added],
        scene.floors,
        regions=[*(region.model_copy(update={"id": ids[region.id]}) for region in kept_regions), *regions],
        doors=[*labels.doors, *scene.doors],
        stairways=[*labels.stairways, *scene.stairways],
        edits=scene.edits,
        gaussians=scene.gaussians,
        embeddings=embeddings,
        map_from_source=scene.map_from_source,
    )


def with_furniture(grid: FloorGrid, objects: Sequence[SceneObject]) -> FloorGrid:
    """A Nav2 map's grid, in which labelled furniture is no wall, and fills its box where a part of it shows.

    A scanner sees the legs of a table, and free floor between them.
    """
    wall, thick_wall = grid.wall.copy(), ndimage.maximum_filter(grid.wall, size=3)
    obstacle_m = grid.obstacle_m.copy()
    for item in filter(_is_furniture, objects):
        cells = _cells_under(item, grid.frame, _BOX_ERROR_M)
        cells = cells[grid.obstacle_m[tuple(cells.T)] == 0]
        walled = cells[grid.wall[tuple(cells.T)]]
        if len(walled):  # the wall behind a sofa runs on past it
            reach_cells = (math.hypot(*item.size[:2]) + 4 * _BOX_ERROR_M) / grid.frame.resolution_m
            wall[tuple(walled[~_on_long_line(walled, thick_wall, reach_cells)].T)] = False
        if _stands_on_floor(item) and not wall[tuple(cells.T)].all():
            obstacle_m[tuple(_cells_under(item, grid.frame, 0.0).T)] = 0
    return dataclasses.replace(grid, wall=wall, obstacle_m=obstacle_m)


def _is_furniture(item: SceneObject) -> bool:
    return not item.floor and min(item.size[:2]) >= _THINNEST_FURNITURE_M and not is_structure(item.label)


def _stands_on_floor(item: SceneObject) -> bool:
    """A rug is driven over, a ceiling lamp under, and a doorway through."""
    entry = vocabulary().object_named(item.label)
    is_opening = entry is not None and not {entry.label, *entry.kinds}.isdisjoint(_OPENINGS)
    is_low = item.center[2] - item.size[2] / 2 < _HIGHEST_FOOT_M
    return is_low and item.size[2] >= _LOWEST_FURNITURE_M and not is_opening


def _cells_under(item: SceneObject, frame: GridFrame, margin_m: float) -> Array:
    """[N, 2] those whose centres lie in its footprint."""
    footprint = shapely.MultiPoint(item.outline()).convex_hull.buffer(margin_m, join_style="mitre")
    if footprint.is_empty:
        return np.zeros((0, 2), int)
    low, high = (frame.cell_of(np.reshape(footprint.bounds, (2, 2))) + np.array([[0], [1]])).clip(
        0, frame.shape
    )
    cells = np.argwhere(np.ones(high - low, bool)) + low
    return cells[shapely.contains_xy(footprint, frame.center_of(cells))]


def _on_long_line(cells: Array, mask: Array, length_cells: float) -> Array:
    """[N] whether a straight line of this length through each cell stays within the mask."""
    on_line = np.zeros(len(cells), bool)
    samples = 16
    steps = np.linspace(-length_cells, length_cells, 2 * samples + 1)
    for angle in np.linspace(0, math.pi, 72, endpoint=False):
        line = cells.T[..., None] + np.outer((math.sin(angle), math.cos(angle)), steps)[:, None]
        hits = ndimage.map_coordinates(mask, line, order=0)
        on_line |= ndimage.minimum_filter1d(hits, samples + 1, mode="constant").max(axis=1)
    return on_line


def _is_covered(region: Region, others: Sequence[Region]) -> bool:
    shape = shapely.Polygon(region.polygon)
    cover = shapely.union_all(
        [shapely.Polygon(other.polygon) for other in others if other.floor == region.floor]
    )
    return shape.intersection(cover).area > shape.area / 2


def _same_objects(own: Sequence[SceneObject], given: Sequence[SceneObject]) -> dict[int, SceneObject]:
    """By row of `own`, the given object that stands for the same thing."""
    tree = KDTree(np.reshape([item.center for item in own], (-1, 3)))
    same: dict[int, SceneObject] = {}
    for item in given:
        rows = [
            row
            for row in tree.query_ball_point(item.center, _SAME_PLACE_M)
            if row not in same and own[row].floor == item.floor
            if own[row].id == item.id or own[row].label.casefold() == item.label.casefold()
        ]
        if rows:
            row = min(rows, key=lambda row: math.dist(own[row].center, item.center))
            unstated = {name: value for name, value in own[row] if name in ("size", "yaw", "footprint")}
            same[row] = item if any(item.size) or item.footprint else item.model_copy(update=unstated)
    return same


def _unclashed_ids(
    own: Sequence[SceneObject | Region], given: Sequence[SceneObject | Region]
) -> dict[str, str]:
    """For each own id, itself or its replacement."""
    given_ids = {thing.id for thing in given}
    clashing = [thing for thing in own if thing.id in given_ids]
    fresh = new_ids((thing.label for thing in clashing), taken=given_ids | {thing.id for thing in own})
    return {thing.id: thing.id for thing in own} | dict(
        zip((thing.id for thing in clashing), fresh, strict=True)
    )
