"""What a room is used for, from what stands in it: its name, and the zones of an open plan."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sage_nav.geometry import GridFrame
from sage_nav.mapping.layout.outlines import cells_in, largest_piece, outline_of
from sage_nav.mapping.layout.regions import entry_of, is_a
from sage_nav.scene import SceneObject, shape_of

# Evidence adds up the squares of the vocabulary's weights, of which 5 names a room by itself.
_LEAST_FOR_ROOM, _LEAST_FOR_ZONE = 3.0**2, 3.1**2
_SURE = 0.7  # of a label; what names a room by itself must do so from pixels too
_SEATED_TABLE = 3.2
_BATHROOM_THINGS = 1.9
_WIDEST_HALLWAY_M = 2.4
_HALLWAY_ELONGATION = 2.8
_SEAT_REACH_M = 0.5
_TOGETHER_M = 1.0  # half the gap between things of one zone
_ZONE_REACH_M = 1.2
_SMALLEST_ZONE_M2 = 2.0
_ZONE_CELL_M, _MOST_ZONE_CELLS = 0.1, 1000  # along a side


class Use(NamedTuple):
    label: str
    zones: list[tuple[str, shapely.Polygon]]


class _Clue(NamedTuple):
    item: SceneObject
    weights: dict[str, float]  # by kind of room
    belief: float


def use_of(room: shapely.Polygon, contents: Sequence[SceneObject], ways_on: int) -> Use:
    """`ways_on` counts its doors, and stairs twice. Where its contents tell nothing, it is a "room"."""
    clues = _clues(contents)
    evidence = _evidence(clues)
    zones = _zones(room, list(_groups(clues, evidence)))
    evidence["hallway"] += 4.0**2 * _is_long_and_narrow(room) + 3.0**2 * (ways_on >= 3)
    best = max(evidence, key=evidence.__getitem__)
    if best == "kitchen" and any(kind == "living room" for kind, _ in zones):
        best = "living room"  # a kitchen has more things that tell, but is the corner of such a room
    return Use(best if evidence[best] >= _LEAST_FOR_ROOM else "room", zones)


def _clues(contents: Sequence[SceneObject]) -> list[_Clue]:
    clues = [
        _Clue(item, dict(entry.rooms), min((item.confidence or 1.0) / _SURE, 1.0))
        for item in contents
        if (entry := entry_of(item.label)) and entry.rooms
    ]
    around = _evidence(clues)
    at_work = around["office"] + around["meeting room"] > around["kitchen"] + around["living room"]
    seated = {"meeting room" if at_work else "dining room": _SEATED_TABLE}
    seats = shapely.STRtree([shapely.Point(item.center[:2]) for item in contents if is_a(item, "seat")])
    telling = {clue.item.id for clue in clues}
    for table in (item for item in contents if is_a(item, "table") and item.id not in telling):
        if len(seats.query(shape_of(table), "dwithin", _SEAT_REACH_M)) >= 3:
            clues.append(_Clue(table, seated, 1.0))
    return clues


def _evidence(clues: Sequence[_Clue]) -> dict[str, float]:
    """By kind of room. Six chairs say little more than two, and one bed says more than several lamps."""
    evidence, counts = defaultdict[str, float](float), defaultdict[str, int](int)
    for item, weights, belief in sorted(clues, key=lambda clue: -clue.belief):
        for kind, weight in weights.items():
            evidence[kind] += belief * weight**2 / 3 ** min(counts[item.label], 20)
        counts[item.label] += 1
    return evidence


def _groups(clues: Sequence[_Clue], evidence: dict[str, float]) -> Iterator[tuple[str, shapely.Polygon]]:
    """The kind and the hull of each group of things that stand together and clearly serve one use."""
    by_kind = defaultdict(list)
    for clue in clues:
        kind = max(clue.weights, key=lambda kind: (clue.weights[kind], evidence[kind]))
        if clue.weights[kind] * clue.belief >= 1.5 or clue.weights[kind] >= 3:
            by_kind[kind].append(clue)
    for kind, own in by_kind.items() if len(by_kind) > 1 else ():
        shapes = np.array([shape_of(clue.item) for clue in own])
        tree = shapely.STRtree(shapes)
        for patch in shapely.get_parts(shapely.union_all(shapely.buffer(shapes, _TOGETHER_M, quad_segs=2))):
            members = tree.query(patch, "intersects")
            group = [own[member] for member in members]
            # A television on its stand makes no lounge of a bedroom.
            is_whole = kind != "living room" or any(is_a(clue.item, "seat") for clue in group)
            # Nobody bathes in an open plan, so one misnamed thing must not make a bathroom of its corner.
            is_whole &= kind != "bathroom" or sum(clue.belief for clue in group) > _BATHROOM_THINGS
            if is_whole and _evidence(group)[kind] >= _LEAST_FOR_ZONE:
                yield kind, shapely.union_all(shapes[members]).convex_hull


def _zones(
    room: shapely.Polygon, groups: list[tuple[str, shapely.Polygon]]
) -> list[tuple[str, shapely.Polygon]]:
    """Each group gets the floor within reach that is nearest to it. A room of one use has no zones."""
    if len({kind for kind, _ in groups}) < 2:
        return []
    bounds = np.reshape(room.bounds, (2, 2))
    frame = GridFrame.covering(
        bounds, max(_ZONE_CELL_M, np.ptp(bounds, axis=0).max() / _MOST_ZONE_CELLS), 0.2
    )
    owners, nearest_m = np.full(frame.shape, -1), np.full(frame.shape, np.inf)
    for number, (_, hull) in enumerate(groups):
        cells = cells_in(
            hull.buffer(_ZONE_REACH_M, cap_style="square", join_style="mitre", mitre_limit=1.5), frame
        )
        points = shapely.points(frame.center_of(cells))
        # Where two hulls overlap, the nearer middle decides.
        away_m = shapely.distance(hull, points) + shapely.distance(hull.centroid, points) / 100
        nearer = away_m < nearest_m[tuple(cells.T)]
        owners[tuple(cells[nearer].T)], nearest_m[tuple(cells[nearer].T)] = number, away_m[nearer]
    zones, left = [], room
    for number in np.unique(owners[owners >= 0]).tolist():
        outline = outline_of(owners == number, np.s_[0:, 0:], frame).simplify(frame.resolution_m)
        if (shape := largest_piece(outline.intersection(left))).area >= _SMALLEST_ZONE_M2:
            zones.append((groups[number][0], shape))
            left = left.difference(shape)
    return zones if len({kind for kind, _ in zones}) > 1 else []


def _is_long_and_narrow(shape: shapely.Polygon) -> bool:
    """Judged by the widest disc that fits, so that bent corridors count too."""
    return not shape.buffer(-min(_WIDEST_HALLWAY_M, math.sqrt(shape.area / _HALLWAY_ELONGATION) + 0.2) / 2)
