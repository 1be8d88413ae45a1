"""Asks SAM 2 for the mask of a thing of which a rough one is known."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.semantics.masks import Look, Proposals, Segmenter

_POINTS = 3
_ADDED_WEIGHT = 0.4  # to add what the rough mask lacks is less bad than to miss what it has
_SCORE_WEIGHT, _AS_GOOD = 1.5, 0.05  # of SAM 2's own score beside the fit, and the spread of their sum
_SUREST = 6.0


def fit(masks: Array, rough: Array) -> Array:
    """[...] Tversky's index of masks [..., H, W]."""
    shared, added = ((masks & part).sum(axis=(-2, -1)) for part in (rough, ~rough))
    return shared / (rough.sum() + _ADDED_WEIGHT * added)


def prompted(segmenter: Segmenter, look: Look, rough: Array) -> Array:
    """[H, W] logits. A box holds a thing's parts together, but points alone can leave a wrong box."""
    points = _deep_points(rough)
    return _blend([segmenter.propose(look, points, box) for box in (_box(rough), None)], rough)


def prompted_again(segmenter: Segmenter, look: Look, mask: Array) -> Array:
    """[H, W] logits for a mask whose box can be trusted."""
    return _blend([segmenter.propose(look, _deep_points(mask), _box(mask))], mask)


def _blend(proposals: list[Proposals], rough: Array) -> Array:
    """The one that is best by fit and score, mixed with those that are about as good."""
    logits, scores = map(np.concatenate, zip(*proposals, strict=True))
    weights = softmax((fit(logits > 0, rough) + _SCORE_WEIGHT * scores) / _AS_GOOD)
    return np.tensordot(weights, logits.clip(-_SUREST, _SUREST), 1)


def _deep_points(mask: Array) -> Array:
    """Columns and rows that are deep inside it and far apart."""
    pixels = np.argwhere(mask)[:, ::-1]
    depths = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1][mask]
    points = pixels[[depths.argmax()]]
    while len(points) < _POINTS:
        apart = np.linalg.norm(pixels[:, None] - points, axis=2).min(axis=1)
        points = np.vstack([points, pixels[(apart * depths).argmax()]])
    return points


def _box(mask: Array) -> Array:
    pixels = np.argwhere(mask)[:, ::-1]
    return np.array([pixels.min(axis=0), pixels.max(axis=0)])
