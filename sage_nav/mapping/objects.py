"""Finds and labels objects from pixels alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array
from sage_nav.mapping.boxes import color_fields, shape_fields
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.closeups import embed_closeups
from sage_nav.mapping.clustering import cluster, keep_numbers
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.spans import extents_m, join_spans
from sage_nav.mapping.structure import find_structure
from sage_nav.mapping.surfels import group_means, group_members, unit
from sage_nav.mapping.survey import Survey
from sage_nav.scene import SceneObject, new_ids
from sage_nav.semantics import Encoder

_LEAST_LEAD = 2.0  # logits by which an object must look more like a thing than like structure


@dataclass(frozen=True)
class Inventory:
    objects: list[SceneObject]
    embeddings: Array  # [K, D]
    object_of_segment: Array  # [S] index into `objects`, or -1
    is_wall: Array  # [S] bool


def find_objects(surveyed: Survey, encoder: Encoder, progress: Progress | None = None) -> Inventory:
    segments, classes = surveyed.segments, Classes(encoder)
    is_structure, is_wall = find_structure(segments, surveyed.embeddings, classes)
    groups = cluster(segments, surveyed.embeddings, ~is_structure & surveyed.embeddings.any(axis=1), classes)
    spans = join_spans(groups, segments.spans)
    embeddings = unit(group_means(groups + 1, surveyed.embeddings, segments.sizes)[1:])
    groups, embeddings, spans = _drop_nondescript(groups, embeddings, spans, classes, 0.0)
    embeddings = unit(embeddings + embed_closeups(surveyed, groups[segments.of_node], encoder, progress))
    groups, embeddings, spans = _drop_nondescript(groups, embeddings, spans, classes, _LEAST_LEAD)
    named = [classes.best_thing(row) for row in classes.logits_of_wholes(embeddings, extents_m(spans))]
    return Inventory(_describe(surveyed, groups, named), embeddings, groups, is_wall)


def _drop_nondescript(
    groups: Array, embeddings: Array, spans: Array, classes: Classes, least_lead: float
) -> tuple[Array, Array, Array]:
    kept = classes.lead_over_structure(classes.logits_of_wholes(embeddings, extents_m(spans))) > least_lead
    return keep_numbers(np.where(np.append(kept, False)[groups], groups, -1)), embeddings[kept], spans[kept]


def _describe(surveyed: Survey, groups: Array, named: list[tuple[str, float]]) -> list[SceneObject]:
    members = group_members(groups[surveyed.segments.of_surfel], len(named))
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
