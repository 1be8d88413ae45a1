"""How well things stand in a spatial relation, from 0 to 1. Graded, since people and maps are inexact."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D
from sage_nav.grounding.layout import NO_ROOM, Layout, Matches

_REACH_M = 5.0
_THROUGH_A_WALL = 0.2
# Directions as seen by one who looks along +1; "in front of" is the viewer's side of the anchor.
_SIDES = {"left_of": 1j, "right_of": -1j, "behind": 1 + 0j, "in_front_of": -1 + 0j}


@dataclass(frozen=True)
class Speaker:
    xy: complex
    heading: complex
    floor: int
    room: int

    @classmethod
    def at(cls, pose: Pose2D, floor: int, layout: Layout) -> Speaker:
        xy = complex(pose.x, pose.y)
        return cls(xy, complex(np.exp(1j * pose.yaw)), floor, layout.room_at(xy, floor))


def relation_fit(
    layout: Layout, kind: str, rows: Array, anchors: list[Matches], speaker: Speaker | None
) -> Array:
    """[len(rows)]. Each entry of `anchors` holds the things that one phrase may mean."""
    if kind == "between" and anchors:
        return _between(layout, rows, anchors[0], anchors[-1])
    if anchors:
        return np.mean([_to_best_anchor(layout, kind, rows, anchor, speaker) for anchor in anchors], axis=0)
    if kind in _SIDES and speaker:
        side = speaker.heading * (_SIDES[kind] if kind in ("left_of", "right_of") else -_SIDES[kind])
        in_view = np.where(layout.room[rows] == speaker.room, 1.0, 0.5)
        return _points_along(layout.xy[rows] - speaker.xy, side) * in_view
    if kind in ("in_corner", "against_wall", "in_center"):
        return _in_room(layout, kind, rows)
    return np.ones(len(rows))


def viewpoints(layout: Layout, rows: Array, speaker: Speaker | None) -> Array:
    """From where left and right are meant: the speaker if in that room, else the middle of the room."""
    rooms = layout.room[rows]
    outside = speaker.xy if speaker else layout.xy.mean()
    middle = np.where(rooms == NO_ROOM, outside, layout.xy[np.maximum(rooms + layout.object_count, 0)])
    if speaker is None:
        return middle
    return np.where((rooms == speaker.room) | (np.abs(middle - layout.xy[rows]) < 0.5), speaker.xy, middle)


def _closeness(distance_m: Array, half_m: float) -> Array:
    return 1 / (1 + (distance_m / half_m) ** 2)


def _points_along(offset: Array, direction: Array | complex) -> Array:
    return np.sqrt(np.clip(np.cos(np.angle(offset * np.conj(direction))), 0, 1))


def _to_best_anchor(
    layout: Layout, kind: str, rows: Array, anchors: Matches, speaker: Speaker | None
) -> Array:
    if kind == "far_from":
        return 1 - _to_best_anchor(layout, "near", rows, anchors, speaker)
    mine, theirs = layout.pairs_within(rows, anchors.rows, _REACH_M)
    thing, anchor = rows[mine], anchors.rows[theirs]
    fit = _pair_fit(layout, kind, thing, anchor, speaker) * _same_side_of_walls(layout, thing, anchor)
    best = np.zeros(len(rows))
    np.maximum.at(best, mine, fit * anchors.scores[theirs])
    return best


def _same_side_of_walls(layout: Layout, thing: Array, anchor: Array) -> Array:
    open_between = layout.spans_rooms[thing] | layout.spans_rooms[anchor]
    unknown = (layout.room[thing] == NO_ROOM) | (layout.room[anchor] == NO_ROOM)
    return np.where(
        (layout.room[thing] == layout.room[anchor]) | open_between | unknown, 1.0, _THROUGH_A_WALL
    )


def _pair_fit(layout: Layout, kind: str, thing: Array, anchor: Array, speaker: Speaker | None) -> Array:
    gap_m = layout.gap_m(thing, anchor)
    if kind in _SIDES:
        view = layout.xy[anchor] - viewpoints(layout, anchor, speaker)
        return _points_along(layout.xy[thing] - layout.xy[anchor], view * _SIDES[kind]) * _closeness(
            gap_m, 2.0
        )
    if kind == "opposite":
        view = layout.xy[anchor] - viewpoints(layout, anchor, None)
        across = _points_along(layout.xy[anchor] - layout.xy[thing], view) ** 4
        return across * (1 - _closeness(gap_m, 0.4))
    if kind == "on":
        return _rests_on(layout, thing, anchor)
    if kind in ("above", "under"):
        upper, lower = (thing, anchor) if kind == "above" else (anchor, thing)
        rise_m = (layout.top + layout.bottom)[upper] / 2 - (layout.top + layout.bottom)[lower] / 2
        return _closeness(gap_m, 0.5) * np.clip(0.5 + rise_m / 0.2, 0.1, 1)
    if kind == "inside":
        height_m = (layout.top[thing] + layout.bottom[thing]) / 2
        outside_m = np.abs(height_m - np.clip(height_m, layout.bottom[anchor], layout.top[anchor]))
        contained = _closeness(np.hypot(_overhang_m(layout, thing, anchor), outside_m), 0.2)
        return np.where(layout.is_region(anchor), layout.room[thing] == layout.room[anchor], contained)
    if kind == "with":
        beside = np.maximum(_rests_on(layout, anchor, thing), 0.7 * _closeness(gap_m, 1.5))
        in_doorway = layout.spans_rooms[anchor] & (gap_m < 0.3)
        return np.where(
            layout.is_region(thing), (layout.room[thing] == layout.room[anchor]) | in_doorway, beside
        )
    return _closeness(gap_m, 1.0 if kind == "next_to" else 1.5) ** 0.5 * _closeness(gap_m, 3.0)


def _overhang_m(layout: Layout, thing: Array, anchor: Array) -> Array:
    return np.abs(layout.closest_point(anchor, layout.xy[thing]) - layout.xy[thing])


def _rests_on(layout: Layout, thing: Array, anchor: Array) -> Array:
    """Anywhere from a little above the anchor's foot to its top: seats and shelves are below the top."""
    foot = layout.bottom[thing]
    has_height = layout.size[anchor, 2] > 0
    lowest = np.minimum(layout.bottom[anchor] + 0.3, layout.top[anchor])
    off_m = np.abs(foot - np.clip(foot, lowest, layout.top[anchor] + np.where(has_height, 0.1, 1.0)))
    return _closeness(_overhang_m(layout, thing, anchor), 0.4) * _closeness(off_m, 0.25)


def _between(layout: Layout, rows: Array, first: Matches, second: Matches) -> Array:
    """The anchors lie in opposite directions, and not far away."""
    ends = [_nearest_few(layout, rows, anchors) for anchors in (first, second)]
    (offset_a, weight_a), (offset_b, weight_b) = ends
    opposed = np.clip(-np.cos(np.angle(offset_a[:, :, None] * np.conj(offset_b[:, None, :]))), 0, 1)
    return (opposed * np.sqrt(weight_a[:, :, None] * weight_b[:, None, :])).max(axis=(1, 2), initial=0)


def _nearest_few(layout: Layout, rows: Array, anchors: Matches, count: int = 4) -> tuple[Array, Array]:
    """Offsets [len(rows), count] to the closest anchors, and their weights; 0 where there are fewer."""
    mine, theirs = layout.pairs_within(rows, anchors.rows, _REACH_M)
    thing, anchor = rows[mine], anchors.rows[theirs]
    weight = _closeness(layout.gap_m(thing, anchor), 3.0) * _same_side_of_walls(layout, thing, anchor)
    order = np.lexsort((-weight, mine))
    place = np.arange(len(order)) - np.searchsorted(mine[order], mine[order])
    kept, place = order[place < count], place[place < count]
    offsets, weights = np.zeros((len(rows), count), complex), np.zeros((len(rows), count))
    offsets[mine[kept], place] = (layout.xy[anchor] - layout.xy[thing])[kept]
    weights[mine[kept], place] = (weight * anchors.scores[theirs])[kept]
    return offsets, weights


def _in_room(layout: Layout, kind: str, rows: Array) -> Array:
    fit = np.full(len(rows), 0.5)
    housed = layout.room[rows] != NO_ROOM
    rows = rows[housed]
    if kind == "in_center":
        fit[housed] = _closeness(
            np.abs(layout.xy[rows] - layout.xy[layout.room[rows] + layout.object_count]), 1.5
        )
        return fit
    rooms, room_of_row = np.unique(layout.room[rows], return_inverse=True)
    if kind == "in_corner":  # of the hull, so that steps and doorways in an outline are no corners
        marks = shapely.extract_unique_points(
            shapely.simplify(shapely.convex_hull(layout.polygons[rooms]), 0.4)
        )
    else:
        marks = shapely.boundary(layout.polygons[rooms])
    ends = shapely.get_coordinates(shapely.shortest_line(layout.points(rows), marks[room_of_row]))[1::2]
    mark = ends[:, 0] + 1j * ends[:, 1]
    fit[housed] = _closeness(
        np.abs(layout.closest_point(rows, mark) - mark), 1.0 if kind == "in_corner" else 0.5
    )
    return fit
