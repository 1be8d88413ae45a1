"""The labels file, in which a person names the objects and regions of a map."""

from __future__ import annotations

import math
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import AfterValidator, ConfigDict, Field, field_validator, model_validator

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, transform_points, wrap_angle
from sage_nav.scene.things import Coordinate, Point2, Point3, Region, SceneObject, new_ids
from sage_nav.userfiles import StrictModel, read_model

MAX_THINGS = 100_000


def _without_controls(text: str) -> str:
    if any(unicodedata.category(char) == "Cc" for char in text):
        raise ValueError("must not hold control characters")
    return text


_Text = Annotated[
    str, Field(min_length=1, max_length=200), AfterValidator(lambda t: _without_controls(" ".join(t.split())))
]
_Length = Annotated[Coordinate, Field(ge=0)]
_Floor = Annotated[int, Field(ge=0, le=200)]
_Byte = Annotated[int, Field(ge=0, le=255)]


class _Written(StrictModel):
    """As people write it: keys in any letter case, numbers as ids, and null or "" for what is left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        return {str(key).strip().lower(): value for key, value in content.items() if value not in (None, "")}


class _Object(_Written):
    id: _Text | None = None
    label: _Text
    center: Point3
    size: tuple[_Length, _Length, _Length] = (0.0, 0.0, 0.0)
    yaw: float = 0.0
    attributes: tuple[_Text, ...] = ()
    region: _Text | None = None
    floor: _Floor | None = None
    footprint: tuple[Point2, ...] = ()
    color: tuple[_Byte, _Byte, _Byte] | None = None
    confidence: float | None = None

    @field_validator("center", "size", mode="before")
    @classmethod
    def _on_the_floor_plan(cls, numbers: Any) -> Any:
        return [*numbers, 0.0] if isinstance(numbers, list) and len(numbers) == 2 else numbers

    @field_validator("attributes", mode="before")
    @classmethod
    def _from_text(cls, attributes: Any) -> Any:
        return attributes.split(",") if isinstance(attributes, str) else attributes


class _Region(_Written):
    id: _Text | None = None
    label: _Text
    polygon: tuple[Point2, ...] = Field(min_length=3)
    floor: _Floor = 0

    @field_validator("polygon")
    @classmethod
    def _is_simple(cls, corners: tuple[Point2, ...]) -> tuple[Point2, ...]:
        if not shapely.Polygon(corners).is_valid:
            raise ValueError("crosses itself or has no area; list the corners in order around the region")
        return corners


class _Labels(_Written):
    objects: tuple[_Object, ...] = Field((), max_length=MAX_THINGS)
    regions: tuple[_Region, ...] = Field((), max_length=MAX_THINGS)
    # The rest of what `info --json` prints. With `map_from_source`, coordinates are already the map's.
    map_from_source: Any = None
    status: Any = None
    ms: Any = None
    format_version: Any = None
    map_id: Any = None
    encoder: Any = None
    gaussians: Any = None
    floors: Any = None


def read_labels(
    path: str | Path, map_from_source: Array | None = None
) -> tuple[tuple[SceneObject, ...], tuple[Region, ...]]:
    """The file's things, each with an id. `map_from_source` may scale, shift and turn about z."""
    labels = read_model(_Labels, Path(path))
    if not (labels.objects or labels.regions or labels.map_from_source):
        raise BadInput(f"{path} names no objects and no regions")
    ids = _complete_ids([*labels.objects, *labels.regions], path)
    regions = tuple(
        Region.model_validate(dict(written) | {"id": id_})
        for written, id_ in zip(labels.regions, ids[len(labels.objects) :], strict=True)
    )
    by_name: dict[str, list[Region]] = defaultdict(list)
    for region in regions:
        by_name[region.label.casefold()].append(region)
    by_name |= {region.id: [region] for region in regions}
    objects = tuple(
        SceneObject.model_validate(
            dict(written) | {"id": id_} | _whereabouts(written, by_name, f"{path}: object {id_!r}")
        )
        for written, id_ in zip(labels.objects, ids, strict=False)
    )
    if map_from_source is None or labels.map_from_source:
        return objects, regions
    return (
        tuple(_moved_object(item, map_from_source) for item in objects),
        tuple(r.model_copy(update={"polygon": _moved_outline(r.polygon, map_from_source)}) for r in regions),
    )


def _complete_ids(things: list[_Object | _Region], path: str | Path) -> list[str]:
    given = Counter(thing.id for thing in things if thing.id)
    if repeated := [id_ for id_, count in given.items() if count > 1]:
        raise BadInput(f"{path}: the id {repeated[0]!r} is used more than once")
    generated = iter(new_ids((thing.label for thing in things if not thing.id), taken=given))
    return [thing.id or next(generated) for thing in things]


def _whereabouts(item: _Object, by_name: dict[str, list[Region]], source: str) -> dict[str, Any]:
    """The region's id and the floor, from a region named by id or by label."""
    if item.region is None:
        return {"floor": item.floor or 0}
    named = by_name.get(item.region) or by_name.get(item.region.casefold())
    if not named:
        raise BadInput(f"{source} is in region {item.region!r}, which the file does not list")
    matches = [region for region in named if item.floor in (None, region.floor)]
    if not matches:
        raise BadInput(f"{source} is on floor {item.floor}, but its region {item.region!r} is not")
    if len(matches) > 1:
        matches = [r for r in matches if shapely.intersects_xy(shapely.Polygon(r.polygon), *item.center[:2])]
    if len(matches) != 1:
        raise BadInput(f"{source}: several regions are labelled {item.region!r}; name one by its id")
    return {"region": matches[0].id, "floor": matches[0].floor}


def _moved_object(item: SceneObject, map_from_source: Array) -> SceneObject:
    scale, turn_rad = float(map_from_source[2, 2]), math.atan2(map_from_source[1, 0], map_from_source[0, 0])
    return item.model_copy(
        update={
            "center": tuple(transform_points(map_from_source, np.array(item.center)).tolist()),
            "size": tuple(length * scale for length in item.size),
            "yaw": wrap_angle(item.yaw + turn_rad) if turn_rad else item.yaw,
            "footprint": _moved_outline(item.footprint, map_from_source),
        }
    )


def _moved_outline(corners: tuple[Point2, ...], map_from_source: Array) -> tuple[Point2, ...]:
    moved = np.reshape(corners, (-1, 2)) @ map_from_source[:2, :2].T + map_from_source[:2, 3]
    return tuple((x, y) for x, y in moved.tolist())
