"""Applies what a person has labelled to a map that was made without it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from sage_nav.geometry import Array
from sage_nav.language import is_structure
from sage_nav.mapping.assemble import assemble_map
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject, new_ids

_SAME_PLACE_M = 0.3
_THINNEST_FURNITURE_M = 0.3  # doors, windows and pictures are part of their wall
_BOX_ERROR_M = 0.1


def add_labels(scene: SceneMap, objects: Sequence[SceneObject], regions: Sequence[Region]) -> SceneMap:
    """The map with these things too. Its own objects keep their rows, which embeddings and Gaussians name.

    An object takes the place of one at the same spot with its id or its label. A region takes the place
    of those that it mostly covers. Where other ids clash, the given thing keeps its own.
    """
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
        gaussians=scene.gaussians,
        embeddings=embeddings,
        map_from_source=scene.map_from_source,
    )


def without_furniture(grid: FloorGrid, objects: Sequence[SceneObject]) -> FloorGrid:
    """A Nav2 map's grid, in which labelled furniture no longer counts as wall. It stays occupied."""
    wall, thick_wall = grid.wall.copy(), ndimage.maximum_filter(grid.wall, size=3)
    for item in objects:
        if item.floor or min(item.size[:2]) < _THINNEST_FURNITURE_M or is_structure(item.label):
            continue
        footprint = shapely.MultiPoint(item.outline()).convex_hull.buffer(_BOX_ERROR_M, join_style="mitre")
        low, high = (grid.frame.cell_of(np.reshape(footprint.bounds, (2, 2))) + np.array([[0], [1]])).clip(0)
        cells = np.argwhere(grid.wall[low[0] : high[0], low[1] : high[1]]) + low
        cells = cells[shapely.contains_xy(footprint, grid.frame.center_of(cells))]
        # The wall behind a sofa runs on past it.
        reach_cells = (math.hypot(*item.size[:2]) + 4 * _BOX_ERROR_M) / grid.frame.resolution_m
        wall[tuple(cells[~_on_long_line(cells, thick_wall, reach_cells)].T)] = False
    return dataclasses.replace(grid, wall=wall)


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
