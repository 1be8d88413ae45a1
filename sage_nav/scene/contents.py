"""All that a labels file or a map says of a building, and the same in another frame."""

from __future__ import annotations

from typing import NamedTuple, TypeVar, cast

import numpy as np

from sage_nav.geometry import Array, Pose2D, transform_points, wrap_angle
from sage_nav.scene.passages import Door, Stairway
from sage_nav.scene.things import Point2, Region, SceneObject

_Thing = TypeVar("_Thing", bound=SceneObject | Region | Door | Stairway)


class Labels(NamedTuple):
    objects: tuple[SceneObject, ...] = ()
    regions: tuple[Region, ...] = ()
    doors: tuple[Door, ...] = ()
    stairways: tuple[Stairway, ...] = ()

    def ids(self) -> set[str]:
        zones = [zone for region in self.regions for zone in region.zones]
        return {thing.id for things in (*self, zones) for thing in things}

    def moved(self, new_from_old: Array) -> Labels:
        return Labels._make(tuple(moved(thing, new_from_old) for thing in things) for things in self)


def moved(thing: _Thing, new_from_old: Array) -> _Thing:
    """`new_from_old` [4, 4] may scale, shift and turn about z."""
    scale, turn_rad = float(new_from_old[2, 2]), Pose2D.from_matrix(new_from_old).yaw

    def on_plan(*points: Point2) -> tuple[Point2, ...]:
        xy = np.reshape(points, (-1, 2)) @ new_from_old[:2, :2].T + new_from_old[:2, 3]
        return tuple((x, y) for x, y in xy.tolist())

    def turned(yaw: float | None) -> float | None:
        return wrap_angle(yaw + turn_rad) if turn_rad and yaw is not None else yaw

    changes: dict[str, object]
    if isinstance(thing, SceneObject):
        changes = {
            "center": tuple(transform_points(new_from_old, np.array(thing.center)).tolist()),
            "size": tuple(length * scale for length in thing.size),
            "yaw": turned(thing.yaw),
            "footprint": on_plan(*thing.footprint),
        }
    elif isinstance(thing, Region):
        zones = tuple(moved(zone, new_from_old) for zone in thing.zones)
        changes = {"polygon": on_plan(*thing.polygon), "zones": zones}
    elif isinstance(thing, Door):
        # A width that was left out is in metres already.
        width_m = thing.width_m * (scale if "width_m" in thing.model_fields_set else 1)
        changes = {"center": on_plan(thing.center)[0], "yaw": turned(thing.yaw), "width_m": width_m}
    else:
        path = tuple(map(tuple, transform_points(new_from_old, np.array(thing.path)).tolist()))
        changes = {"path": path, "width_m": thing.width_m and thing.width_m * scale}
    return cast(_Thing, thing.model_copy(update=changes))
