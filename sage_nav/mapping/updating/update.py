"""What was seen anew replaces the old, and the rest stays."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.changes.aligning import labels_of
from sage_nav.mapping.changes.carrying import carried_over
from sage_nav.mapping.changes.heirs import heir_rows, pooled, renumbered
from sage_nav.mapping.updating.grids import in_empty_air, merged_grid
from sage_nav.mapping.updating.objects import Matching, match_objects
from sage_nav.mapping.updating.placing import place
from sage_nav.mapping.updating.rooms import doors_as_seen, merged_rooms
from sage_nav.scene import Embeddings, SceneMap, SceneObject
from sage_nav.scene.glimpses import Glimpses
from sage_nav.splats import Gaussians
from sage_nav.splats.moving import joined_gaussians

_SAME_SURFACE_M, _SAME_GLIMPSE_M = 0.06, 0.2


class Update(NamedTuple):
    scene: SceneMap
    moved: list[tuple[SceneObject, SceneObject]]  # as it was, and as it is
    appeared: list[SceneObject]
    vanished: list[SceneObject]

    def report(self) -> dict[str, Any]:
        def entry(item: SceneObject) -> dict[str, Any]:
            return item.model_dump(mode="json", include={"id", "label", "center"})

        return {
            "moved": [entry(now) | {"from": list(was.center)} for was, now in self.moved],
            "appeared": [entry(item) for item in self.appeared],
            "vanished": [entry(item) for item in self.vanished],
        }


def check_updatable(old: SceneMap, encoder: str | None) -> None:
    if not old.floors:
        raise BadInput("this map has no floor grid, so there is nothing to place a capture on")
    if old.embeddings and encoder and old.embeddings.encoder != encoder:
        raise BadInput(f"the map was made with the encoder {old.embeddings.encoder}; set that, not {encoder}")


def update_map(old: SceneMap, new: SceneMap) -> Update:
    """`new` may be in any frame; the result is in that of `old`. Raises NoFit if it cannot be placed."""
    check_updatable(old, new.embeddings.encoder if new.embeddings else None)
    new, lowest = place(new, old)
    new = _raised(new, lowest)
    taken_ids = labels_of(old).ids() | {thing.id for edit in old.edits for thing in edit.before}
    matching = match_objects(old, new, taken_ids)
    floors = list(old.floors)
    for floor, grid in enumerate(new.floors, lowest):
        floors[floor : floor + 1] = [merged_grid(floors[floor], grid) if floor < len(floors) else grid]
    scene = assemble_map(
        matching.objects,
        floors,
        regions=merged_rooms(old, new, taken_ids | {item.id for item in matching.objects}),
        doors=doors_as_seen(old, new),
        stairways=[*old.stairways, *new.stairways],
        edits=old.edits,
        gaussians=_merged_gaussians(old, new, matching),
        embeddings=_merged_embeddings(old, new, matching),
        map_from_source=old.map_from_source,
    )
    scene = replace(carried_over(old, scene, {}), read_meshes=None)  # they show the building as it was
    return Update(scene, matching.moved, matching.appeared, matching.vanished)


def _raised(scene: SceneMap, floors: int) -> SceneMap:
    """Its things count their floors as the old map does. Its grids stay a plain list."""

    def raised(thing: Any) -> Any:
        changes = {name: number + floors for name, number in thing if name.endswith("floor")}
        zones = {"zones": tuple(map(raised, thing.zones))} if hasattr(thing, "zones") else {}
        return thing.model_copy(update=changes | zones)

    kinds = labels_of(scene)._asdict()
    changes: dict[str, Any] = {kind: tuple(map(raised, things)) for kind, things in kinds.items()}
    return replace(scene, **changes)


def _merged_gaussians(old: SceneMap, new: SceneMap, matching: Matching) -> Gaussians | None:
    kept, fresh = _still_there(old, new, matching), _fresh(old, new, matching)
    if not (kept and fresh):
        return kept or fresh
    seen_anew = _nearest(kept, fresh) < len(fresh)
    if kept.object_ids is not None and fresh.object_ids is not None:
        # An object that was not recognised this time keeps the surface that it had.
        were = np.append(kept.object_ids, -1)[_nearest(fresh, kept)]
        fresh = replace(fresh, object_ids=np.where(fresh.object_ids < 0, were, fresh.object_ids))
    return joined_gaussians(kept.take(~seen_anew), fresh)


def _still_there(old: SceneMap, new: SceneMap, matching: Matching) -> Gaussians | None:
    if not old.gaussians:
        return None
    gone = in_empty_air(old.gaussians.means, new.floors)
    if old.gaussians.object_ids is not None:
        left = {item.id for item in matching.vanished} | {was.id for was, _ in matching.moved}
        gone |= np.array([*(item.id in left for item in old.objects), False])[old.gaussians.object_ids]
    return renumbered(old.gaussians.take(~gone), heir_rows(old.objects, matching.objects, {}))


def _fresh(old: SceneMap, new: SceneMap, matching: Matching) -> Gaussians | None:
    """With the updated map's objects, and features in the old map's basis."""
    if not new.gaussians:
        return None
    fresh = renumbered(new.gaussians, heir_rows(new.objects, matching.objects, matching.heirs_of_new))
    if old.embeddings and new.embeddings and fresh.features is not None:
        old_from_new = new.embeddings.feature_basis.T @ old.embeddings.feature_basis
        return replace(fresh, features=(fresh.features @ old_from_new).astype(np.float16))
    return fresh


def _nearest(these: Gaussians, those: Gaussians) -> Array:
    """For each of these, the row of one of those on the same surface, or else their number."""
    tree = cKDTree(those.means, balanced_tree=False)
    return tree.query(these.means, distance_upper_bound=_SAME_SURFACE_M, workers=-1)[1]


def _merged_embeddings(old: SceneMap, new: SceneMap, matching: Matching) -> Embeddings | None:
    """A partial view does not replace a whole one."""
    vectors, rows = [], []
    if old.embeddings:
        vectors.append(old.embeddings.objects)
        rows.append(heir_rows(old.objects, matching.objects, {}))
    if new.embeddings:
        wholes = matching.renewed | {item.id for item in matching.appeared}
        heirs = {id_: heir if heir in wholes else None for id_, heir in matching.heirs_of_new.items()}
        vectors.append(new.embeddings.objects)
        rows.append(heir_rows(new.objects, matching.objects, heirs))
    if not (base := old.embeddings or new.embeddings):
        return None
    objects = pooled(np.concatenate(vectors), np.concatenate(rows), len(matching.objects))
    glimpses = _merged_glimpses(old, new, matching)
    return replace(
        new.embeddings or base, objects=objects, feature_basis=base.feature_basis, glimpses=glimpses
    )


def _merged_glimpses(old: SceneMap, new: SceneMap, matching: Matching) -> Glimpses | None:
    """The old ones stay only where the new capture shows neither a surface nor empty air."""
    kept, fresh = (scene.embeddings.glimpses if scene.embeddings else None for scene in (old, new))
    if not (kept and new.gaussians):
        return kept or fresh
    kept = kept.away_from([*matching.vanished, *(was for was, _ in matching.moved)])
    surface = cKDTree(new.gaussians.means, balanced_tree=False)
    unseen = np.isinf(surface.query(kept.centers, distance_upper_bound=_SAME_GLIMPSE_M)[0])
    kept = kept.where(unseen & ~in_empty_air(kept.centers, new.floors))
    return kept.joined(fresh) if fresh else kept
