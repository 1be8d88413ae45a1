"""Extents of groups of points, in a form that two groups can be joined in."""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array

_ANGLES = np.arange(4) * np.pi / 4
_AXES = np.vstack([np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(4)]), [0, 0, 1]])


def spans_of(points: Array) -> Array:
    """[N, 10] how far each point reaches both ways along five axes. Spans join by their maximum."""
    return points @ np.vstack([_AXES, -_AXES]).T


def join_spans(groups: Array, spans: Array) -> Array:
    """[G, 10] for group numbers from 0; negative ones are left out."""
    joined = np.full((groups.max() + 1, spans.shape[1]), -np.inf)
    np.maximum.at(joined, groups[groups >= 0], spans[groups >= 0])
    return joined


def extents_m(spans: Array) -> Array:
    """[..., 3] length on the floor plan, bottom and top."""
    return np.stack([(spans[..., :4] + spans[..., 5:9]).max(axis=-1), -spans[..., 9], spans[..., 4]], axis=-1)
