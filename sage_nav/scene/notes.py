"""What the robot was taught or has learnt about a building. It is kept beside the map, and outlives it."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Literal, TypeVar

import numpy as np
import shapely
from pydantic import Field, field_validator
from shapely.geometry.base import BaseGeometry

from sage_nav.geometry import Array, Pose2D, transform_points
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Point2, Region, SceneObject, new_ids, shape_of, with_zones
from sage_nav.userfiles import StrictModel

MAX_NOTES = 10_000  # of each kind
MAX_NAME_CHARS = 200
_SAME_THING_M = 1.0  # how far a rebuild may move the centre of a thing that keeps its label
_SAME_PLACE_M = 0.3  # and of one that gets another label
_SAME_AREA = 3.0  # the factor by which the footprint of that one may change
_SPOT_M = 0.3  # half the side of a named spot
_SAME_ROOM = 0.3  # of a keep-out's area: a room that covers less of it is not the one that was meant

_Text = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]
_Row = tuple[float, float, float, float]
_Thing = TypeVar("_Thing", SceneObject, Region)
_log = logging.getLogger(__name__)


class Name(StrictModel):
    """Ids change in a rebuild, so a name finds its bearer again by label and place."""

    name: _Text
    of: Literal["object", "region", "spot"] = "spot"
    point: Point2
    floor: int = Field(0, ge=0)
    label: str | None = None
    only_one: bool = False  # nothing else had that label, so the label alone will do
    area_m2: float | None = Field(None, ge=0)  # of its footprint, which tells a desk from the laptop on it

    @classmethod
    def for_thing(cls, name: str, thing: SceneObject | Region, scene: SceneMap) -> Name:
        peers = scene.objects if isinstance(thing, SceneObject) else tuple(with_zones(scene.regions))
        return cls(
            name=name,
            of="object" if isinstance(thing, SceneObject) else "region",
            point=shape_of(thing).representative_point().coords[0],
            floor=thing.floor,
            label=thing.label,
            only_one=sum(peer.label == thing.label for peer in peers) == 1,
            area_m2=shape_of(thing).area,
        )

    def bearer_among(self, candidates: Iterable[SceneObject | Region]) -> SceneObject | Region | None:
        here = shapely.Point(self.point)
        on_floor = sorted((t for t in candidates if t.floor == self.floor), key=lambda t: _offset_m(t, here))
        same = [thing for thing in on_floor if thing.label == self.label]
        if same and (_offset_m(same[0], here)[0] <= _SAME_THING_M or (self.only_one and len(same) == 1)):
            return same[0]
        near = takewhile(lambda thing: _offset_m(thing, here)[0] <= _SAME_PLACE_M, on_floor)
        return next(filter(self._is_as_large, near), None)

    def _is_as_large(self, thing: SceneObject | Region) -> bool:
        if self.area_m2 is None:
            return True
        smaller_m2, larger_m2 = sorted((self.area_m2, shape_of(thing).area))
        return larger_m2 <= _SAME_AREA * smaller_m2


class KeepOut(StrictModel):
    name: _Text
    polygon: tuple[Point2, ...] = Field(min_length=3)
    floor: int = Field(0, ge=0)
    room: str | None = None  # the label of the room that this is the outline of

    @field_validator("polygon")
    @classmethod
    def _encloses_an_area(cls, polygon: tuple[Point2, ...]) -> tuple[Point2, ...]:
        if not shapely.MultiPoint(polygon).convex_hull.area:
            raise ValueError("the corners lie on one line")
        return polygon

    def area(self, scene: SceneMap) -> BaseGeometry:
        """If a rebuild has put the room elsewhere, it is kept out of there too."""
        outline = shapely.make_valid(shapely.Polygon(self.polygon))
        rooms = [
            shape_of(room)
            for room in with_zones(scene.regions)
            if (room.label, room.floor) == (self.room, self.floor)
        ]
        is_there = any(room.intersection(outline).area > _SAME_ROOM * outline.area for room in rooms)
        return outline if is_there else shapely.union_all([outline, *rooms])


class Home(StrictModel):
    point: Point2
    yaw: float = 0.0
    floor: int = Field(0, ge=0)


class Notes(StrictModel):
    format_version: Literal[1] = 1
    map_id: str | None = None
    map_from_source: tuple[_Row, _Row, _Row, _Row] | None = None  # of the frame that the points are in
    names: tuple[Name, ...] = Field((), max_length=MAX_NOTES)
    keep_outs: tuple[KeepOut, ...] = Field((), max_length=MAX_NOTES)
    home: Home | None = None
    gone: tuple[str, ...] = ()  # ids of objects that the robot looked for and did not find

    def but(self, **changes: object) -> Notes:
        return Notes.model_validate(dict(self) | changes)

    def with_name(self, name: Name) -> Notes:
        return self.but(names=(*self.without_name(name.name).names, name))

    def without_name(self, name: str) -> Notes:
        return self.but(names=tuple(note for note in self.names if not same_name(note.name, name)))

    def with_keep_outs(self, added: Iterable[KeepOut]) -> Notes:
        return self.but(keep_outs=tuple(dict.fromkeys((*self.keep_outs, *added))))

    def for_map(self, scene: SceneMap) -> Notes:
        """These notes in the frame of a map that may have been rebuilt or aligned since they were made."""
        notes, frame = self, tuple(map(tuple, scene.map_from_source.tolist()))
        if self.map_from_source not in (None, frame):
            notes = _moved(self, scene.map_from_source @ np.linalg.pinv(np.array(self.map_from_source)))
        gone = self.gone if self.map_id == scene.map_id else ()
        return notes.but(map_id=scene.map_id, map_from_source=frame, gone=gone)

    def named(self, scene: SceneMap) -> SceneMap:
        """The map with the taught names on its objects and regions, and a small region for each spot."""
        if not self.names:
            return scene
        taught: dict[str, tuple[str, ...]] = {}
        for note, bearer in find_bearers(self.names, scene).items():
            if bearer is None:
                _log.warning("%r names a %s that this map does not have", note.name, note.label)
            else:
                taught[bearer.id] = (*taught.get(bearer.id, ()), note.name)
        spots = _spots([note for note in self.names if note.of == "spot"], scene)
        return replace(
            scene,
            objects=tuple(_called(thing, taught) for thing in scene.objects),
            regions=_with_spots([_called(region, taught) for region in scene.regions], spots),
        )


def find_bearers(names: Sequence[Name], scene: SceneMap) -> dict[Name, SceneObject | Region | None]:
    """For each name that is not a spot's, the thing that bears it on this map, if there is one."""
    bearers = {}
    for kind in "object", "region":
        if not (own := [note for note in names if note.of == kind]):
            continue
        things: Sequence[SceneObject | Region] = (
            scene.objects if kind == "object" else with_zones(scene.regions)
        )
        tree, rows_by_label = shapely.STRtree([shape_of(thing) for thing in things]), defaultdict(list)
        for row, thing in enumerate(things):
            rows_by_label[thing.floor, thing.label].append(row)
        for note in own:
            near = tree.query(shapely.Point(note.point), "dwithin", _SAME_THING_M)
            alike = rows_by_label[note.floor, note.label or ""][:2]  # two rule out the label alone
            bearers[note] = note.bearer_among(things[row] for row in sorted({*near, *alike}))
    return bearers


def same_name(a: str, b: str) -> bool:
    return [*filter(str.isalnum, a.casefold())] == [*filter(str.isalnum, b.casefold())]


def _offset_m(thing: SceneObject | Region, point: shapely.Point) -> tuple[float, float]:
    """To an object's middle or a region's outline; then to its middle, to tell a zone from its room."""
    shape = shape_of(thing)
    to_middle_m = shape.representative_point().distance(point)
    return shape.distance(point) if isinstance(thing, Region) else to_middle_m, to_middle_m


def _called(thing: _Thing, taught: dict[str, tuple[str, ...]]) -> _Thing:
    changes: dict[str, object] = {"names": (*thing.names, *taught.get(thing.id, ()))}
    if isinstance(thing, Region):
        changes["zones"] = tuple(_called(zone, taught) for zone in thing.zones)
    return thing.model_copy(update=changes)


def _spots(notes: list[Name], scene: SceneMap) -> list[Region]:
    taken = [thing.id for thing in scene.objects] + [region.id for region in with_zones(scene.regions)]
    corners = _SPOT_M * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return [
        Region(
            id=id_,
            label=note.name,
            names=(note.name,),
            floor=note.floor,
            polygon=(note.point + corners).tolist(),
        )
        for id_, note in zip(new_ids([note.name for note in notes], taken), notes, strict=True)
    ]


def _with_spots(regions: list[Region], spots: list[Region]) -> tuple[Region, ...]:
    """A spot is a zone of the room that it lies in, so that "which room" never answers with a spot."""
    for spot in spots:
        middle = shape_of(spot).centroid
        at = next(
            (i for i, r in enumerate(regions) if r.floor == spot.floor and shape_of(r).covers(middle)), None
        )
        if at is None:
            regions.append(spot)
        else:
            regions[at] = regions[at].model_copy(update={"zones": (*regions[at].zones, spot)})
    return tuple(regions)


def _moved(notes: Notes, new_from_old: Array) -> Notes:
    def moved(*points: Point2) -> list[list[float]]:
        return transform_points(new_from_old, np.pad(points, ((0, 0), (0, 1))))[:, :2].tolist()

    turn_rad, home = Pose2D.from_matrix(new_from_old).yaw, notes.home
    return notes.but(
        names=[dict(note) | {"point": moved(note.point)[0]} for note in notes.names],
        keep_outs=[dict(note) | {"polygon": moved(*note.polygon)} for note in notes.keep_outs],
        home=home and dict(home) | {"point": moved(home.point)[0], "yaw": home.yaw + turn_rad},
    )
