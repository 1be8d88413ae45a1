"""Variations of a map, from a seed: its movable objects moved, removed or duplicated."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.mapping.changes.aligning import labels_of
from sage_nav.mapping.changes.heirs import heir_rows, renumbered
from sage_nav.mapping.layout.graph import build_graph
from sage_nav.scene import Embeddings, SceneMap, SceneObject, new_ids
from sage_nav.sim.rearranging import lifted, moved_objects
from sage_nav.splats.moving import joined_gaussians
from sage_nav.twin.placing import draw_move, riders_of
from sage_nav.twin.spot import gaussians_of, object_rows

_CHANCES = {"moved": 0.5, "removed": 0.25, "duplicated": 0.25}


class Change(NamedTuple):
    id: str
    change: str  # one of _CHANCES, or "kept" where there was no room


def vary(scene: SceneMap, seed: int) -> tuple[SceneMap, list[Change]]:
    """What stands on an object shares its fate."""
    if not scene.assets:
        raise BadInput("this map has no movable objects to vary: make some with sage-nav extract")
    rng, changes, original = np.random.default_rng(seed), [], scene
    for asset in original.assets:
        item = next((item for item in scene.objects if item.id == asset.object_id), None)
        if item is None:
            continue
        kind, load = (
            str(rng.choice(list(_CHANCES), p=list(_CHANCES.values()))),
            [item, *riders_of(item, scene.objects)],
        )
        if kind == "removed":
            scene = without_objects(scene, load)
        elif (move := draw_move(scene, item, rng)) is None:
            kind = "kept"
        else:
            scene, load = _with_copies(scene, load, original) if kind == "duplicated" else (scene, load)
            scene = moved_objects(scene, {each.id: move for each in load})
        changes.append(Change(item.id, kind))
    return replace(scene, embeddings=_without_old_glimpses(scene, original), map_id=uuid.uuid4().hex), changes


def without_objects(scene: SceneMap, gone: Sequence[SceneObject]) -> SceneMap:
    """Out of the Gaussians, the grids, the graph and the physics."""
    ids, old = {item.id for item in gone}, gaussians_of(scene)
    objects = tuple(item for item in scene.objects if item.id not in ids)
    rows = heir_rows(scene.objects, objects, {})
    gaussians = renumbered(old.take(~np.isin(object_rows(old), np.flatnonzero(rows < 0))), rows)
    floors = tuple(
        lifted(grid, *([item for item in items if item.floor == floor] for items in (gone, objects)))
        for floor, grid in enumerate(scene.floors)
    )
    meshes = tuple(mesh for mesh in scene.meshes if mesh.object_id not in ids)
    return replace(
        scene,
        objects=objects,
        floors=floors,
        graph=build_graph(labels_of(scene)._replace(objects=objects), floors),
        embeddings=scene.embeddings
        and replace(scene.embeddings, objects=scene.embeddings.objects[rows >= 0]),
        gaussian_count=len(gaussians),
        read_gaussians=lambda: gaussians,
        assets=tuple(asset for asset in scene.assets if asset.object_id not in ids),
        read_meshes=(lambda: meshes) if meshes else None,
    )


def _with_copies(
    scene: SceneMap, items: Sequence[SceneObject], original: SceneMap
) -> tuple[SceneMap, list[SceneObject]]:
    """Each in the place of its model, under an id that the original map never had."""
    taken = labels_of(scene).ids() | labels_of(original).ids()
    ids = dict(zip((item.id for item in items), new_ids((item.label for item in items), taken), strict=True))
    copies = [item.model_copy(update={"id": ids[item.id], "names": ()}) for item in items]
    objects, old = (*scene.objects, *copies), gaussians_of(scene)
    models = [scene.objects.index(item) for item in items]
    twins = renumbered(old.take(np.isin(object_rows(old), models)), heir_rows(scene.objects, objects, ids))
    gaussians, looks = joined_gaussians(old, twins), scene.embeddings
    meshes = (
        *scene.meshes,
        *(m._replace(object_id=ids[m.object_id]) for m in scene.meshes if m.object_id in ids),
    )
    assets = [
        replace(asset, object_id=ids[asset.object_id]) for asset in scene.assets if asset.object_id in ids
    ]
    return replace(
        scene,
        objects=objects,
        embeddings=looks and replace(looks, objects=np.vstack([looks.objects, looks.objects[models]])),
        gaussian_count=len(gaussians),
        read_gaussians=lambda: gaussians,
        assets=(*scene.assets, *assets),
        read_meshes=(lambda: meshes) if meshes else None,
    ), copies


def _without_old_glimpses(scene: SceneMap, original: SceneMap) -> Embeddings | None:
    """Or a search would still find an object where it stood."""
    looks, left = scene.embeddings, [item for item in original.objects if item not in scene.objects]
    return looks and replace(looks, glimpses=looks.glimpses and looks.glimpses.away_from(left))
