"""Settles a mask's edge, which SAM 2 draws a pixel or two off, by the frame's depth and colours."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sage_nav.geometry import Array

_DEPTH_WEIGHT, _COLOR_WEIGHT, _SURE = 6.0, 2.5, 2.0  # in SAM 2's logits
_LEVELS_PER_PX = 0.7  # of colour, that count as much as a pixel's distance
_NOISE_LEVELS, _ALIKE = 4, 3


def settled(logits: Array, rgb: Array, nearness: Array) -> Array:
    """[H, W] bool. A pixel at the edge leans to the side that has its colour nearby."""
    odds = logits + _DEPTH_WEIGHT * nearness
    inside = odds > 0
    at_edge = ndimage.maximum_filter(inside, 3) & ~ndimage.minimum_filter(inside, 3)
    is_sure = (np.abs(odds) > _SURE) & ~at_edge
    in_doubt = ndimage.maximum_filter(at_edge, 3)
    witnesses = is_sure & ndimage.maximum_filter(in_doubt, 9)
    sides = witnesses & inside, witnesses & ~inside
    if min(side.sum() for side in sides) >= _ALIKE:
        looks = np.dstack([rgb, *(_LEVELS_PER_PX * np.indices(inside.shape))])
        to_inside, to_outside = (
            cKDTree(looks[side], balanced_tree=False).query(looks[in_doubt], [_ALIKE], eps=0.5)[0][:, 0]
            for side in sides
        )
        odds[in_doubt] += _COLOR_WEIGHT * np.log((to_outside + _NOISE_LEVELS) / (to_inside + _NOISE_LEVELS))
    return odds > 0
