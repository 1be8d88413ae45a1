"""Tells walls, floor and ceiling from things.

The encoder gives a plain surface the meaning of whatever stands near it, so geometry has the first word: a
large upright plane is a wall unless it clearly looks like something else.
"""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.segments import NODE_AREA_M2, Segments
from sage_nav.mapping.spans import extents_m, join_spans
from sage_nav.mapping.surfels import components, group_means, unit

_WALL_AREA_M2 = 0.25
_CLEAR_LEAD = 4.0  # logits by which a thing must beat "wall"
_SEAMLESS = 0.25


def find_structure(segments: Segments, embeddings: Array, classes: Classes) -> tuple[Array, Array]:
    """[S] whether each segment is structure, and [S] whether it is wall."""
    surfaces = _upright_planes(segments, _SEAMLESS)
    large = (np.bincount(surfaces, segments.sizes) * NODE_AREA_M2 > _WALL_AREA_M2)[surfaces]
    logits = classes.logits_of_parts(embeddings, extents_m(segments.spans))
    surface_logits = classes.logits_of_parts(
        unit(group_means(surfaces, embeddings, segments.sizes)),
        extents_m(join_spans(surfaces, segments.spans)),
    )
    own_lead, surface_lead = classes.lead_over_structure(logits), classes.lead_over_structure(surface_logits)
    plain = np.where(large, (own_lead + surface_lead[surfaces]) / 2 < _CLEAR_LEAD, own_lead < 0)
    is_wall = _is_upright(segments) & plain & (large | embeddings.any(axis=1))
    bare_floor = segments.is_floor & (classes.share_of(logits, "rug") < 0.5)
    return is_wall | bare_floor | segments.is_overhead, is_wall


def in_wall_plane(segments: Segments, is_wall: Array) -> Array:
    """[S] walls, with the doors, windows and pictures that lie flush with them."""
    planes = _upright_planes(segments, np.inf)
    wall_nodes = np.bincount(planes, segments.sizes * is_wall)
    enough = np.maximum(_WALL_AREA_M2 / NODE_AREA_M2, 0.15 * np.bincount(planes, segments.sizes))
    return (wall_nodes > enough)[planes]


def _is_upright(segments: Segments) -> Array:
    flatness = np.linalg.norm(segments.normals, axis=1)
    return (flatness > 0.8) & (np.abs(segments.normals[:, 2]) < 0.25 * flatness)


def _upright_planes(segments: Segments, most_contrast: float) -> Array:
    """[S] group numbers that join upright segments which touch and lie in one plane."""
    a, b = segments.borders.T
    normals, upright = unit(segments.normals), _is_upright(segments)
    apart_m = np.einsum("ij,ij->i", segments.centers[a] - segments.centers[b], unit(normals[a] + normals[b]))
    coplanar = (np.einsum("ij,ij->i", normals[a], normals[b]) > 0.95) & (np.abs(apart_m) < 0.04)
    joined = upright[a] & upright[b] & coplanar & (segments.border_contrasts < most_contrast)
    return components(segments.borders[joined & (segments.border_sizes > 5)], len(segments))
