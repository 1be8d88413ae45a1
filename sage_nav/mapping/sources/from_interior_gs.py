"""From an InteriorGS folder to a map with the same coordinates. What the folder lacks is found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import shapely
from scipy.spatial import cKDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.geometry.groups import group_members
from sage_nav.language import is_structure
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.outlines import cells_in, corners_of, largest_piece
from sage_nav.mapping.layout.uses import use_of
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sources.furniture import with_furniture
from sage_nav.mapping.things.boxes import color_fields
from sage_nav.scene import Door, FloorGrid, Region, SceneMap, SceneObject, new_ids
from sage_nav.scene.formats.interior_gs import SPLATS, InteriorScene, read_interior_scene
from sage_nav.settings import Settings
from sage_nav.splats import Gaussians
from sage_nav.splats.files import import_splats

_BOX_MARGIN_M = 0.03
_SMALLEST_ROOM_M2 = 0.1


def map_from_interior_gs(
    folder: Path, settings: Settings, ignore_names: bool, dropped: Counter[str], progress: Progress | None
) -> SceneMap:
    given, gaussians = read_interior_scene(folder), None
    if (folder / SPLATS).exists():
        gaussians, dropped["unsound"] = import_splats(folder / SPLATS)
    elif ignore_names:
        raise BadInput(f"--ignore-names finds objects in {folder / SPLATS}, which does not exist")
    objects = [item for item in given.objects if not is_structure(item.label)]
    floors, embeddings = [given.grid] if given.grid else [], None
    from_pixels = ignore_names or not (given.objects or (folder / "labels.json").exists())
    if gaussians and (from_pixels or not floors):
        from sage_nav.mapping.sources.bare.splat import floors_of_splat, map_from_splat, stand_up

        splat = stand_up(gaussians, "z", 1.0, dropped, in_place=True)
        if from_pixels:
            seen = map_from_splat(splat, settings, progress)
            objects, gaussians, embeddings = list(seen.objects), seen.gaussians, seen.embeddings
            floors = floors or list(seen.floors)
        else:
            gaussians, floors = splat.gaussians, floors_of_splat(splat, settings, progress)
    if gaussians and not embeddings:
        gaussians, objects = _sorted_into_boxes(gaussians, objects)
    if given.grid:
        floors = [with_furniture(_with_walls(given.grid, given.walls), objects)]
    regions = _regions(given, objects, ignore_names)
    if not (objects or regions or floors):
        raise BadInput(f"{folder} is an empty InteriorGS scene: it has no objects, rooms or occupancy")
    doors = list(_with_states(given.doors, floors[0])) if floors else given.doors
    unplaced = [item.model_copy(update={"region": None}) for item in objects]
    return assemble_map(
        unplaced, floors, regions=regions, doors=doors, gaussians=gaussians, embeddings=embeddings
    )


def _with_walls(grid: FloorGrid, walls: shapely.Geometry) -> FloorGrid:
    """The plan says which blocked cells are walls. The occupancy alone says which are blocked."""
    if walls.is_empty:
        return grid
    wall = np.zeros(grid.frame.shape, bool)
    wall[tuple(cells_in(walls.buffer(grid.frame.resolution_m), grid.frame).T)] = True
    return replace(grid, wall=wall & np.isnan(grid.floor_z))


def _with_states(doors: Sequence[Door], grid: FloorGrid) -> Iterator[Door]:
    """By the share of each one's width that one can pass through."""
    blocked = grid.wall | (grid.obstacle_m < 0.5)
    for door in doors:
        along, across = np.linspace(-0.4, 0.4, 17) * door.width_m, np.linspace(-0.15, 0.15, 7)
        points = Pose2D(*door.center, door.yaw or 0.0).apply(np.stack(np.meshgrid(along, across), axis=-1))
        is_open = ~grid.frame.values_at(blocked, points).any(axis=0)
        state = "open" if is_open.mean() > 0.6 else "half-open" if is_open.any() else "closed"
        yield door.model_copy(update={"state": state})


def _regions(given: InteriorScene, objects: Sequence[SceneObject], ignore_names: bool) -> list[Region]:
    """A room with no type is named for what stands in it."""
    centers, labels, outlines = np.reshape([item.center[:2] for item in objects], (-1, 2)), [], []
    for label, profile in given.rooms:
        shape = largest_piece(shapely.union_all(shapely.get_parts(profile)))
        if shape.area >= _SMALLEST_ROOM_M2:
            contents = list(compress(objects, shapely.contains_xy(shape, centers)))
            ways_on = sum(shape.distance(shapely.Point(door.center)) < 0.3 for door in given.doors)
            labels.append(label if label and not ignore_names else use_of(shape, contents, ways_on).label)
            outlines.append(corners_of(shape))
    ids = new_ids(labels, (item.id for item in objects))
    return [
        Region(id=id_, label=label, polygon=outline)
        for id_, label, outline in zip(ids, labels, outlines, strict=True)
    ]


def _sorted_into_boxes(
    gaussians: Gaussians, objects: Sequence[SceneObject]
) -> tuple[Gaussians, list[SceneObject]]:
    """A Gaussian belongs to the smallest box that holds it, and gives it its colour."""
    tree, owners = cKDTree(gaussians.means, balanced_tree=False), np.full(len(gaussians), -1, np.int32)
    for row, item in sorted(enumerate(objects), key=lambda pair: -np.prod(pair[1].size)):
        half_m = np.divide(item.size, 2) + _BOX_MARGIN_M
        near = np.array(tree.query_ball_point(item.center, np.linalg.norm(half_m)), int)
        offsets = (gaussians.means[near] - item.center) @ Pose2D(0, 0, item.yaw).matrix()[:3, :3]
        # What an object stands on is not part of it.
        is_over = offsets[:, 2] > min(_BOX_MARGIN_M - item.size[2] / 2, item.size[2] - 4 * _BOX_MARGIN_M)
        owners[near[(np.abs(offsets) <= half_m).all(axis=1) & is_over]] = row
    colors = gaussians.base_colors
    return replace(gaussians, object_ids=owners), [
        SceneObject(**dict(item) | color_fields(colors[own]))
        for item, own in zip(objects, group_members(owners, len(objects)), strict=True)
    ]
