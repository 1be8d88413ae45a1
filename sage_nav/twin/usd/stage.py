"""The hybrid stage: Gaussians to be seen, convex hulls to be touched, and a labelled prim for each thing."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from pxr import Kind, Sdf, Tf, Usd, UsdGeom, UsdLux, UsdUtils

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, invert, transform_points
from sage_nav.scene import Region, SceneMap, SceneObject, with_zones
from sage_nav.scene.assets import map_from_object
from sage_nav.sim.colliders import Body, map_bodies, with_movable
from sage_nav.twin.usd import physics
from sage_nav.twin.usd.particle_field import add_particle_field
from sage_nav.twin.usd.prims import extent, label, new_child, place, vector, vectors

_DAYLIGHT = 1000.0  # for meshes: Gaussians bring their own light


def write_stage(scene: SceneMap, path: Path, movable: Sequence[str] = ()) -> None:
    """One file that refers to no other, encoded as its suffix says. `movable` adds to the map's assets."""
    stage = build_stage(with_movable(scene, movable))
    save = _save_package if path.suffix.lower() == ".usdz" else _save_layer
    if not save(stage, path):
        raise BadInput(f"cannot write {path.name}; is the disk full?")


def build_stage(scene: SceneMap) -> Usd.Stage:
    """In the map's frame."""
    bodies = map_bodies(scene)
    stage = _empty_stage(scene.map_id)
    world = stage.GetDefaultPrim()
    physics.add_gravity(world)
    objects = _add_objects(_group(world, "Objects"), scene.objects)
    _add_regions(_group(world, "Regions"), scene)
    _add_bodies(world, bodies, objects, visible=not scene.gaussian_count)
    _add_gaussians(world, scene, {body.name: objects[body.name] for body in bodies if body.asset})
    return stage


def _save_layer(stage: Usd.Stage, path: Path) -> bool:
    try:
        return bool(stage.GetRootLayer().Export(str(path)))
    except Tf.ErrorException:
        return False


def _save_package(stage: Usd.Stage, path: Path) -> bool:
    """USD reports success even for a package that a full disk has cut short."""
    with tempfile.TemporaryDirectory() as folder:
        layer = Path(folder, "scene.usdc")
        is_packed = _save_layer(stage, layer) and UsdUtils.CreateNewUsdzPackage(str(layer), str(path))
    return bool(is_packed) and zipfile.is_zipfile(path)


def _empty_stage(map_id: str) -> Usd.Stage:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, UsdGeom.LinearUnits.meters)
    stage.SetDefaultPrim(world := UsdGeom.Xform.Define(stage, "/World").GetPrim())
    Usd.ModelAPI(world).SetKind(Kind.Tokens.component)
    _note(world, "mapId", Sdf.ValueTypeNames.String, map_id)
    UsdLux.DomeLight.Define(stage, new_child(world, "Light")).CreateIntensityAttr(_DAYLIGHT)
    return stage


def _group(parent: Usd.Prim, name: str) -> Usd.Prim:
    return UsdGeom.Xform.Define(parent.GetStage(), new_child(parent, name)).GetPrim()


def _add_objects(parent: Usd.Prim, items: Sequence[SceneObject]) -> dict[str, Usd.Prim]:
    """By the objects' ids."""
    prims = {item.id: _group(parent, item.id) for item in items}
    for item in items:
        place(prim := prims[item.id], map_from_object(item))
        _describe(prim, item)
        _note(prim, "size", Sdf.ValueTypeNames.Float3, vector(np.array(item.size)))
        _note(prim, "attributes", Sdf.ValueTypeNames.StringArray, list(item.attributes))
        _note(prim, "region", Sdf.ValueTypeNames.String, item.region or "")
    return prims


def _add_regions(parent: Usd.Prim, scene: SceneMap) -> None:
    """Outlines on the floor, which no camera sees."""
    levels_z = dict(enumerate(grid.level_z for grid in scene.floors))
    for region in with_zones(scene.regions):
        corners = np.insert(np.array(region.polygon), 2, levels_z.get(region.floor, 0.0), axis=1)
        outline = UsdGeom.BasisCurves.Define(parent.GetStage(), new_child(parent, region.id))
        outline.CreateTypeAttr(UsdGeom.Tokens.linear)
        outline.CreateWrapAttr(UsdGeom.Tokens.periodic)
        outline.CreateCurveVertexCountsAttr([len(corners)])
        outline.CreatePointsAttr(vectors(corners))
        outline.CreateExtentAttr(extent(corners))
        outline.CreatePurposeAttr(UsdGeom.Tokens.guide)
        _describe(outline.GetPrim(), region)


def _add_bodies(
    world: Usd.Prim, bodies: Sequence[Body], objects: Mapping[str, Usd.Prim], visible: bool
) -> None:
    building, leaves, fixed = _group(world, "Building"), [], []
    for body in bodies:
        prim = objects[body.item.id] if body.item else _group(building, body.name)
        map_from_prim = _map_from(prim)
        hulls = [transform_points(invert(map_from_prim), corners) for corners in body.hulls]
        hulls = physics.off_the_ground(hulls) if body.asset else hulls
        colliders = physics.add_colliders(prim, hulls, is_fixed=body.asset is None)
        if not visible:
            colliders.CreateVisibilityAttr(UsdGeom.Tokens.invisible)
        if body.asset:
            physics.make_rigid(prim, body.asset)
        else:
            fixed.append(prim)
        if body.hinge:
            physics.add_hinge(prim, body.hinge, map_from_prim)
            leaves.append(prim)
    if leaves:
        physics.let_pass(_group(world, "CollisionGroups"), leaves, fixed)


def _add_gaussians(world: Usd.Prim, scene: SceneMap, moving: Mapping[str, Usd.Prim]) -> None:
    """One field for all that stands fast, and one under each prim that can move, by its object's id."""
    if not (gaussians := scene.gaussians):
        return
    owners = np.full(len(gaussians), -1) if gaussians.object_ids is None else gaussians.object_ids
    carriers = {index: moving[item.id] for index, item in enumerate(scene.objects) if item.id in moving}
    owners = np.where(np.isin(owners, list(carriers)), owners, -1)
    for owner in np.unique(owners).tolist():
        parent = carriers.get(owner, world)
        field = add_particle_field(parent, gaussians.take(owners == owner))
        place(field, invert(_map_from(parent)))  # so that neither positions nor harmonics need turning


def _map_from(prim: Usd.Prim) -> Array:
    return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(Usd.TimeCode.Default())).T


def _describe(prim: Usd.Prim, thing: SceneObject | Region) -> None:
    label(prim, thing.label)
    _note(prim, "id", Sdf.ValueTypeNames.String, thing.id)  # a prim's name cannot hold every id
    _note(prim, "floor", Sdf.ValueTypeNames.Int, thing.floor)


def _note(prim: Usd.Prim, name: str, kind: Sdf.ValueTypeName, value: object) -> None:
    prim.CreateAttribute(f"sage:{name}", kind).Set(value)
