"""Finds and labels objects from pixels alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array
from sage_nav.mapping.boxes import color_fields, shape_fields
from sage_nav.mapping.classes import Classes
from sage_nav.mapping.closeups import embed_closeups
from sage_nav.mapping.clustering import cluster, keep_numbers
from sage_nav.mapping.lifting import pool_groups
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.structure import find_structure
from sage_nav.mapping.surfels import group_members, unit
from sage_nav.mapping.survey import Survey
from sage_nav.scene import SceneObject, new_ids
from sage_nav.semantics import Encoder

_LEAST_LEAD = 0.03  # cosine by which an object must look more like a thing than like structure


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
    in_context = pool_groups(surveyed.views, surveyed.sightings, groups[segments.of_node], encoder)
    groups, in_context = _drop_nondescript(groups, in_context, classes)
    close = embed_closeups(surveyed, groups[segments.of_node], encoder, progress)
    groups, embeddings = _drop_nondescript(groups, unit(in_context + close), classes)
    return Inventory(_describe(surveyed, groups, embeddings, classes), embeddings, groups, is_wall)


def _drop_nondescript(groups: Array, embeddings: Array, classes: Classes) -> tuple[Array, Array]:
    kept = classes.lead_over_structure(embeddings) > _LEAST_LEAD
    return keep_numbers(np.where(np.append(kept, False)[groups], groups, -1)), embeddings[kept]


def _describe(surveyed: Survey, groups: Array, embeddings: Array, classes: Classes) -> list[SceneObject]:
    named = [classes.best_thing(embedding) for embedding in embeddings]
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
