"""Keeps the pieces that no object speaks for, so that a thing lost in its neighbour can still be found."""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_members, unit
from sage_nav.mapping.things.boxes import shape_fields
from sage_nav.mapping.things.closeups import Closeups
from sage_nav.mapping.things.pieces import Pieces
from sage_nav.scene.glimpses import Glimpses

_LEAST_GAIN, _COULD_BE = 1.0, 4.0  # logits
_LEAST_LEAD = -1.0  # logits over structure


def glimpses_of(pieces: Pieces, objects: Pieces, closeups: Closeups) -> Glimpses:
    """A guitar on a poster is none."""
    kept = pieces.where(
        (_gain_over_owners(pieces, objects) > _LEAST_GAIN)
        & (pieces.lead_over_structure() > _LEAST_LEAD)
        & closeups.can_make_out(pieces.of_node)
        & ~pieces.is_depicted()
    )
    nodes, members = kept.segments.nodes, group_members(kept.of_node, len(kept))
    boxes = [shape_fields(nodes.points[own].astype(np.float64)) for own in members]
    colors = [255 * np.median(nodes.colors[own], axis=0) for own in members]
    return Glimpses(
        centers=np.array([box["center"] for box in boxes]).reshape(-1, 3),
        sizes=np.array([box["size"] for box in boxes]).reshape(-1, 3),
        yaws=np.array([box["yaw"] for box in boxes]),
        colors=np.array(colors, np.uint8).reshape(-1, 3),
        looks=closeups.trusted(kept.sums, kept.of_node).astype(np.float16),
    )


def _gain_over_owners(pieces: Pieces, objects: Pieces) -> Array:
    """[K] logits by which each is more like something, among what it could be, than the object it lies in."""
    owners = np.full(len(pieces) + 1, -1)
    owners[pieces.of_segment] = objects.of_segment
    own = pieces.classes.likeness(unit(pieces.sums))
    theirs = np.pad(pieces.classes.likeness(unit(objects.sums)), ((0, 1), (0, 0)))[owners[:-1]]
    return np.where(own > own.max(axis=1, keepdims=True) - _COULD_BE, own - theirs, 0).max(axis=1)
