"""Truncated signed distances from depth frames, and the surface on which a field is zero."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from sage_nav.errors import require
from sage_nav.geometry import Array, Frame
from sage_nav.mapping.surface.sightlines import PointIndex

SAME_DEPTH_M = 0.05


def sight(index: PointIndex, frame: Frame) -> tuple[Array, tuple[Array, Array], Array]:
    """The points [M] that fall on a depth reading, their rows and columns, and the metres on to it."""
    indices, pixels = index.in_view(frame)
    cols, rows = np.rint(pixels[:, :2]).astype(int).T
    read = frame.depth_m[rows, cols] > 0
    rows, cols = rows[read], cols[read]
    return indices[read], (rows, cols), frame.depth_m[rows, cols] - pixels[read, 2]


def fused_distances(points: Array, frames: Iterable[Frame], truncation_m: float) -> Array:
    """[N] Curless and Levoy's mean, from -1 behind a surface to 1 in the air. NaN where no frame saw."""
    index, sums, weights = PointIndex(points), np.zeros(len(points)), np.zeros(len(points))
    for frame in frames:
        indices, pixels, ahead_m = sight(index, frame)
        seen = ahead_m > -truncation_m
        weight = (ahead_m - frame.depth_m[pixels])[seen] ** -2.0  # near views count more
        sums[indices[seen]] += weight * np.minimum(ahead_m[seen] / truncation_m, 1)
        weights[indices[seen]] += weight
    return np.divide(sums, weights, out=np.full_like(sums, np.nan), where=weights > 0)


def zero_level(field: Array) -> tuple[Array, Array]:
    """Vertices [V, 3] in voxels, and faces [F, 3] that look to the positive side. None borders on a NaN."""
    known = np.nan_to_num(field, nan=1.0)
    if not known.min() < 0 < known.max():
        return np.zeros((0, 3)), np.zeros((0, 3), int)
    # A value of nearly zero would put several vertices in one place.
    known = np.where(np.abs(known) < 0.01, 0.01, known)
    vertices, faces, *_ = require("skimage.measure", "twin").marching_cubes(known, 0.0)
    ends = [field[tuple(rounded(vertices).astype(int).T)] for rounded in (np.floor, np.ceil)]
    return vertices.astype(float), faces[np.isfinite(ends[0] + ends[1])[faces].all(axis=1)]
