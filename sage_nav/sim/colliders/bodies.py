"""The convex bodies of a map or of a mesh world."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import process
from scipy.spatial import ConvexHull

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, invert, transform_points
from sage_nav.geometry.groups import group_members
from sage_nav.geometry.hulls import solid_moments
from sage_nav.scene import Asset, SceneMap, SceneObject
from sage_nav.scene.assets import DENSITY_KGPM3, map_from_object
from sage_nav.scene.notes import same_name
from sage_nav.sim.colliders.grids import floor_slabs, grid_walls, is_floor, object_box
from sage_nav.sim.colliders.hinges import Hinge, find_hinges
from sage_nav.sim.colliders.meshes import decompose_all
from sage_nav.sim.colliders.seating import Hulls, seat_all
from sage_nav.sim.colliders.splats import building_hulls, surface_points, thing_hulls
from sage_nav.worlds import World

_FLOOR, _STRUCTURE = "\0floor", "\0structure"  # as keys, apart from any object's id
_LEAF_KG = 15.0
_LEAST_FILL = 0.2  # of the space that a thing takes up


@dataclass(frozen=True, eq=False)
class Body:
    """Fixed, unless it has an asset: then it turns on its hinge, or with none is free."""

    name: str  # "floor", "structure" or its object's id
    hulls: tuple[Array, ...]  # each [K, 3] corners in the map frame
    item: SceneObject | None = None
    asset: Asset | None = None  # for the mass; the hulls above are the ones that fit its surroundings
    hinge: Hinge | None = None


def map_bodies(scene: SceneMap) -> tuple[Body, ...]:
    """From the map's meshes, else from its Gaussians, else from its grid and its objects' boxes."""
    doors, objects = door_bodies(scene), {item.id: item for item in scene.objects}
    assets = {asset.object_id: asset for asset in scene.assets if asset.object_id in objects}
    fixed = objects.keys() - assets.keys() - {door.name for door in doors}
    hulls = _hulls_of(scene, {_FLOOR, _STRUCTURE, *fixed})
    centers = {}
    for id_, asset in assets.items():
        frame = map_from_object(objects[id_])
        hulls[id_] = [transform_points(frame, corners) for corners in asset.hulls]
        centers[id_] = transform_points(frame, asset.center_of_mass)
    seat_all(hulls, centers, _STRUCTURE)
    bodies = (
        Body(key if key in objects else key[1:], tuple(pieces), objects.get(key), assets.get(key))
        for key, pieces in hulls.items()
        if pieces
    )
    return (*bodies, *doors)


def door_bodies(scene: SceneMap) -> tuple[Body, ...]:
    """A leaf is its box."""
    hinges, doors = find_hinges(scene), []
    for item in (item for item in scene.objects if item.id in hinges):
        hulls = object_box(item)
        doors.append(Body(item.id, hulls, item, _asset(item, hulls, _LEAF_KG), hinges[item.id]))
    return tuple(doors)


def world_bodies(world: World) -> tuple[Body, ...]:
    meshes = ((np.array(part.mesh.vertices), np.array(part.mesh.faces)) for part in world.instances)
    return tuple(map(Body, (part.name for part in world.instances), decompose_all(meshes)))


def with_movable(scene: SceneMap, names: Iterable[str]) -> SceneMap:
    """The map with assets for more of its objects. A name is an id, or a label for all that have it."""
    chosen = {item.id for name in names for item in _named(scene, name)}
    chosen -= {asset.object_id for asset in scene.assets} | find_hinges(scene).keys()
    if not chosen:
        return scene
    hulls = _hulls_of(scene, chosen)
    if shapeless := sorted(id_ for id_ in chosen if not hulls[id_]):
        raise BadInput(f"{shapeless[0]} cannot be moved: the map gives it a place, but no size")
    assets = (
        _asset(item, hulls[item.id], _mass_kg(hulls[item.id])) for item in scene.objects if item.id in chosen
    )
    return replace(scene, assets=(*scene.assets, *assets))


def _named(scene: SceneMap, name: str) -> list[SceneObject]:
    found = [item for item in scene.objects if same_name(item.id, name) or same_name(item.label, name)]
    if not found:
        like = process.extractOne(name, [item.id for item in scene.objects], score_cutoff=75)
        hint = f"did you mean {like[0]}?" if like else "info --json lists the ids"
        raise BadInput(f"the map has no object with the id or label {name!r}; {hint}")
    return found


def _mass_kg(hulls: list[Array]) -> float:
    """Hulls of Gaussians may be only a shell."""
    return DENSITY_KGPM3 * max(solid_moments(hulls)[0], _LEAST_FILL * ConvexHull(np.vstack(hulls)).volume)


def _asset(item: SceneObject, hulls: Iterable[Array], mass_kg: float) -> Asset:
    object_from_map = invert(map_from_object(item))
    return Asset.from_hulls(item.id, [transform_points(object_from_map, hull) for hull in hulls], mass_kg)


def _hulls_of(scene: SceneMap, keys: Collection[str]) -> Hulls:
    """An object that no mesh or Gaussian belongs to is its box, unless they show it as structure."""
    hulls: Hulls = {key: [] for key in (_FLOOR, _STRUCTURE, *(o.id for o in scene.objects)) if key in keys}
    if scene.meshes:
        _add_meshes(hulls, scene)
    elif scene.gaussians:
        _add_gaussians(hulls, scene)
    elif _STRUCTURE in hulls:
        hulls[_STRUCTURE] += grid_walls(scene)
    if _FLOOR in hulls:
        # Meshes have their own upper floors, with true stairwells.
        hulls[_FLOOR] += floor_slabs(replace(scene, floors=scene.floors[:1]) if scene.meshes else scene)
    if _STRUCTURE not in hulls or not (scene.meshes or scene.gaussians):
        for item in (item for item in scene.objects if item.id in hulls and not hulls[item.id]):
            hulls[item.id] += object_box(item)
    return hulls


def _add_meshes(hulls: Hulls, scene: SceneMap) -> None:
    ids = {item.id for item in scene.objects}
    keyed = [(mesh.object_id if mesh.object_id in ids else _STRUCTURE, mesh) for mesh in scene.meshes]
    keyed = [(key, mesh) for key, mesh in keyed if key in hulls and len(mesh.faces)]
    meshes = ((transform_points(scene.map_from_source, mesh.vertices), mesh.faces) for _, mesh in keyed)
    for (key, _), pieces in zip(keyed, decompose_all(meshes), strict=True):
        hulls[key] += pieces


def _add_gaussians(hulls: Hulls, scene: SceneMap) -> None:
    assert scene.gaussians
    gaussians = replace(scene.gaussians, features=None)
    rows = np.full(len(gaussians), -1) if gaussians.object_ids is None else gaussians.object_ids
    for item, own in zip(scene.objects, group_members(rows, len(scene.objects)), strict=True):
        if item.id in hulls:
            grid = scene.floors[item.floor] if item.floor < len(scene.floors) else None
            hulls[item.id] += thing_hulls(surface_points(gaussians.take(own)), grid)
    if _STRUCTURE in hulls:
        points = surface_points(gaussians.take(rows < 0))
        hulls[_STRUCTURE] += building_hulls(points[~is_floor(points, scene.floors)])
