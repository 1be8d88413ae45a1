"""Polylines whose rows start with x and y."""

from __future__ import annotations

import math

import numpy as np

from sage_nav.geometry.poses import Array


def arc_lengths(path: Array) -> Array:
    """[N] distance along the path [N, 2+] to each of its rows."""
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1))])


def path_length(path: Array) -> float:
    return float(arc_lengths(path)[-1])


def resample(path: Array, spacing_m: float) -> Array:
    """[M, 2] evenly spaced points, at most `spacing_m` apart, with both ends kept."""
    along = arc_lengths(path)
    at = np.linspace(0.0, along[-1], math.ceil(along[-1] / spacing_m) + 1)
    return np.column_stack([np.interp(at, along, path[:, 0]), np.interp(at, along, path[:, 1])])
