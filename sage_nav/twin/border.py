"""Where an object ends. A map from pixels gives it some of the wall, and leaves its feet and rims to none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import cKDTree

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components
from sage_nav.twin.backings import CONTEXT_M, DEEPEST_M, FLAT_M, TOUCH_M, Backing
from sage_nav.twin.spot import Spot, object_rows

_FRINGE_M = 0.15  # around the object, in which the map may have mixed it with what is there
_LINK_M = 0.035
_SAME_COLOR, _RAREST_COLOR = 0.08, 0.02  # the latter is a share of a plane
_SHADES = (0.6, 0.8, 1.0)
_LEAST_NEAR, _LARGEST_CRUMB = 0.6, 0.2  # shares of a piece, and of another object


def with_settled_border(spot: Spot, backings: Sequence[Backing]) -> Spot:
    """The object gives up what belongs to a plane, and takes the pieces that would be left in the air."""
    means, own = spot.discs.means, spot.own.copy()
    loose = ~spot.own & ~spot.taken & spot.within(means, CONTEXT_M)
    for backing in backings:
        heights_m, lying = backing.heights_m(means), backing.holds(means, spot.normals, FLAT_M)
        blends = (own | loose) & (heights_m < DEEPEST_M)
        blends[blends] = has_colors_of(backing, spot, spot.discs.base_colors[blends])
        is_flat = np.median(heights_m[spot.own]) < DEEPEST_M  # a poster or a rug is all in its plane
        if backing.backs_most and not is_flat:
            own &= ~((lying & blends) | (heights_m < -FLAT_M))
        loose &= ~blends & (heights_m > np.where(lying, FLAT_M, FLAT_M / 2))
    own[loose] = _are_leftovers(spot, loose)
    return replace(spot, own=own)


def has_colors_of(backing: Backing, spot: Spot, colors: Array) -> Array:
    """[M] whether the plane has these colours [M, 3] away from the object, in light or in shade."""
    means = spot.discs.means
    rows = np.flatnonzero(
        ~spot.own & backing.holds(means, spot.normals, FLAT_M) & spot.within(means, CONTEXT_M)
    )
    rows = rows[spot.distances_m(means[rows], _FRINGE_M) >= _FRINGE_M]
    if not len(rows):
        return np.ones(len(colors), bool)
    sample = spot.discs.base_colors[rows[:: len(rows) // 300 + 1]]
    palette, rank = (
        cKDTree(np.vstack([shade * sample for shade in _SHADES])),
        int(_RAREST_COLOR * len(sample)),
    )
    return np.isfinite(palette.query(colors, [rank + 1], distance_upper_bound=_SAME_COLOR)[0][:, 0])


def _are_leftovers(spot: Spot, loose: Array) -> Array:
    """For each loose disc: whether its piece keeps to the object, and is of no other or a crumb of one."""
    means, owners = spot.discs.means[loose], object_rows(spot.discs)[loose]
    links = cKDTree(means).query_pairs(_LINK_M, output_type="ndarray")
    pieces = components(links[np.equal(*owners[links.T])], len(means))
    away_m, sizes = spot.distances_m(means, _FRINGE_M), np.bincount(pieces)[pieces]
    footprint = shapely.linestrings(spot.points[:, :2]).convex_hull
    under = shapely.contains_xy(footprint, means[:, :2]) & (means[:, 2] < spot.points[:, 2].max())
    touches = np.isin(pieces, pieces[away_m < TOUCH_M])
    near = (away_m < _FRINGE_M) | (under & touches)
    is_crumb = touches & (sizes < _LARGEST_CRUMB * np.bincount(object_rows(spot.discs) + 1)[owners + 1])
    return near & (np.bincount(pieces, near)[pieces] > _LEAST_NEAR * sizes) & ((owners == -1) | is_crumb)
