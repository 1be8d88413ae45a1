"""Puts objects in regions, and names a room from what stands in it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from sage_nav.language import ObjectEntry, label_from_name, vocabulary
from sage_nav.scene import Region, SceneObject

_WALL_REACH_M = 0.6  # a window, or a picture on a thick wall, lies outside the room's outline
_PARTITIONS = ("folding door", "sliding door", "room divider", "partition")
_THICKEST_PARTITION_M = 0.3
_LEAST_EVIDENCE = 3.0  # on the vocabulary's scale, where 5 names a room by itself
_WIDEST_HALLWAY_M = 2.4
_HALLWAY_ELONGATION = 2.8


def locate_objects(objects: Sequence[SceneObject], regions: Sequence[Region]) -> list[Region | None]:
    """For each object, the smallest region of its floor that holds it, or else the nearest within reach."""
    shapes = np.array([shapely.Polygon(region.polygon) for region in regions], dtype=object)
    points = shapely.points(np.reshape([item.center[:2] for item in objects], (-1, 2)))
    near_object, near_region = shapely.STRtree(shapes).query(points, "dwithin", _WALL_REACH_M)
    distances_m = shapely.distance(points[near_object], shapes[near_region])
    homes: list[Region | None] = [None] * len(objects)
    for pair in np.lexsort((shapely.area(shapes[near_region]), distances_m)):
        index, region = near_object[pair], regions[near_region[pair]]
        if homes[index] is None and objects[index].floor == region.floor:
            homes[index] = region
    return homes


def is_partition(item: SceneObject) -> bool:
    """Whether this stands in for a wall. A hinged door does not: open, it points into the room."""
    return item.label.casefold() in _PARTITIONS and min(item.size[:2]) <= _THICKEST_PARTITION_M


def name_room(room: Region, contents: Sequence[SceneObject]) -> str:
    """The kind of room that its contents suggest; "hallway" or "room", by shape, where they tell nothing."""
    sightings: dict[str, list[float]] = defaultdict(list)
    for item in contents:
        sightings[item.label].append(1.0 if item.confidence is None else item.confidence)
    evidence: dict[str, float] = defaultdict(float)
    for label, confidences in sightings.items():
        entry = _entry(label)
        # Six chairs say little more than two, and one bed says more than several lamps.
        belief = sum(value / 3**rank for rank, value in enumerate(sorted(confidences, reverse=True)[:3]))
        for kind, weight in (entry.rooms if entry else {}).items():
            evidence[kind] += belief * weight**2
    long_and_narrow = _is_long_and_narrow(shapely.Polygon(room.polygon))
    if long_and_narrow:
        evidence["hallway"] += 4.0**2
    best = max(evidence, key=evidence.__getitem__, default="room")
    return best if math.sqrt(evidence[best]) >= _LEAST_EVIDENCE else "room"


@lru_cache(maxsize=4096)
def _entry(label: str) -> ObjectEntry | None:
    return vocabulary().object_named(label_from_name(label))


def _is_long_and_narrow(shape: shapely.Polygon) -> bool:
    """Judged by the widest disc that fits, so that bent corridors count too."""
    return not shape.buffer(-min(_WIDEST_HALLWAY_M, math.sqrt(shape.area / _HALLWAY_ELONGATION) + 0.2) / 2)
