"""Fits doors and stairways, found or given, into a map: one of each place, with ids, regions and cells."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import shapely
from scipy.spatial import KDTree

from sage_nav.geometry import Pose2D
from sage_nav.mapping.layout.doors import SAME_DOOR_M
from sage_nav.mapping.layout.outlines import cells_in
from sage_nav.mapping.layout.regions import locate_points
from sage_nav.scene import Door, FloorGrid, Region, Stairway, new_ids

_Joint = TypeVar("_Joint", Door, Stairway)
_INTO_ROOM_M = (0.4, 0.8)  # the second is past a half-open leaf
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])


def merge_doors(doors: Sequence[Door]) -> list[Door]:
    """Of those at one place the first counts. Another may tell where its jambs are."""
    places = np.reshape([(*door.center, door.floor) for door in doors], (-1, 3))
    merged, used = [], set[int]()
    for index, near in enumerate(KDTree(places).query_ball_point(places, SAME_DOOR_M)):
        if index not in used:
            used.update(near)
            door = doors[index]
            # A closed door must span its whole opening, whatever width a person guessed.
            spans = [doors[other] for other in sorted(near) if doors[other].yaw is not None]
            if spans and (door.yaw is None or door.state == "closed"):
                widest = max(spans, key=lambda span: span.width_m)
                door = door.model_copy(update=widest.model_dump(include={"center", "width_m", "yaw"}))
            merged.append(door)
    return merged


def merge_stairways(stairways: Sequence[Stairway]) -> list[Stairway]:
    merged: list[Stairway] = []
    for way in stairways:
        if not any(all(math.dist(way.path[end], other.path[end]) < 1 for end in (0, -1)) for other in merged):
            merged.append(way)
    return merged


def with_own_ids(joints: Sequence[_Joint], stem: str, taken: Iterable[str]) -> tuple[_Joint, ...]:
    """Each keeps its id, unless it has none or that is taken."""
    used, named = {"", *taken}, []
    fresh = iter(new_ids([stem] * len(joints), used | {joint.id for joint in joints}))
    for joint in joints:
        named.append(joint.model_copy(update={"id": next(fresh)}) if joint.id in used else joint)
        used.add(joint.id)
    return tuple(named)


def with_own_zone_ids(regions: Sequence[Region], taken: set[str]) -> tuple[Region, ...]:
    """A label that is added later may have the id of a zone that was found."""
    clashing = [zone for region in regions for zone in region.zones if zone.id in taken]
    used = taken | {zone.id for region in regions for zone in region.zones}
    fresh = dict(zip(clashing, new_ids([zone.label for zone in clashing], used), strict=True))
    return tuple(
        region.model_copy(
            update={"zones": tuple(z.model_copy(update={"id": fresh.get(z, z.id)}) for z in region.zones)}
        )
        for region in regions
    )


def with_regions(doors: Sequence[Door], regions: Sequence[Region]) -> list[Door]:
    probes = [
        (index, point)
        for depth_m in _INTO_ROOM_M
        for index, door in enumerate(doors)
        for point in Pose2D(*door.center, door.yaw or 0.0).apply(
            depth_m * _SIDES[: 4 if door.yaw is None else 2]
        )
    ]
    floors = [doors[index].floor for index, _ in probes]
    sides: list[dict[str, None]] = [{} for _ in doors]
    for (index, _), region in zip(
        probes, locate_points([p for _, p in probes], floors, regions, 0.2), strict=True
    ):
        if region and len(sides[index]) < 2:
            sides[index][region.id] = None
    return [door.model_copy(update={"regions": tuple(ids)}) for door, ids in zip(doors, sides, strict=True)]


def with_shut_doors(grid: FloorGrid, doors: Iterable[Door]) -> FloorGrid:
    thresholds = [door.threshold() for door in doors if door.state == "closed"]
    if not thresholds:
        return replace(grid, shut=None)
    shut = np.zeros(grid.frame.shape, bool)
    for shape in shapely.buffer(thresholds, grid.frame.resolution_m):
        shut[tuple(cells_in(shape, grid.frame).T)] = True
    return replace(grid, shut=shut)
