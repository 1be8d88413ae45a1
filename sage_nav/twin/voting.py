"""Corrects which Gaussians are the object's, by its masks in several frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, Frame
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.twin.spot import Spot, object_rows
from sage_nav.twin.tsdf import SAME_DEPTH_M, sight

_DRIFT_PX, _FEWEST_VOTES = 3, 3
_TO_GAIN, _TO_LOSE = 0.6, 0.8  # shares of the votes


def reselected(spot: Spot, masks: Sequence[tuple[Frame, Array]]) -> Spot:
    """The object gains what most masks hold, and loses what nearly all leave out.

    Another object of the map that they hold is a part of this one, with its sides that they do not show.
    """
    seen, inside, outside = _votes(spot, masks)
    owners = object_rows(spot.discs) + 1
    is_part = np.bincount(owners, inside) > _TO_GAIN * np.bincount(owners, inside + outside)
    is_part[0] = is_part[np.bincount(owners[spot.own]).argmax()] = False
    gained = is_part[owners] | ((inside > _TO_GAIN * seen) & ((owners == 0) | (seen >= _FEWEST_VOTES)))
    lost = (seen >= _FEWEST_VOTES) & (outside > _TO_LOSE * seen)
    return replace(spot, own=np.where(spot.own, ~lost, gained & ~spot.taken))


def _votes(spot: Spot, masks: Sequence[tuple[Frame, Array]]) -> Array:
    """[3, N] how many frames show each disc: at all, inside the mask, and well outside it."""
    index, votes = PointIndex(spot.discs.means), np.zeros((3, len(spot.own)))
    for frame, mask in masks:
        rows, pixels, ahead_m = sight(index, frame)
        inside, outside = ndimage.binary_erosion(mask), ~ndimage.binary_dilation(mask, iterations=_DRIFT_PX)
        votes[:, rows] += (np.abs(ahead_m) < SAME_DEPTH_M) & [
            np.ones(len(rows), bool),
            inside[pixels],
            outside[pixels],
        ]
    return votes
