"""Gives the scraps that look like nothing much to the things that they are part of."""

from __future__ import annotations

import numpy as np
import shapely
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, group_members
from sage_nav.mapping.things.clustering import Contacts
from sage_nav.mapping.things.pieces import Pieces
from sage_nav.mapping.things.spans import extents_m

_SLACK_M = 0.06
_THICKEST_LEG_M, _LEG_GAP_M = 0.16, 0.15
_SURE = 0.6
_INSIDE, _HALF_INSIDE = 0.7, 0.4
_RESEMBLES, _AGREES = 0.04, 0.25


def absorb_fragments(pieces: Pieces, contacts: Contacts) -> Array:
    """[K] cluster numbers. A leg or a drawer lies within its thing, and a cup stands out from it."""
    classes, sizes = pieces.classes, pieces.sizes
    best, confidences = classes.best_things(pieces.logits(whole=True))
    as_part = softmax(pieces.logits(whole=False), axis=1) @ classes.in_family
    points = [pieces.segments.nodes.points[own] for own in group_members(pieces.of_node, len(pieces))]
    hulls = [shapely.convex_hull(shapely.linestrings(own[:, :2])).buffer(_SLACK_M) for own in points]
    length_m, bottom_m, top_m = extents_m(pieces.spans).T
    is_post = (length_m < _THICKEST_LEG_M) & (bottom_m < _LEG_GAP_M) & (top_m - bottom_m > length_m)

    owners, claims = np.arange(len(pieces)), np.zeros(len(pieces))
    for pair, (touch, standing_out) in _between(pieces, contacts).items():
        scrap, thing = sorted(pair, key=sizes.__getitem__)
        resemblance = as_part[scrap, classes.family[best[thing]]]
        inside = _share_inside(points[scrap], hulls[thing], points[thing][:, 2])
        is_attached = touch > 0 and standing_out < 0.5 * touch
        is_apart = touch > 0 and not is_attached
        agrees = resemblance > (_SURE if is_apart else _AGREES) and inside > _HALF_INSIDE
        is_doubtful = (
            confidences[scrap] < _SURE and not is_apart and (is_attached or resemblance > _RESEMBLES)
        )
        is_leg = is_post[scrap] and _carries(points[scrap], hulls[thing], points[thing])
        claim = inside + resemblance + is_attached + 2 * is_leg
        if (agrees or is_leg or (is_doubtful and inside > _INSIDE)) and claim > claims[scrap]:
            owners[scrap], claims[scrap] = thing, claim
    return components(np.column_stack([np.arange(len(pieces)), owners]), len(pieces))


def _between(pieces: Pieces, contacts: Contacts) -> dict[tuple[int, int], Array]:
    """For pieces that are near each other: the links across their border, and those where one stands out."""
    pairs = np.sort(pieces.of_segment[contacts.pairs], axis=1)
    apart = (pairs[:, 0] >= 0) & (pairs[:, 0] != pairs[:, 1])
    distinct, slots = np.unique(pairs[apart], axis=0, return_inverse=True)
    links = np.zeros((len(distinct), 2))
    np.add.at(
        links, slots.ravel(), np.column_stack([contacts.links, contacts.links * contacts.stands_out])[apart]
    )
    return dict(zip(map(tuple, distinct.tolist()), links, strict=True))


def _carries(post: Array, hull: shapely.Polygon, thing: Array) -> bool:
    """Whether it ends just under the thing. By itself, a chair's leg looks like a side table."""
    top = post[post[:, 2].argmax()]
    is_under = shapely.contains_xy(hull, *top[:2]) and np.median(thing[:, 2]) > top[2] - _SLACK_M
    return bool(is_under and np.linalg.norm(thing - top, axis=1).min() < _LEG_GAP_M)


def _share_inside(points: Array, hull: shapely.Polygon, heights_z: Array) -> float:
    level = (points[:, 2] > heights_z.min() - _SLACK_M) & (points[:, 2] < heights_z.max() + _SLACK_M)
    return float(np.mean(level & shapely.contains_xy(hull, points[:, :2])))
