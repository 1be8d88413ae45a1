"""A top-down picture of a map, with its labels and any routes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image

from sage_nav.geometry import Array, Pose2D, resample
from sage_nav.scene.passages import Door, Stairway
from sage_nav.scene.pictures.backdrop import gaussians_from_above, grid_from_above, walls_from_above
from sage_nav.scene.pictures.canvas import INK, ROUTE_COLORS, WHITE, Canvas, Color
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Region, SceneObject

_MOST_LABELS = 300
_OVERHEAD_M = 1.7  # a lamp that hangs higher is not filled, so that what stands under it shows
_REGION_COLORS = [(37, 99, 178), (190, 96, 20), (30, 128, 88), (134, 74, 172), (176, 52, 92), (16, 122, 142)]
_DOOR_COLORS = {"open": (20, 150, 70), "half-open": (226, 136, 0), "closed": (208, 36, 44)}
_STAIRS_COLOR = (96, 56, 190)


class Route(NamedTuple):
    path: Array  # rows that start with x and y
    caption: str = ""


def draw_map(
    scene: SceneMap,
    routes: Sequence[Route] = (),
    floor: int = 0,
    color_of: Callable[[str], Color] | None = None,
) -> Image.Image:
    """With `color_of`, footprints in the colours of their labels take the place of the Gaussians."""
    objects = [item for item in scene.objects if item.floor == floor and item.is_sure]
    regions = [region for region in scene.regions if region.floor == floor]
    doors = [door for door in scene.doors if door.floor == floor]
    stairways = [way for way in scene.stairways if floor in (way.lower_floor, way.upper_floor)]
    grid = scene.floors[floor] if floor < len(scene.floors) else None
    level_z, gaussians = grid.level_z if grid else 0.0, None if color_of else scene.gaussians
    shown = [
        *(item.outline() for item in objects),
        *(np.array(region.polygon) for region in regions),
        *(shapely.get_coordinates(door.threshold()) for door in doors),
        *(np.array(way.path)[:, :2] for way in stairways),
        *(path[:, :2] for path, _ in routes),
    ]
    if grid:
        seen = grid.wall | ~np.isnan(grid.floor_z)
        rows, cols = np.flatnonzero(seen.any(axis=1)), np.flatnonzero(seen.any(axis=0))
        shown.append(grid.frame.center_of(np.hstack([[rows[:1], cols[:1]], [rows[-1:], cols[-1:]]]).T))
    canvas = Canvas(np.concatenate([np.empty((0, 2)), *shown]), footer_rows=max(len(routes), 1))

    if grid:
        canvas.paste(grid_from_above(grid), grid.frame)
    if gaussians:
        canvas.paste(*gaussians_from_above(gaussians, level_z, canvas.view))
    for region, color in zip(regions, cycle(_REGION_COLORS)):
        canvas.polygon(region.polygon, (*color, 0 if gaussians else 24), (*color, 190), width_px=2)
        for zone in region.zones:
            canvas.polygon(zone.polygon, (*color, 28), (*color, 150), width_px=1)
    if grid:
        canvas.paste(walls_from_above(grid), grid.frame)
    for item in sorted(objects, key=lambda item: item.center[2] + item.size[2] / 2):
        if color_of:
            fill = (
                *color_of(item.label),
                235 if item.center[2] - item.size[2] / 2 < level_z + _OVERHEAD_M else 50,
            )
        else:
            fill = (*(item.color or INK), 0 if gaussians else 50)
        canvas.polygon(item.outline(), fill, (*INK, 130), width_px=1)
    for door in doors:
        _draw_door(canvas, door)
    for way in stairways:
        _draw_stairway(canvas, way)
    # The last goes first, so that where one route starts from another's end, that end shows.
    for (path, _), color in reversed(list(zip(routes, cycle(ROUTE_COLORS)))):
        canvas.route(path[:, :2], color)
    _label_regions(canvas, regions)
    _label_passages(canvas, doors, stairways, floor)
    _label_objects(canvas, objects)
    canvas.footer([caption for _, caption in routes])
    return canvas.finished()


def _draw_door(canvas: Canvas, door: Door) -> None:
    for width_px, color in ((9, WHITE), (5, _DOOR_COLORS[door.state])):
        canvas.line(shapely.get_coordinates(door.threshold()), color, width_px)


def _draw_stairway(canvas: Canvas, way: Stairway) -> None:
    """Arrowheads point up."""
    points = resample(np.array(way.path), 0.4)
    canvas.line(points, _STAIRS_COLOR, 3)
    for (x, y), (dx, dy) in zip(points[1:], np.diff(points, axis=0), strict=True):
        arrow = Pose2D(x, y, math.atan2(dy, dx)).apply([(-0.15, -0.2), (0, 0), (-0.15, 0.2)])
        canvas.line(arrow, _STAIRS_COLOR, 3)


def _label_regions(canvas: Canvas, regions: list[Region]) -> None:
    for region, color in zip(regions[:_MOST_LABELS], cycle(_REGION_COLORS)):
        canvas.label(region.label.upper(), _middle(region), 17, WHITE, (*color, 235))
        for zone in region.zones[:_MOST_LABELS]:
            canvas.label(f"{zone.label} zone", _middle(zone), 14, WHITE, (*color, 175))


def _middle(region: Region) -> tuple[float, ...]:
    shape = shapely.Polygon(region.polygon)
    return (shape.centroid if shape.contains(shape.centroid) else shape.representative_point()).coords[0]


def _label_passages(canvas: Canvas, doors: list[Door], stairways: list[Stairway], floor: int) -> None:
    for way in stairways[:_MOST_LABELS]:
        is_up = way.lower_floor == floor
        whither = f"{'up' if is_up else 'down'} to floor {way.upper_floor if is_up else way.lower_floor}"
        text = way.kind if way.lower_floor == way.upper_floor else f"{way.kind} {whither}"
        canvas.label(text, way.path[0 if is_up else -1][:2], 13, WHITE, (*_STAIRS_COLOR, 235))
    for door in doors[:_MOST_LABELS]:
        canvas.dot(door.center, 3, _DOOR_COLORS[door.state], WHITE, ring_px=1)
        canvas.label(door.state, door.center, 11, WHITE, (*_DOOR_COLORS[door.state], 235))


def _label_objects(canvas: Canvas, objects: list[SceneObject]) -> None:
    """The largest come first, since a label is left out where no room is left for it."""
    for item in sorted(objects, key=lambda item: -math.hypot(*item.size))[:_MOST_LABELS]:
        canvas.dot(item.center[:2], 2.5, INK, WHITE, ring_px=1)
        canvas.label(item.label, item.center[:2], 13, INK, (*WHITE, 215))
