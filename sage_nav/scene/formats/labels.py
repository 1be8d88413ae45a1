"""The labels file, in which a person names the objects, regions and doors of a map."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any

import shapely
from pydantic import AfterValidator, AliasChoices, ConfigDict, Field, field_validator, model_validator

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.scene.contents import Labels
from sage_nav.scene.passages import DOORWAY, Door, DoorState, Stairway
from sage_nav.scene.things import Coordinate, Point2, Point3, Region, SceneObject, new_ids
from sage_nav.userfiles import StrictModel, read_model

MAX_THINGS = 100_000
_MAX_PARTS = 10_000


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
    names: tuple[_Text, ...] = ()

    @field_validator("center", "size", mode="before")
    @classmethod
    def _on_the_floor_plan(cls, numbers: Any) -> Any:
        return [*numbers, 0.0] if isinstance(numbers, list) and len(numbers) == 2 else numbers

    @field_validator("attributes", "names", mode="before")
    @classmethod
    def _from_text(cls, words: Any) -> Any:
        return words.split(",") if isinstance(words, str) else words


class _Area(_Written):
    id: _Text | None = None
    label: _Text
    polygon: tuple[Point2, ...] = Field(min_length=3)
    floor: _Floor = 0
    names: tuple[_Text, ...] = ()

    @field_validator("polygon")
    @classmethod
    def _is_simple(cls, corners: tuple[Point2, ...]) -> tuple[Point2, ...]:
        if not shapely.Polygon(corners).is_valid:
            raise ValueError("crosses itself or has no area; list the corners in order around the region")
        return corners


class _Zone(_Area):
    zones: tuple[()] = ()  # `info --json` prints this


class _Region(_Area):
    zones: tuple[_Zone, ...] = Field((), max_length=_MAX_PARTS)

    @model_validator(mode="after")
    def _holds_its_zones(self) -> _Region:
        for zone in self.zones:
            if not shapely.Polygon(self.polygon).intersects(shapely.Polygon(zone.polygon)):
                raise ValueError(f"the zone {zone.label!r} lies outside its region")
        return self


class _Door(_Written):
    id: _Text | None = None
    center: Point2
    width_m: float = Field(0.9, gt=0, le=20, validation_alias=AliasChoices("width_m", "width"))
    yaw: float | None = None
    state: DoorState = "open"
    floor: _Floor = 0
    regions: Any = Field(None, exclude=True)  # `info --json` prints them; they follow from its place

    @field_validator("center", mode="before")
    @classmethod
    def _on_the_floor_plan(cls, numbers: Any) -> Any:
        return numbers[:2] if isinstance(numbers, list) and len(numbers) == 3 else numbers

    @field_validator("state", mode="before")
    @classmethod
    def _as_spelt_here(cls, state: Any) -> Any:
        return "-".join(state.lower().replace("_", " ").split()) if isinstance(state, str) else state


class _Labels(_Written):
    objects: tuple[_Object, ...] = Field((), max_length=MAX_THINGS)
    regions: tuple[_Region, ...] = Field((), max_length=MAX_THINGS)
    doors: tuple[_Door, ...] = Field((), max_length=_MAX_PARTS)
    stairways: tuple[Stairway, ...] = Field((), max_length=_MAX_PARTS)
    # The rest of what `info --json` prints. With `map_from_source`, coordinates are already the map's.
    map_from_source: Any = None
    status: Any = None
    ms: Any = None
    format_version: Any = None
    map_id: Any = None
    encoder: Any = None
    gaussians: Any = None
    floors: Any = None


def read_labels(path: str | Path, map_from_source: Array | None = None) -> Labels:
    """The file's things, each with an id. `map_from_source` may scale, shift and turn about z."""
    written = read_model(_Labels, Path(path))
    if not (
        written.objects or written.regions or written.doors or written.stairways or written.map_from_source
    ):
        raise BadInput(f"{path} names no objects and no regions")
    zones = [zone for region in written.regions for zone in region.zones]
    ids = _complete_ids(
        [*written.objects, *written.regions, *zones, *written.doors, *written.stairways], path
    )
    regions = tuple(_region(region, region.floor, ids) for region in written.regions)
    by_name = _by_name(regions)
    objects = tuple(
        SceneObject.model_validate(
            dict(item)
            | {"id": ids[id(item)]}
            | _whereabouts(item, by_name, f"{path}: object {ids[id(item)]!r}")
        )
        for item in written.objects
    )
    doors = tuple(
        Door.model_validate(door.model_dump(exclude_unset=True) | {"id": ids[id(door)]})
        for door in written.doors
    )
    labels = Labels(objects, regions, doors, written.stairways)
    return labels if map_from_source is None or written.map_from_source else labels.moved(map_from_source)


def _complete_ids(things: list[_Object | _Area | _Door | Stairway], path: str | Path) -> dict[int, str]:
    """By the identity of each thing, its own id or a new one."""
    given = Counter(thing.id for thing in things if thing.id)
    if repeated := [id_ for id_, count in given.items() if count > 1]:
        raise BadInput(f"{path}: the id {repeated[0]!r} is used more than once")
    generated = iter(new_ids((getattr(thing, "label", DOORWAY) for thing in things if not thing.id), given))
    return {id(thing): thing.id or next(generated) for thing in things}


def _region(written: _Region | _Zone, floor: int, ids: dict[int, str]) -> Region:
    zones = [_region(zone, floor, ids) for zone in written.zones]
    return Region.model_validate(dict(written) | {"id": ids[id(written)], "floor": floor, "zones": zones})


def _by_name(regions: tuple[Region, ...]) -> dict[str, list[Region]]:
    """Regions by their labels and ids, and by those of their zones."""
    by_name: dict[str, list[Region]] = defaultdict(list)
    for region in regions:
        for label in {part.label.casefold() for part in (region, *region.zones)}:
            by_name[label].append(region)
    return by_name | {part.id: [region] for region in regions for part in (region, *region.zones)}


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
