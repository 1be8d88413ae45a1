"""Tells walls, floor and ceiling from things.

The encoder gives a plain surface the meaning of whatever stands near it, so geometry has the first word: an
upright sheet is a wall, unless there is open air above it or it clearly looks like a thing that is as plain.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from sage_nav.geometry import Array, Frame
from sage_nav.geometry.groups import group_means, unit
from sage_nav.grounding.classes import Classes
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.mapping.things.segments import NODE_AREA_M2, Segments
from sage_nav.mapping.things.sheets import SHEET_AREA_M2, find_sheets
from sage_nav.mapping.things.spans import extents_m, join_spans
from sage_nav.semantics.priors import BLANK

_CLEAR_LEAD = 3.5  # logits by which a thing must beat "wall"
_WALL_AREA_M2, _SAME_PAINT = 2.5, 0.3
_TOP_M, _ABOVE_M, _BEHIND_M = 0.08, 0.16, 0.15
_PROBING_FRAMES = 3  # one in so many


def find_structure(
    segments: Segments, embeddings: Array, classes: Classes, frames: Sequence[Frame]
) -> tuple[Array, Array]:
    """[S] whether each segment is structure, and [S] whether it is wall."""
    sheets = find_sheets(segments)
    logits = classes.logits_of_parts(embeddings, extents_m(segments.spans))
    sheet_logits = classes.logits_of_parts(
        unit(group_means(sheets + 1, embeddings, segments.sizes)),
        extents_m(join_spans(sheets + 1, segments.spans)),
    )[sheets + 1]
    planes = _upright(segments, find_sheets(segments, np.inf))
    ruled_out = np.outer(_is_main_paint(segments, planes), ~classes.among(BLANK) & ~classes.is_structure)
    in_context = np.where(ruled_out, -np.inf, (logits + sheet_logits) / 2)
    like_a_wall = (_upright(segments, sheets) >= 0) & ~_is_open_above(segments, planes, frames)
    is_wall = np.where(
        like_a_wall,
        classes.lead_over_structure(in_context) < _CLEAR_LEAD,
        (planes >= 0) & embeddings.any(axis=1) & (classes.lead_over_structure(logits) < -1),
    )
    bare_floor = segments.is_floor & (softmax(logits, axis=1) @ classes.among(["rug"]) < 0.5)
    return is_wall | bare_floor | segments.is_overhead, is_wall


def in_wall_plane(segments: Segments, is_wall: Array) -> Array:
    """[S] walls, with the doors, windows and pictures that lie flush with them."""
    planes = _upright(segments, find_sheets(segments, np.inf)) + 1
    wall_nodes = np.bincount(planes, segments.sizes * is_wall)
    enough = np.maximum(SHEET_AREA_M2 / NODE_AREA_M2, 0.15 * np.bincount(planes, segments.sizes))
    return (wall_nodes > enough)[planes] & (planes > 0)


def _upright(segments: Segments, sheets: Array) -> Array:
    """[S] the same, with -1 for sheets that lie or lean."""
    tilts = group_means(sheets + 1, np.abs(segments.normals[:, 2:]), segments.sizes)[:, 0]
    return np.where(tilts[sheets + 1] < 0.25, sheets, -1)


def _is_main_paint(segments: Segments, planes: Array) -> Array:
    """[S] whether each has the colour of most of its plane, and that plane is as wide as a wall."""
    paints = group_means(planes + 1, segments.colors, segments.sizes)[planes + 1]
    is_wide = np.bincount(planes + 1, segments.sizes)[planes + 1] * NODE_AREA_M2 > _WALL_AREA_M2
    return is_wide & (np.linalg.norm(segments.colors - paints, axis=1) < _SAME_PAINT)


def _is_open_above(segments: Segments, planes: Array, frames: Sequence[Frame]) -> Array:
    """[S] whether the camera saw past the top of each one's plane, as it does past a wardrobe."""
    of_node, points = planes[segments.of_node], segments.nodes.points
    tops_z = np.full(planes.max() + 2, -np.inf)
    np.maximum.at(tops_z, of_node, points[:, 2])
    at_top = np.flatnonzero((of_node >= 0) & (points[:, 2] > tops_z[of_node] - _TOP_M))
    if not len(at_top):
        return np.zeros(len(planes), bool)
    probes = PointIndex(points[at_top] + np.array([0, 0, _ABOVE_M], np.float32))
    votes = np.zeros(len(tops_z))
    for frame in (frames[k] for k in range(0, len(frames), _PROBING_FRAMES)):
        seen, pixels = probes.in_view(frame)
        beyond_m = frame.depth_m[tuple(np.rint(pixels[:, 1::-1]).astype(int).T)] - pixels[:, 2]
        is_open, is_solid = beyond_m > _BEHIND_M, np.abs(beyond_m) < _BEHIND_M
        np.add.at(votes, of_node[at_top[seen]], 1.0 * is_open - is_solid)
    return votes[planes] > 0
