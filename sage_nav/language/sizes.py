"""How large things usually are, and what that says against a label.

An extent is three numbers in metres: length on the floor plan, and the bottom and top above the floor.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from sage_nav.geometry import Array
from sage_nav.language.lexicon import read_data

_LARGEST, _SMALLEST = 1.7, 1 / 2.2  # of the usual size; a thing is more often seen in part than found larger
_HIGHEST_BOTTOM, _LOWEST_TOP = 0.7, 0.7  # of a standing thing's height; legs are often missed
_SLACK_M = 0.05


class UsualSizes:
    """Each method gives misfits [..., C] of extents [..., 3] to the labels, in log units; 0 is plausible."""

    def __init__(self, labels: Sequence[str]) -> None:
        sizes, standing = _table()
        self._length_m, self._height_m = np.reshape(
            [sizes.get(name, [np.nan] * 2) for name in labels], (-1, 2)
        ).T
        self._stands = np.array([label in standing for label in labels], bool)

    def too_large(self, extents_m: Array) -> Array:
        """This counts against a part of a thing too."""
        length_m, bottom_m, top_m = np.split(extents_m, 3, axis=-1)
        height_m = np.where(self._stands, top_m, top_m - bottom_m)
        longer = _excess(length_m, _LARGEST * self._length_m + _SLACK_M)
        return np.maximum(longer, _excess(height_m, _LARGEST * self._height_m + _SLACK_M))

    def incomplete(self, extents_m: Array) -> Array:
        """Too small to be the whole thing, or not where it would stand."""
        length_m, bottom_m, top_m = np.split(extents_m, 3, axis=-1)
        longest_m = np.maximum(length_m, top_m - bottom_m) + _SLACK_M
        small = _excess(_SMALLEST * np.minimum(np.maximum(self._length_m, self._height_m), 2.0), longest_m)
        raised = _excess(bottom_m, _HIGHEST_BOTTOM * self._height_m + _SLACK_M)
        low = _excess(_LOWEST_TOP * self._height_m, np.maximum(top_m, 0) + _SLACK_M)
        return small + 2 * self._stands * (raised + low)


def _excess(value: Array, limit: Array) -> Array:
    return np.log(np.fmax(value / limit, 1))


@cache
def _table() -> tuple[dict[str, list[float]], set[str]]:
    data = read_data("sizes")
    return {label: group["size"] for group in data["sizes"] for label in group["of"]}, set(data["standing"])
