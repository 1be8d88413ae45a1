"""Finds and labels objects from pixels alone."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sage_nav.geometry import Array
from sage_nav.mapping.boxes import color_fields, shape_fields
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.closeups import best_crops, embed_crops, largest_views_px
from sage_nav.mapping.clustering import agglomerate, find_contacts
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.segments import Segments
from sage_nav.mapping.spans import extents_m, join_spans
from sage_nav.mapping.structure import find_structure
from sage_nav.mapping.surfels import group_means, group_members, unit
from sage_nav.mapping.survey import Survey
from sage_nav.scene import SceneObject, new_ids
from sage_nav.semantics import Encoder

# The temperature of beliefs, and the least affinity. Segments must agree broadly; parts, on their best label.
_SAME_PART, _SAME_OBJECT = (1.5, 0.72), (0.4, 0.5)
_LEAST_LEAD = 2.0  # logits by which an object must look more like a thing than like structure
_FEWEST_NODES, _FEWEST_RUG_NODES = 5, 150
_FEWEST_PX, _WELL_SEEN_PX = 500, 3000  # in the frame that shows it largest


@dataclass(frozen=True)
class Inventory:
    objects: list[SceneObject]
    embeddings: Array  # [K, D]
    object_of_segment: Array  # [S] index into `objects`, or -1
    is_wall: Array  # [S] bool


@dataclass(frozen=True)
class _Pieces:
    """Sets of segments that are on their way to being objects."""

    segments: Segments
    of_segment: Array  # [S] index of the piece, or -1
    sums: Array  # [K, D] of the unit embeddings from each way of looking at it

    @property
    def of_node(self) -> Array:
        return self.of_segment[self.segments.of_node]

    @property
    def sizes(self) -> Array:
        return np.bincount(self.of_segment + 1, self.segments.sizes)[1:]

    def logits(self, classes: Classes, *, whole: bool) -> Array:
        extents = extents_m(join_spans(self.of_segment, self.segments.spans))
        return (classes.logits_of_wholes if whole else classes.logits_of_parts)(unit(self.sums), extents)

    def plus(self, embeddings: Array) -> _Pieces:
        return replace(self, sums=self.sums + embeddings)

    def where(self, kept: Array) -> _Pieces:
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        return _Pieces(self.segments, numbers[self.of_segment], self.sums[kept])

    def joined(self, classes: Classes, contacts: tuple[Array, Array], rule: tuple[float, float]) -> _Pieces:
        temperature, least_affinity = rule
        logits = self.logits(classes, whole=False) / temperature
        clusters = agglomerate(
            self.segments, self.of_segment, logits, contacts, classes.sizes, least_affinity
        )
        sums = group_means(clusters, self.sums, self.sizes)
        return _Pieces(self.segments, np.append(clusters, -1)[self.of_segment], sums)


def find_objects(surveyed: Survey, encoder: Encoder, progress: Progress | None = None) -> Inventory:
    """Segments join into parts on the survey's word. Each part gets a close look before parts join, so that
    a small thing is not lost in the table under it, and each object gets another."""
    segments, classes = surveyed.segments, Classes(encoder)
    is_structure, is_wall = find_structure(segments, surveyed.embeddings, classes)
    candidates = ~is_structure & surveyed.embeddings.any(axis=1)
    contacts = find_contacts(segments, candidates)

    pieces = _Pieces(segments, np.arange(len(segments)), surveyed.embeddings).where(candidates)
    parts = pieces.joined(classes, contacts, _SAME_PART)
    parts = parts.where(_is_substantial(parts, surveyed) & _is_a_thing(parts, classes, 0.0))
    crops = best_crops(surveyed, parts.of_node)
    parts = parts.plus(embed_crops(crops, surveyed, parts.of_node, encoder, "looking at parts", progress))

    found = parts.joined(classes, contacts, _SAME_OBJECT)
    found = found.where(_is_a_thing(found, classes, _LEAST_LEAD))
    crops = best_crops(surveyed, found.of_node, unlike=[crops[k] for k in _main_parts(parts, found)])
    found = found.plus(embed_crops(crops, surveyed, found.of_node, encoder, "naming objects", progress))
    found = found.where(_is_a_thing(found, classes, _LEAST_LEAD))
    return Inventory(
        _describe(found, surveyed, classes), _trusted(found, surveyed), found.of_segment, is_wall
    )


def _is_substantial(pieces: _Pieces, surveyed: Survey) -> Array:
    on_floor = np.bincount(pieces.of_segment + 1, pieces.segments.is_floor)[1:] > 0
    large = pieces.sizes >= np.where(on_floor, _FEWEST_RUG_NODES, _FEWEST_NODES)
    return large & (largest_views_px(surveyed, pieces.of_node) >= _FEWEST_PX)


def _is_a_thing(pieces: _Pieces, classes: Classes, least_lead: float) -> Array:
    return classes.lead_over_structure(pieces.logits(classes, whole=True)) > least_lead


def _main_parts(parts: _Pieces, wholes: _Pieces) -> list[int]:
    """The largest part of each whole."""
    whole_of_part = np.full(len(parts.sums) + 1, -1)
    whole_of_part[parts.of_segment] = wholes.of_segment
    sizes = parts.sizes
    return [own[sizes[own].argmax()] for own in group_members(whole_of_part[:-1], len(wholes.sums))]


def _trusted(found: _Pieces, surveyed: Survey) -> Array:
    """Embeddings, shortened for things seen only from afar, which so match any words a little less."""
    doubt = np.log(np.maximum(_WELL_SEEN_PX / largest_views_px(surveyed, found.of_node), 1))
    return (unit(found.sums) * (1 - 0.06 * doubt[:, None])).astype(np.float32)


def _describe(found: _Pieces, surveyed: Survey, classes: Classes) -> list[SceneObject]:
    named = [classes.best_thing(row) for row in found.logits(classes, whole=True)]
    members = group_members(found.of_segment[surveyed.segments.of_surfel], len(named))
    return [
        SceneObject(
            id=id_,
            label=label,
            confidence=round(confidence, 3),
            **shape_fields(surveyed.surfels.points[own].astype(np.float64)),
            **color_fields(surveyed.surfels.colors[own]),
        )
        for id_, (label, confidence), own in zip(new_ids(n for n, _ in named), named, members, strict=True)
    ]
