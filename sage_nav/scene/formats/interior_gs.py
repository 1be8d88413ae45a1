"""Reads the labels, floor plan and occupancy of an InteriorGS scene. Any of its files may be missing."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import shapely
from pydantic import BeforeValidator, ConfigDict, Field, RootModel
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame
from sage_nav.geometry.rectangles import least_rectangle
from sage_nav.scene.floor_grid import FREE, OCCUPIED, UNSEEN, FloorGrid
from sage_nav.scene.formats.labels import MAX_THINGS
from sage_nav.scene.formats.nav2 import level_floor, read_grey_image
from sage_nav.scene.passages import Door
from sage_nav.scene.things import Coordinate, Point3, SceneObject, new_ids
from sage_nav.userfiles import StrictModel, read_model

SPLATS = "3dgs_compressed.ply"
FILES = (SPLATS, "labels.json", "occupancy.json", "occupancy.png", "structure.json")
_FREE_GREY, _OCCUPIED_GREY = 250, 5  # what lies between is unknown, or the inside of a wall
_WALL_SKIN_M = 0.15


def _xyz(point: Any) -> Any:
    """From {x, y, z} or a list, with or without z."""
    if isinstance(point, dict):
        return [point.get("x"), point.get("y"), point.get("z", 0.0)]
    return [*point, 0.0] if isinstance(point, list) and len(point) == 2 else point


def _in_words(name: Any) -> str:
    """As "living room", from "LivingRoom" or "living_room"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\x00-\x1f\x7f-\x9f]", " ", "" if name is None else str(name))
    return " ".join(spaced.lower().split())


_Point = Annotated[Point3, BeforeValidator(_xyz)]
_Words = Annotated[str, Field(max_length=200), BeforeValidator(_in_words)]


class _Part(StrictModel):
    model_config = ConfigDict(extra="ignore")


class _Labelled(_Part):
    label: _Words = ""
    bounding_box: list[_Point] | None = None


class _Labels(RootModel[Annotated[list[_Labelled], Field(max_length=MAX_THINGS)]]):
    pass


class _Instance(_Part):
    label: _Words = ""
    position: _Point
    size: _Point


class _Room(_Part):
    profile: tuple[_Point, ...] = ()
    room_type: _Words = ""


class _Wall(_Part):
    location: list[_Point] = Field(min_length=2)
    thickness: float = Field(0.2, ge=0, le=10)


class _Hole(_Part):
    type: _Words = ""
    profile: tuple[_Point, ...] = ()


class _Structure(_Part):
    rooms: list[_Room] | None = Field(None, max_length=MAX_THINGS)
    walls: list[_Wall] | None = Field(None, max_length=MAX_THINGS)
    holes: list[_Hole] | None = Field(None, max_length=MAX_THINGS)
    ins: Any = None  # read only in place of labels.json, since its encoding is not documented


class _Instances(_Part):
    ins: list[_Instance] = Field(max_length=MAX_THINGS)


class _Occupancy(_Part):
    scale: float = Field(ge=0.001, le=2)
    min: Annotated[tuple[Coordinate, Coordinate, Any], BeforeValidator(_xyz)]


class InteriorScene(NamedTuple):
    objects: list[SceneObject]
    rooms: list[tuple[str, shapely.Geometry]]  # the label is "" where the file has none
    doors: list[Door]
    walls: shapely.Geometry
    grid: FloorGrid | None


def read_interior_scene(folder: Path) -> InteriorScene:
    plan_file = folder / "structure.json"
    plan = read_model(_Structure, plan_file) if plan_file.exists() else _Structure()
    if (folder / "labels.json").exists():
        entries = read_model(_Labels, folder / "labels.json").root
        objects = [
            _boxed(entry.label, np.array(entry.bounding_box)) for entry in entries if entry.bounding_box
        ]
    else:
        objects = [
            SceneObject(
                id="", label=thing.label or "object", center=thing.position, size=np.abs(thing.size).tolist()
            )
            for thing in (read_model(_Instances, plan_file).ins if plan.ins else ())
        ]
    ids = new_ids(item.label for item in objects)
    rooms = [room for room in plan.rooms or () if len(room.profile) >= 3]
    holes = [hole for hole in plan.holes or () if hole.type == "door" and hole.profile]
    walls = [
        shapely.LineString(wall.location).buffer(wall.thickness / 2, cap_style="square")
        for wall in plan.walls or ()
    ]
    has_grid = (folder / "occupancy.json").exists() or (folder / "occupancy.png").exists()
    return InteriorScene(
        [item.model_copy(update={"id": id_}) for item, id_ in zip(objects, ids, strict=True)],
        [
            (room.room_type, shapely.make_valid(shapely.Polygon(np.array(room.profile)[:, :2])))
            for room in rooms
        ],
        [door for hole in holes if (door := _door(np.array(hole.profile)))],
        shapely.union_all(walls),
        _read_grid(folder) if has_grid else None,
    )


def _rectangle(points: Array) -> tuple[list[float], list[float], float]:
    """The middle, the long and the short side, and the yaw of the least one that holds points [N, 3]."""
    hull = shapely.MultiPoint(points[:, :2]).convex_hull.buffer(1e-5, cap_style="square", join_style="mitre")
    middle, sides_m, yaw = least_rectangle(hull)
    return middle.round(4).tolist(), sides_m.round(4).tolist(), yaw


def _boxed(label: str, corners: Array) -> SceneObject:
    middle, sides_m, yaw = _rectangle(corners)
    low_z, high_z = corners[:, 2].min(), corners[:, 2].max()
    center, size = [*middle, (low_z + high_z) / 2], [*sides_m, high_z - low_z]
    return SceneObject(id="", label=label or "object", center=center, size=size, yaw=yaw)


def _door(profile: Array) -> Door | None:
    middle, (width_m, _), yaw = _rectangle(profile)
    return Door(id="", center=middle, width_m=width_m, yaw=yaw) if 0 < width_m <= 20 else None


def _read_grid(folder: Path) -> FloorGrid:
    """The image's rows run along +y, and its columns along -x."""
    meta = read_model(_Occupancy, folder / "occupancy.json")
    grey = read_grey_image(folder / "occupancy.png")[0][:, ::-1]
    free = grey >= _FREE_GREY
    if not free.any():
        raise BadInput(f"{folder / 'occupancy.png'} has no free (white) cell")
    beside_free = ndimage.maximum_filter(free, 2 * math.ceil(_WALL_SKIN_M / meta.scale) + 1)
    cells = np.select([free, beside_free | (grey <= _OCCUPIED_GREY)], [FREE, OCCUPIED], UNSEEN)
    return level_floor(GridFrame(*meta.min[:2], meta.scale, *cells.shape), cells)
