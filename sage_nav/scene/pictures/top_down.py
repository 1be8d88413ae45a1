"""SAGE-3D's semantic top-down map: each thing's convex footprint, doors with their state, and what blocks."""

from __future__ import annotations

import colorsys
import zlib
from typing import Any

import numpy as np
import shapely
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.geometry.grid import runs_of
from sage_nav.robots import load_robot
from sage_nav.scene.floor_grid import FREE, OCCUPIED, UNSEEN
from sage_nav.scene.pictures.picture import draw_map
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import SceneObject, shape_of


def semantic_map(scene: SceneMap, floor: int = 0) -> dict[str, Any]:
    """Plain values for JSON, in the map frame. docs/files.md describes them."""
    _check_floor(scene, floor)
    content: dict[str, Any] = {
        "map_id": scene.map_id,
        "floor": floor,
        "objects": [_entry(item) for item in scene.objects if item.floor == floor],
        "regions": [region.model_dump(mode="json") for region in scene.regions if region.floor == floor],
        "doors": [door.model_dump(mode="json") for door in scene.doors if door.floor == floor],
        "stairways": [
            way.model_dump(mode="json")
            for way in scene.stairways
            if floor in (way.lower_floor, way.upper_floor)
        ],
    }
    if floor < len(scene.floors):
        grid = scene.floors[floor]
        cells = grid.cells(load_robot())
        areas = {"walls": grid.wall, "obstacles": (cells == OCCUPIED) & ~grid.wall}
        areas |= {"free": cells == FREE, "unseen": cells == UNSEEN}
        content |= {"grid": grid.frame._asdict()} | {
            name: runs_of(mask).tolist() for name, mask in areas.items()
        }
    return content


def draw_semantic_map(scene: SceneMap, floor: int = 0) -> Image.Image:
    """Footprints are filled, in one colour for each label."""
    _check_floor(scene, floor)
    return draw_map(scene, floor=floor, color_of=label_color)


def label_color(label: str) -> tuple[int, int, int]:
    code = zlib.crc32(label.casefold().encode())
    red, green, blue = colorsys.hsv_to_rgb(code % 360 / 360, 0.35 + code // 360 % 4 * 0.12, 0.92)
    return round(255 * red), round(255 * green), round(255 * blue)


def _check_floor(scene: SceneMap, floor: int) -> None:
    if floor not in (floors := scene.floor_numbers()):
        raise BadInput(f"this map has no floor {floor}; its floors are {floors}")


def _entry(item: SceneObject) -> dict[str, Any]:
    hull = shape_of(item)
    corners = shapely.geometry.polygon.orient(hull).exterior.coords[:-1] if hull.area else hull.coords
    return item.model_dump(mode="json", include={"id", "label", "attributes", "region", "center"}) | {
        "footprint": np.round(corners, 3).tolist(),
        "bounds": np.round(hull.bounds, 3).tolist(),
        "z_range": np.round(item.center[2] + np.array([-0.5, 0.5]) * item.size[2], 3).tolist(),
        "area_m2": round(hull.area, 4),
    }
