"""How well things stand in a spatial relation, from 0 to 1. Graded, since people and maps are inexact."""

from __future__ import annotations

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.grounding.layout import NO_ROOM, Layout, Matches
from sage_nav.grounding.views import Speaker, facing, side_fit, view_of

_REACH_M, _ACROSS_M = 5.0, 12.0  # what is opposite may be a whole room away
_THROUGH_A_WALL = 0.2
_WALL_M = 2.0  # what it adds to a distance that the way leads into another room
# Farther from its anchor than this, a thing is not what was meant, however inexact the words were.
_PLAUSIBLE_M = {"on": 1.0, "under": 1.8, "above": 1.8, "next_to": 2.5, "near": 4.5, "between": 4.5}
# Directions as seen by one who looks along +1; "in front of" is the viewer's side of the anchor.
_SIDES = {"left_of": 1j, "right_of": -1j, "behind": 1 + 0j, "in_front_of": -1 + 0j}


def relation_fit(
    layout: Layout, kind: str, rows: Array, anchors: list[Matches], speaker: Speaker | None
) -> Array:
    """[len(rows)]. Each entry of `anchors` holds the things that one phrase may mean."""
    if kind == "between" and anchors:
        return _between(layout, rows, anchors[0], anchors[-1])
    if anchors:
        return np.mean([_to_best_anchor(layout, kind, rows, anchor, speaker) for anchor in anchors], axis=0)
    if kind in ("left_of", "right_of"):
        return side_fit(layout, rows, _SIDES[kind], speaker)
    if kind in ("in_front_of", "behind", "near") and speaker:
        in_view = np.where(layout.room[rows] == speaker.room, 1.0, 0.0 if kind == "near" else 0.4)
        ahead = -speaker.heading * _SIDES.get(kind, 0)
        return in_view * (_points_along(layout.xy[rows] - speaker.xy, ahead) ** 4 if kind != "near" else 1)
    if kind == "on_floor":
        return _closeness(np.maximum(layout.bottom[rows] - _floor_levels(layout, rows), 0), 0.25)
    if kind == "alone":
        return 1 - _to_best_anchor(layout, "near", rows, Matches(rows, np.ones(len(rows))), speaker)
    if kind in ("in_corner", "against_wall", "in_center"):
        return _in_room(layout, kind, rows)
    return np.ones(len(rows))


def _closeness(distance_m: Array, half_m: float) -> Array:
    return 1 / (1 + (distance_m / half_m) ** 2)


def _points_along(offset: Array, direction: Array | complex) -> Array:
    return np.sqrt(np.clip(np.cos(np.angle(offset * np.conj(direction))), 0, 1))


def _to_best_anchor(
    layout: Layout, kind: str, rows: Array, anchors: Matches, speaker: Speaker | None
) -> Array:
    if kind == "far_from":
        return 1 - _to_best_anchor(layout, "near", rows, anchors, speaker)
    mine, theirs = layout.pairs_within(rows, anchors.rows, _ACROSS_M if kind == "opposite" else _REACH_M)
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
        return _on_side(layout, kind, thing, anchor, speaker) / (1 + gap_m / 2.5) * _closeness(gap_m, 4.0)
    if kind == "opposite":
        offset = layout.xy[anchor] - layout.xy[thing]
        # Which way a thing in a corner faces is a guess, so the other may face it instead.
        faces_it = _points_along(-offset, facing(layout, thing)) ** 6
        across = np.maximum(_points_along(offset, facing(layout, anchor)) ** 6, 0.6 * faces_it)
        return across * (1 - _closeness(gap_m, 0.4))
    if kind == "on":
        return _rests_on(layout, thing, anchor)
    if kind in ("above", "under"):
        upper, lower = (thing, anchor) if kind == "above" else (anchor, thing)
        rise_m = (layout.top + layout.bottom)[upper] / 2 - (layout.top + layout.bottom)[lower] / 2
        in_line = 0.7 + 0.3 * _closeness(
            np.minimum(_overhang_m(layout, thing, anchor), _overhang_m(layout, anchor, thing)), 0.2
        )
        return in_line * _closeness(gap_m, 0.6) * np.clip(0.5 + rise_m / 0.2, 0.1, 1)
    if kind == "inside":
        height_m = (layout.top[thing] + layout.bottom[thing]) / 2
        outside_m = np.abs(height_m - np.clip(height_m, layout.bottom[anchor], layout.top[anchor]))
        contained = _closeness(np.hypot(_overhang_m(layout, thing, anchor), outside_m), 0.2)
        return np.where(layout.is_region(anchor), layout.room[thing] == layout.room[anchor], contained)
    if kind == "with":
        beside = np.maximum(_rests_on(layout, anchor, thing), 0.3 + 0.4 * _closeness(gap_m, 1.0))
        in_doorway = layout.spans_rooms[anchor] & (gap_m < 0.3)
        return np.where(
            layout.is_region(thing), (layout.room[thing] == layout.room[anchor]) | in_doorway, beside
        )
    return 1 / (1 + gap_m / (1.5 if kind == "next_to" else 2.5)) * _closeness(gap_m, 3.0)


def _on_side(layout: Layout, kind: str, thing: Array, anchor: Array, speaker: Speaker | None) -> Array:
    """Left and right are the viewer's. In front and behind may be the viewer's or the anchor's own."""
    offset, side = layout.xy[thing] - layout.xy[anchor], _SIDES[kind]
    viewed = _points_along(offset, view_of(layout, anchor, speaker) * side)
    faced = _points_along(offset, facing(layout, anchor) * side)
    return np.maximum(viewed, 0.6 * faced) if side.imag else np.maximum(viewed, faced) ** 2


def _floor_levels(layout: Layout, rows: Array) -> Array:
    """The height at which most things stand on the floor of each row."""
    levels = np.zeros(len(rows))
    for floor in np.unique(layout.floor[rows]):
        feet = layout.bottom[: layout.object_count][layout.floor[: layout.object_count] == floor]
        levels[layout.floor[rows] == floor] = np.quantile(feet, 0.1) if len(feet) else 0
    return levels


def is_plausible(layout: Layout, kind: str, rows: Array, anchors: Matches) -> Array:
    """[len(rows)]: False where a thing is so far from all anchors that the relation cannot be meant of it."""
    reach_m = _PLAUSIBLE_M.get("near" if kind in _SIDES else kind)
    if reach_m is None:
        return np.ones(len(rows), bool)
    mine, theirs = layout.pairs_within(rows, anchors.rows, reach_m)
    thing, anchor = rows[mine], anchors.rows[theirs]
    has_no_extent = (layout.area[thing] == 0) | (layout.area[anchor] == 0)
    way_m = layout.gap_m(thing, anchor) + _WALL_M * (_same_side_of_walls(layout, thing, anchor) < 1)
    return np.isin(np.arange(len(rows)), mine[way_m <= reach_m + has_no_extent])


def is_laden(layout: Layout, rows: Array) -> Array:
    """[len(rows)]: whether something smaller rests on it or in it."""
    mine, load = layout.pairs_within(rows, np.arange(layout.object_count), 0.0)
    rests = (_rests_on(layout, load, rows[mine]) > 0.7) & (layout.area[load] <= layout.area[rows[mine]])
    rests &= layout.bottom[load] > layout.bottom[rows[mine]] + 0.1
    return np.isin(np.arange(len(rows)), mine[rests])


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
    spans = offset_a[:, :, None] * np.conj(offset_b[:, None, :])
    # What stands right above an anchor lies in no direction from it.
    opposed = np.clip(-np.cos(np.angle(spans)), 0, 1) * (1 - _closeness(np.abs(spans), 0.1))
    return (opposed * np.sqrt(weight_a[:, :, None] * weight_b[:, None, :])).max(axis=(1, 2), initial=0)


def _nearest_few(layout: Layout, rows: Array, anchors: Matches, count: int = 4) -> tuple[Array, Array]:
    """Offsets [len(rows), count] to the closest anchors, and their weights; 0 where there are fewer."""
    mine, theirs = layout.pairs_within(rows, anchors.rows, _REACH_M)
    thing, anchor = rows[mine], anchors.rows[theirs]
    weight = _same_side_of_walls(layout, thing, anchor) / (1 + layout.gap_m(thing, anchor) / 2.5)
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
