"""Applies what a person has labelled to a map that was made without it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.regions import on_their_floors
from sage_nav.scene import Labels, Region, SceneMap, SceneObject, new_ids, shape_of

_SAME_PLACE_M = 0.3


def add_labels(scene: SceneMap, labels: Labels, *, replacing: bool = True) -> SceneMap:
    """The map with these things too. Its own objects keep their rows, which embeddings and Gaussians name.

    With `replacing`, an object takes the place of one at the same spot with its id or its label. A region
    takes the place of those that it mostly covers. Where other ids clash, the given thing keeps its own.
    """
    objects, regions = on_their_floors(labels.objects, scene.floors), labels.regions
    kept_regions = list(_not_covered(scene.regions, regions))
    replaced = _same_objects(scene.objects, objects) if replacing else {}
    kept_objects = [item for row, item in enumerate(scene.objects) if row not in replaced]
    ids = _unclashed_ids([*kept_objects, *kept_regions], [*objects, *regions])
    own_objects = [
        replaced.get(row)
        or item.model_copy(
            update={"id": ids[item.id], "region": None if regions else ids.get(item.region or "")}
        )
        for row, item in enumerate(scene.objects)
    ]
    used = {item.id for item in replaced.values()}
    added = [item for item in objects if item.id not in used]
    embeddings = scene.embeddings and dataclasses.replace(
        scene.embeddings, objects=np.pad(scene.embeddings.objects, ((0, len(added)), (0, 0)))
    )
    return assemble_map(
        [*own_objects, *added],
        scene.floors,
        regions=[*(region.model_copy(update={"id": ids[region.id]}) for region in kept_regions), *regions],
        doors=[*labels.doors, *scene.doors],
        stairways=[*labels.stairways, *scene.stairways],
        edits=scene.edits,
        gaussians=scene.gaussians,
        embeddings=embeddings,
        map_from_source=scene.map_from_source,
    )


def _not_covered(own: Sequence[Region], given: Sequence[Region]) -> Iterator[Region]:
    tree = shapely.STRtree([shape_of(region) for region in given])
    for region in own:
        shape = shape_of(region)
        cover = [tree.geometries[row] for row in tree.query(shape) if given[row].floor == region.floor]
        if shape.intersection(shapely.union_all(cover)).area <= shape.area / 2:
            yield region


def _same_objects(own: Sequence[SceneObject], given: Sequence[SceneObject]) -> dict[int, SceneObject]:
    """By row of `own`, the given object that stands for the same thing."""
    tree = KDTree(np.reshape([item.center for item in own], (-1, 3)))
    same: dict[int, SceneObject] = {}
    for item in given:
        rows = [
            row
            for row in tree.query_ball_point(item.center, _SAME_PLACE_M)
            if row not in same and own[row].floor == item.floor
            if own[row].id == item.id or own[row].label.casefold() == item.label.casefold()
        ]
        if rows:
            row = min(rows, key=lambda row: math.dist(own[row].center, item.center))
            unstated = {name: value for name, value in own[row] if name in ("size", "yaw", "footprint")}
            same[row] = item if any(item.size) or item.footprint else item.model_copy(update=unstated)
    return same


def _unclashed_ids(
    own: Sequence[SceneObject | Region], given: Sequence[SceneObject | Region]
) -> dict[str, str]:
    """For each own id, itself or its replacement."""
    given_ids = {thing.id for thing in given}
    clashing = [thing for thing in own if thing.id in given_ids]
    fresh = new_ids((thing.label for thing in clashing), taken=given_ids | {thing.id for thing in own})
    replacements = {thing.id: id_ for thing, id_ in zip(clashing, fresh, strict=True)}
    return {thing.id: replacements.get(thing.id, thing.id) for thing in own}
