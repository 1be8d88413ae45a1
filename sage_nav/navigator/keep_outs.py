"""What it takes to stay away from a thing, for one errand or for good."""

from __future__ import annotations

from shapely.geometry.base import BaseGeometry

from sage_nav.navigator.legs import Thing
from sage_nav.scene import Region, shape_of
from sage_nav.scene.notes import MAX_NAME_CHARS, KeepOut

_BERTH_M = 0.4  # round an object


def area_round(thing: Thing) -> BaseGeometry:
    return shape_of(thing) if isinstance(thing, Region) else shape_of(thing).buffer(_BERTH_M, quad_segs=2)


def keep_out_of(thing: Thing, name: str) -> KeepOut:
    name = name[:MAX_NAME_CHARS]
    if isinstance(thing, Region):
        return KeepOut(name=name, polygon=thing.polygon, floor=thing.floor, room=thing.label)
    return KeepOut(name=name, polygon=area_round(thing).exterior.coords[:-1], floor=thing.floor)
