"""Finds and labels objects from pixels alone."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_members
from sage_nav.grounding.classes import Classes
from sage_nav.language import vocabulary
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.boxes import color_fields, shape_fields
from sage_nav.mapping.things.closeups import Closeups
from sage_nav.mapping.things.clustering import Contacts, Rule, agglomerate, find_contacts
from sage_nav.mapping.things.fragments import absorb_fragments
from sage_nav.mapping.things.glimpsing import glimpses_of
from sage_nav.mapping.things.lifting import Retake
from sage_nav.mapping.things.pieces import Pieces
from sage_nav.mapping.things.sheets import blends_in
from sage_nav.mapping.things.sightings import Window
from sage_nav.mapping.things.structure import find_structure, in_wall_plane
from sage_nav.mapping.things.survey import Survey
from sage_nav.scene import SceneObject, new_ids
from sage_nav.scene.glimpses import Glimpses
from sage_nav.semantics import Encoder

# Segments must agree broadly; parts, on their best label.
_SAME_PART, _SAME_OBJECT = Rule(1.5, 0.84, 0.15), Rule(0.4, 0.5, 0.0)
# Logits by which each must look more like a thing than like structure. Noise makes a wall shed flakes.
_PART_LEAD, _FLAKE_LEAD, _OBJECT_LEAD = -1.0, 3.5, 1.0
_FLAKE_SHARE = 0.7
_FEWEST_NODES, _FEWEST_RUG_NODES = 5, 150
_LOOKS, _CERTAIN = 3, 0.9


@dataclass(frozen=True)
class Inventory:
    objects: list[SceneObject]
    embeddings: Array  # [K, D]
    object_of_segment: Array  # [S] index into `objects`, or -1
    is_wall: Array  # [S] bool
    glimpses: Glimpses | None = None


def find_objects(
    surveyed: Survey, encoder: Encoder, progress: Progress | None = None, retake: Retake | None = None
) -> Inventory:
    """Segments join into parts on the survey's word. Each part gets a close look before parts join, so that
    a small thing is not lost in the table under it, and each object gets more."""
    segments, classes = surveyed.segments, Classes(vocabulary().objects, encoder.embed_texts)
    closeups = Closeups(surveyed, encoder, retake, progress)
    is_structure, is_wall = find_structure(segments, surveyed.embeddings, classes, surveyed.frames)
    is_seen = np.count_nonzero(surveyed.embeddings, axis=1) > 0
    candidates = ~is_structure & is_seen
    contacts = find_contacts(segments, candidates)
    in_wall = in_wall_plane(segments, is_wall)
    pieces = Pieces(segments, classes, in_wall, np.arange(len(segments)), surveyed.embeddings)

    parts = pieces.where(candidates)
    parts = parts.joined(agglomerate(parts, contacts, _SAME_PART))
    parts = parts.where(_is_worth_a_look(parts, closeups, is_wall))
    first_looks = _where_in_doubt(parts, closeups.choose(parts.of_node, 1))
    parts = parts.plus(closeups.embed(first_looks, parts.of_node, "looking at parts"))

    found = _things_of(parts, contacts)
    found = _things_of(_looked_at_again(found, closeups, set(chain(*first_looks))), contacts)
    return Inventory(
        _describe(found, surveyed.surfels),
        closeups.trusted(found.sums, found.of_node),
        found.of_segment,
        is_wall,
        glimpses_of(parts, found, closeups).joined(glimpses_of(pieces.where(is_seen), found, closeups)),
    )


def _is_worth_a_look(parts: Pieces, closeups: Closeups, is_wall: Array) -> Array:
    segments = parts.segments
    on_floor = parts.total(segments.is_floor) > 0
    is_large = parts.sizes >= np.where(on_floor, _FEWEST_RUG_NODES, _FEWEST_NODES)
    is_flake = parts.total(blends_in(segments, is_wall) * segments.sizes) > _FLAKE_SHARE * parts.sizes
    stands_out = parts.lead_over_structure() > np.where(is_flake, _FLAKE_LEAD, _PART_LEAD)
    return is_large & stands_out & closeups.can_make_out(parts.of_node)


def _where_in_doubt(parts: Pieces, windows: list[list[Window]]) -> list[list[Window]]:
    is_certain = parts.classes.best_things(parts.logits(whole=False))[1] > _CERTAIN
    return [[] if certain else own for own, certain in zip(windows, is_certain, strict=True)]


def _things_of(parts: Pieces, contacts: Contacts) -> Pieces:
    found = parts.joined(agglomerate(parts, contacts, _SAME_OBJECT))
    found = found.joined(absorb_fragments(found, contacts))
    return found.where(found.lead_over_structure() > _OBJECT_LEAD)


def _looked_at_again(found: Pieces, closeups: Closeups, taken: set[Window]) -> Pieces:
    """From the best side, unless that was seen as it is already, and from others while there is doubt."""
    windows = closeups.choose(found.of_node, _LOOKS)
    is_certain = found.classes.best_things(found.logits(whole=True))[1] > _CERTAIN
    wanted = [
        [window for window in (own[:1] if certain else own) if window not in taken]
        for own, certain in zip(windows, is_certain, strict=True)
    ]
    return found.plus(closeups.embed(wanted, found.of_node, "naming objects"))


def _describe(found: Pieces, surfels: Surfels) -> list[SceneObject]:
    best, confidences = found.classes.best_things(found.logits(whole=True))
    labels = [found.classes.labels[number] for number in best]
    members = group_members(found.of_segment[found.segments.of_surfel], len(found))
    return [
        SceneObject(
            id=id_,
            label=label,
            confidence=round(float(confidence), 3),
            **shape_fields(surfels.points[own].astype(np.float64)),
            **color_fields(surfels.colors[own]),
        )
        for id_, label, confidence, own in zip(new_ids(labels), labels, confidences, members, strict=True)
    ]
