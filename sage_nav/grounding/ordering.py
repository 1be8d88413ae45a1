"""Superlatives: "the nearest", "the biggest", "the middle one", "the second from the left"."""

from __future__ import annotations

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.grounding.layout import Layout, Matches
from sage_nav.grounding.relations import Speaker, viewpoints

SUPERLATIVES = frozenset(
    {"nearest", "farthest", "biggest", "smallest", "tallest", "shortest", "highest", "lowest"}
    | {"leftmost", "rightmost", "middle"}
)
_DESCENDING = frozenset({"farthest", "biggest", "tallest", "highest", "leftmost"})
_ANOTHER_FLOOR_M = 100.0
_SAME = 0.03  # in metres, radians or log size: a difference that nobody would go by


def order_fit(
    layout: Layout, kind: str, rank: int, rows: Array, anchors: Matches | None, speaker: Speaker | None
) -> Array:
    """[len(rows)]: 1 for the one picked and its equals, and less the further a thing is from it in line."""
    values = _measure(layout, kind, rows, anchors, speaker)
    if values is None:
        return np.ones(len(rows))
    if rank > len(rows):
        return np.zeros(len(rows))
    values = -values if kind in _DESCENDING else values
    places = values.argsort(kind="stable").argsort()
    picked = values[places == rank - 1]
    tolerance = 0.0 if kind == "nearest" and anchors is None else _SAME  # the nearer of two is as good
    equal = (np.abs(values - picked) < tolerance) | (places == rank - 1)
    return np.where(equal, 1.0, 0.3 + 0.3 / np.maximum(np.abs(places - rank + 1), 1))


def _measure(
    layout: Layout, kind: str, rows: Array, anchors: Matches | None, speaker: Speaker | None
) -> Array | None:
    """What the superlative sorts by; None if that takes a speaker or an anchor, and there is none."""
    if kind in ("nearest", "farthest"):
        return _distance_m(layout, rows, anchors, speaker)
    if kind in ("biggest", "smallest"):
        return log_size(layout, rows)
    if kind in ("tallest", "shortest"):
        return layout.size[rows, 2]
    if kind in ("highest", "lowest"):
        return (layout.top[rows] + layout.bottom[rows]) / 2
    xy = layout.xy[rows]
    if kind == "middle":
        along = ((xy - xy.mean()) * np.exp(-0.5j * np.angle(((xy - xy.mean()) ** 2).sum()))).real
        return np.abs(along - np.median(along))
    eyes = viewpoints(layout, rows, speaker)
    if np.ptp(eyes.real) + np.ptp(eyes.imag) > 0 and speaker is None:
        return None
    eye = speaker.xy if speaker and (eyes != eyes[0]).any() else eyes[0]
    return np.angle((xy - eye) * np.conj(xy.mean() - eye))


def log_size(layout: Layout, rows: Array) -> Array:
    """The log of the volume of objects, a flat one being given some thickness, and of the area of regions."""
    volume = np.maximum(layout.size[rows], 0.05).prod(axis=1)
    return np.log(np.where(layout.is_region(rows), np.maximum(layout.area[rows], 1e-6), volume))


def _distance_m(
    layout: Layout, rows: Array, anchors: Matches | None, speaker: Speaker | None
) -> Array | None:
    if anchors is None:
        if speaker is None:
            return None
        return np.abs(layout.xy[rows] - speaker.xy) + _ANOTHER_FLOOR_M * np.abs(
            layout.floor[rows] - speaker.floor
        )
    distance_m = np.full(len(rows), _ANOTHER_FLOOR_M)
    for floor in np.unique(layout.floor[anchors.rows]):
        here, others = (
            np.flatnonzero(layout.floor[rows] == floor),
            anchors.rows[layout.floor[anchors.rows] == floor],
        )
        mine, theirs = shapely.STRtree(layout.points(others)).query_nearest(
            layout.points(rows[here]), exclusive=True
        )
        thing, anchor = rows[here[mine]], others[theirs]
        # Centres decide between things that both touch the anchor.
        distance_m[here[mine]] = layout.gap_m(thing, anchor) + 0.3 * np.abs(
            layout.xy[thing] - layout.xy[anchor]
        )
    return distance_m if len(anchors) else None
