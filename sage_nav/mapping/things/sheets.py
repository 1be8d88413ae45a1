"""Sheets: wide, flat stretches of one colour, such as a wall, a table's top or the front of a wardrobe."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, unit
from sage_nav.mapping.things.segments import NODE_AREA_M2, Segments

SHEET_AREA_M2 = 0.25
_FLAT, _FEWEST_NODES = 0.88, 20
_FLUSH_M = 0.04
_SAME_PAINT, _NOTICE_NODES = 0.2, 80
_CRUMB_ROUNDS = 2
_BACKDROPS, _BACKDROP_M, _FLAKE_M, _SAME_SHADE = 6, 0.8, 0.1, 0.1


def find_sheets(segments: Segments, most_color_change: float = _SAME_PAINT) -> Array:
    """[S] each segment's sheet, or -1. Crumbs that noise has broken off a sheet belong to it."""
    a, b = np.vstack([segments.borders, segments.borders[:, ::-1]]).T
    normals = unit(segments.normals)
    flat = (np.linalg.norm(segments.normals, axis=1) > _FLAT) & (segments.sizes >= _FEWEST_NODES)
    # A notice on a wall differs from it less than the shade on its far end does.
    is_small = np.minimum(segments.sizes[a], segments.sizes[b]) < _NOTICE_NODES
    color_change = np.linalg.norm(segments.colors[a] - segments.colors[b], axis=1)
    alike = color_change < np.where(is_small, 0.6, 1) * most_color_change
    offsets = segments.centers[a] - segments.centers[b]

    parallel = np.einsum("ij,ij->i", normals[a], normals[b]) > 0.95
    flush = np.abs(np.einsum("ij,ij->i", offsets, unit(normals[a] + normals[b]))) < _FLUSH_M
    joined = flat[a] & flat[b] & alike & parallel & flush & (np.tile(segments.border_sizes, 2) > 5)
    sheets = components(np.column_stack([a, b])[joined], len(segments))
    wide = np.bincount(sheets, segments.sizes * flat) * NODE_AREA_M2 > SHEET_AREA_M2
    sheets = np.where(wide, np.cumsum(wide) - 1, -1)[sheets]

    anchors = np.arange(len(segments))  # the flat segment whose plane each one lies in
    for _ in range(_CRUMB_ROUNDS):
        offsets = segments.centers[a] - segments.centers[anchors[b]]
        flush = np.abs(np.einsum("ij,ij->i", offsets, normals[anchors[b]])) < _FLUSH_M
        taken = (sheets[a] < 0) & (sheets[b] >= 0) & alike & flush
        sheets[a[taken]], anchors[a[taken]] = sheets[b[taken]], anchors[b[taken]]
    return sheets


def blends_in(segments: Segments, is_backdrop: Array) -> Array:
    """[S] whether each has the colour of a piece of the backdrop near it, and lies about in its plane."""
    backdrop = np.flatnonzero(is_backdrop)
    if not len(backdrop):
        return np.zeros(len(segments), bool)
    apart_m, slots = cKDTree(segments.centers[backdrop]).query(segments.centers, _BACKDROPS)
    near = backdrop[np.minimum(slots, len(backdrop) - 1)]
    offsets = segments.centers[:, None] - segments.centers[near]
    is_flush = np.abs(np.einsum("ijk,ijk->ij", offsets, unit(segments.normals)[near])) < _FLAKE_M
    is_alike = np.linalg.norm(segments.colors[:, None] - segments.colors[near], axis=2) < _SAME_SHADE
    return ((apart_m < _BACKDROP_M) & is_flush & is_alike).any(axis=1)
