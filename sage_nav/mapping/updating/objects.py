"""Which new objects are old ones, where they were or elsewhere; which have appeared, and which vanished."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial import cKDTree

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_members
from sage_nav.mapping.updating.grids import in_empty_air
from sage_nav.scene import Edit, SceneMap, SceneObject, new_ids, shape_of

_PAD_M = 0.08  # round a box, for the error of two maps
_NEAR_M = 0.04
_MOVED_M = 0.25
_WHOLE = 0.7  # of the old size: less is a partial view
_HIGHEST_FOOT_M = 0.25


class Matching(NamedTuple):
    objects: list[SceneObject]  # of the updated map
    heirs_of_new: dict[str, str | None]  # by id in the new map; None for what a person has deleted
    renewed: set[str]  # old ids whose box and looks are now the new map's
    moved: list[tuple[SceneObject, SceneObject]]  # as it was, and as it is
    appeared: list[SceneObject]
    vanished: list[SceneObject]


def match_objects(old: SceneMap, new: SceneMap, taken_ids: set[str]) -> Matching:
    """Both are in one frame, with the same floor numbers."""
    labels = _labels_ever(old.objects, old.edits)
    vacated, shifted = _disturbed(old, new)
    staying = [item for item in old.objects if item.id not in vacated]
    deleted = [t for e in old.edits if not e.after for t in e.before if isinstance(t, SceneObject)]
    twins = _in_place(new.objects, staying, labels)
    unwanted = _in_place([item for item in new.objects if item.id not in twins], deleted, labels)
    loose = [item for item in new.objects if item.id not in twins and item.id not in unwanted]
    twins |= _elsewhere(loose, [item for item in old.objects if item.id in vacated], labels)

    seen_as: dict[str, SceneObject] = {}
    for item in sorted((item for item in new.objects if item.id in twins), key=_bulk):
        was = twins[item.id]
        growth = _bulk(item) / _bulk(was)
        is_fuller = growth > 1 / _WHOLE and was.confidence is not None
        if was.id in vacated or is_fuller or (was.id in shifted and growth >= _WHOLE):
            seen_as[was.id] = item
    vanished = vacated - seen_as.keys()
    pairs = [(was, _renewed(was, seen_as.get(was.id))) for was in old.objects if was.id not in vanished]
    strangers = [item for item in loose if item.id not in twins]
    ids = dict(zip((s.id for s in strangers), new_ids((s.label for s in strangers), taken_ids), strict=True))
    appeared = [item.model_copy(update={"id": ids[item.id], "region": None}) for item in strangers]
    return Matching(
        [*(now for _, now in pairs), *appeared],
        {**dict.fromkeys(unwanted), **{id_: twin.id for id_, twin in twins.items()}, **ids},
        set(seen_as),
        [
            (was, now)
            for was, now in pairs
            if was.id in shifted and math.dist(was.center, now.center) > _MOVED_M
        ],
        appeared,
        [item for item in old.objects if item.id in vanished],
    )


def _labels_ever(objects: Sequence[SceneObject], edits: Sequence[Edit]) -> dict[str, set[str]]:
    """By id. The encoder will call a thing what it did before a person renamed or merged it."""
    labels = defaultdict[str, set[str]](set)
    for edit in edits:
        before = [thing for thing in edit.before if isinstance(thing, SceneObject)]
        for heir in edit.after or before:
            labels[heir.id] = labels[heir.id].union(*({part.label, *labels[part.id]} for part in before))
    for item in objects:
        labels[item.id].add(item.label)
    return labels


def _disturbed(old: SceneMap, new: SceneMap) -> tuple[set[str], set[str]]:
    """Ids of those whose place was seen without them, and of those with any part of it seen so.

    One that was merely not recognised is in neither.
    """
    vacated, shifted = set[str](), set[str]()
    if not (old.gaussians and old.gaussians.object_ids is not None and new.gaussians):
        return vacated, shifted
    points, surfaces = old.gaussians.means, cKDTree(new.gaussians.means, balanced_tree=False)
    in_air = in_empty_air(points, new.floors)
    for item, own in zip(old.objects, group_members(old.gaussians.object_ids, len(old.objects)), strict=True):
        own = own[points[own, 2] > points[own, 2].min(initial=math.inf) + 1.5 * _NEAR_M]
        if len(own):
            own = own[:: len(own) // 500 + 1]
            there = np.isfinite(surfaces.query(points[own], distance_upper_bound=_NEAR_M)[0]).mean()
            is_raised = item.center[2] - item.size[2] / 2 > _ground_z(old, item) + _HIGHEST_FOOT_M
            is_taken_off = is_raised and there < 0.1 and _is_bare(item, surfaces)
            if is_taken_off or in_air[own].mean() > max(0.3, there):
                vacated.add(item.id)
            elif in_air[own].mean() > 0.05:
                shifted.add(item.id)
    return vacated, vacated | shifted


def _ground_z(scene: SceneMap, item: SceneObject) -> float:
    return scene.floors[item.floor].level_z if item.floor < len(scene.floors) else 0.0


def _is_bare(item: SceneObject, surfaces: cKDTree) -> bool:
    """Whether the table or shelf that it stood on shows, all over where it stood."""
    spots = (item.outline() + item.center[:2]) / 2
    under = np.column_stack([spots, np.full(len(spots), item.center[2] - item.size[2] / 2)])
    return bool((surfaces.query(under)[0] < 1.6 * _NEAR_M).all())


def _in_place(
    new: Sequence[SceneObject], old: Sequence[SceneObject], labels: dict[str, set[str]]
) -> dict[str, SceneObject]:
    """By new id, the old one that it is, or is a part of. With another label it must fill the same box."""
    shapes = [shape_of(item).buffer(_PAD_M) for item in old]
    tree, twins = shapely.STRtree(shapes), {}
    for item in new:
        shape, best = shape_of(item).buffer(_PAD_M), 0.0
        for row in tree.query(shape):
            other = old[row]
            own_m, other_m = item.size[2] + 2 * _PAD_M, other.size[2] + 2 * _PAD_M
            shared_m = min((own_m + other_m) / 2 - abs(item.center[2] - other.center[2]), own_m, other_m)
            shared = shape.intersection(shapes[row]).area * shared_m
            smaller, larger = sorted((shape.area * own_m, shapes[row].area * other_m))
            same_label = item.label in labels[other.id]
            score = shared / larger + same_label
            if score > best and shared > (0.3 * smaller if same_label else 0.55 * larger):
                twins[item.id], best = other, score
    return twins


def _elsewhere(
    new: Sequence[SceneObject], old: Sequence[SceneObject], labels: dict[str, set[str]]
) -> dict[str, SceneObject]:
    """By new id, an old one of its label and about its size. Colour decides before distance."""

    def cost(item: SceneObject, other: SceneObject) -> float:
        if item.label not in labels[other.id] or not 0.4 < _bulk(item) / _bulk(other) < 2.5:
            return 1e9
        unlike = math.dist(item.color, other.color) if item.color and other.color else 0.0
        return math.dist(item.center, other.center) + unlike / 10

    costs: Array = np.reshape([cost(item, other) for item in new for other in old], (len(new), len(old)))
    return {
        new[i].id: old[j] for i, j in zip(*linear_sum_assignment(costs), strict=True) if costs[i, j] < 1e9
    }


def _renewed(was: SceneObject, seen: SceneObject | None) -> SceneObject:
    """A label that a person gave stays. Of two from pixels, the surer one does."""
    if seen is None:
        return was
    kept = {"id", "names", *(("attributes",) if was.confidence is None else ())}
    if was.confidence is None or was.confidence >= (seen.confidence or 0):
        kept |= {"label", "confidence"}
    return seen.model_copy(update={name: getattr(was, name) for name in kept} | {"region": None})


def _bulk(item: SceneObject) -> float:
    return math.prod(side + 2 * _PAD_M for side in item.size)
