"""The objects and regions of a map. A labels file and `info --json` have the same shape."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

import numpy as np
import shapely
from pydantic import Field
from shapely.geometry.base import BaseGeometry

from sage_nav.geometry import Array, Pose2D
from sage_nav.userfiles import StrictModel

Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]  # wide enough for UTM
Point2 = tuple[Coordinate, Coordinate]
Point3 = tuple[Coordinate, Coordinate, Coordinate]

_SURE_ENOUGH = 0.35  # a weaker label is a guess at a fragment; the object can still be asked for


class SceneObject(StrictModel):
    id: str  # readable and unique in the map, such as "chair_3"
    label: str
    center: Point3  # of the box
    size: Point3 = (0.0, 0.0, 0.0)  # along the box's own axes
    yaw: float = 0.0
    attributes: tuple[str, ...] = ()  # colour names first
    region: str | None = None
    floor: int = 0
    footprint: tuple[Point2, ...] = ()  # convex outline on the floor; empty means that of the box
    color: tuple[int, int, int] | None = None  # sRGB
    confidence: float | None = None  # of a label found from pixels; None where a person or a world gave it
    names: tuple[str, ...] = ()  # what people call this very one, such as "Sam's desk"

    @property
    def is_sure(self) -> bool:
        return self.confidence is None or self.confidence >= _SURE_ENOUGH

    def outline(self) -> Array:
        """[K, 2] corners of the footprint."""
        if self.footprint:
            return np.array(self.footprint)
        x, y = self.size[0] / 2, self.size[1] / 2
        return Pose2D(self.center[0], self.center[1], self.yaw).apply([(-x, -y), (x, -y), (x, y), (-x, y)])


class Region(StrictModel):
    id: str
    label: str
    polygon: tuple[Point2, ...] = Field(min_length=3)
    floor: int = 0
    names: tuple[str, ...] = ()
    zones: tuple[Region, ...] = ()  # the parts of an open-plan room, by what they are used for


def shape_of(thing: SceneObject | Region) -> BaseGeometry:
    """What a thing covers of the floor."""
    if isinstance(thing, Region):
        return shapely.make_valid(shapely.Polygon(thing.polygon))
    return shapely.convex_hull(shapely.multipoints(thing.outline()))


def with_zones(regions: Iterable[Region]) -> list[Region]:
    return [part for region in regions for part in (region, *region.zones)]


def new_ids(labels: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Readable ids such as "coffee_table_2", one for each label and none of them taken."""
    used, counts, ids = set(taken), Counter[str](), []
    for label in labels:
        stem = "_".join(label.lower().split())
        counts[stem] += 1
        while f"{stem}_{counts[stem]}" in used:
            counts[stem] += 1
        ids.append(f"{stem}_{counts[stem]}")
    return ids
