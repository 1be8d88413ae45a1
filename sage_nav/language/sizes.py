"""How large things usually are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from sage_nav.geometry import Array
from sage_nav.language.lexicon import read_data

_LARGEST, _SMALLEST = 1.7, 1 / 2.5  # of the usual size; a thing is more often seen in part than found larger
_SLACK_M = 0.05


def usual_sizes_m(labels: Sequence[str]) -> Array:
    """[C, 2] length and height; NaN for a thing of any size."""
    return np.array([_sizes().get(label, (np.nan, np.nan)) for label in labels]).reshape(-1, 2)


def oversize(extents_m: Array, usual_m: Array) -> Array:
    """[..., C] in log units, by how much extents [..., 2] pass the largest plausible; 0 if they do not."""
    return np.fmax(np.log((extents_m[..., None, :] / (_LARGEST * usual_m + _SLACK_M)).max(axis=-1) + 1e-9), 0)


def size_penalty(extents_m: Array, usual_m: Array) -> Array:
    """[..., C] logits against whole objects with extents [..., 2] being each of the things."""
    longest_m = extents_m.max(axis=-1)[..., None] + _SLACK_M
    return 6 * oversize(extents_m, usual_m) + 3 * np.fmax(np.log(_SMALLEST * usual_m.max(-1) / longest_m), 0)


@cache
def _sizes() -> dict[str, list[float]]:
    return {label: group["size"] for group in read_data("sizes") for label in group["of"]}
