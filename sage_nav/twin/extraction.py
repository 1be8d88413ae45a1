"""Makes one object of a finished map a movable asset, and completes the map behind it."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sage_nav.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.geometry import Frame, invert
from sage_nav.mapping.changes.aligning import labels_of
from sage_nav.mapping.changes.editing import Editor
from sage_nav.mapping.changes.heirs import Heirs, heir_rows, renumbered
from sage_nav.mapping.layout.graph import build_graph
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.things.boxes import shape_fields
from sage_nav.scene import SceneMap, SceneObject
from sage_nav.scene.assets import DENSITY_KGPM3, Asset, map_from_object
from sage_nav.semantics.masks import Segmenter
from sage_nav.settings import Device, Settings
from sage_nav.sim.colliders import door_bodies
from sage_nav.sim.colliders.skins import Skin
from sage_nav.splats import Gaussians
from sage_nav.splats.moving import joined_gaussians
from sage_nav.twin.backings import Backing, find_backings
from sage_nav.twin.border import with_settled_border
from sage_nav.twin.generated import fitted
from sage_nav.twin.inpainting import make_inpainter
from sage_nav.twin.outlining import Outline, Outliner
from sage_nav.twin.patches import mended
from sage_nav.twin.recovering import recovered
from sage_nav.twin.solid import closed_mesh, unseen_sides
from sage_nav.twin.spot import Spot, gaussians_of, in_box, look_at, object_rows
from sage_nav.twin.texturing import textured
from sage_nav.worlds.glb import glb_bytes
from sage_nav.worlds.world import Instance, Surface, World

# Household things are shells, so their mass follows their area: a chair has 6 kg, a wardrobe 50.
_KG_PER_M2 = 5.0
_SHEET_KG_PER_M2 = 1.0  # of each face of what is too thin to measure, such as a rug
_BOX_SLACK_M = 0.05


class Footage(NamedTuple):
    frames: Capture  # posed in the map frame
    segmenter: Segmenter


@dataclass(frozen=True)
class Extraction:
    scene: SceneMap
    item: SceneObject
    asset: Asset
    outlines: list[Outline]  # none without footage
    heirs: Heirs  # the objects of the map that proved to be parts of this one


def extract_object(
    scene: SceneMap,
    item: SceneObject,
    settings: Settings,
    *,
    footage: Footage | None = None,
    generated: Sequence[Surface] = (),
    mass_kg: float | None = None,
    progress: Progress | None = None,
) -> Extraction:
    """`generated` is a generator's model, which then takes the place of the object's own mesh."""
    if any(door.name == item.id for door in door_bodies(scene)):
        raise BadInput(f"{item.id} needs no extracting: it swings on its hinge in the simulator already")
    inpaint, spot = make_inpainter(settings.inpainter), Spot.around(gaussians_of(scene), scene, item)
    spot, views, backings = _surveyed(spot, settings.device)
    outlines: list[Outline] = []
    if footage:
        outliner = Outliner(gaussians_of(scene), *footage, settings.device)
        spot, views, backings = _surveyed(outliner.corrected(spot, progress), settings.device)
        outlines = outliner.find(spot, progress)
    scene, whole, spot, heirs = _with_its_parts(scene, item, spot)
    row = scene.objects.index(whole)
    # A merge counts as a person's word for the label, and this one is not.
    item = _grown(whole, spot).model_copy(update={"confidence": item.confidence})
    gaussians = _handed_over(gaussians_of(scene), spot, row)
    spot = replace(spot, discs=replace(spot.discs, object_ids=object_rows(gaussians)[spot.rows]))

    mesh = closed_mesh(spot, views, backings, map_from_object(item))
    surfaces = fitted(generated, mesh, spot.colors_at) if generated else [textured(mesh, spot.colors_at)]
    asset = _asset(item, surfaces, mass_kg or _kg_per_m2(spot) * mesh.area)

    recover = (
        partial(recovered, others=spot.discs, outlines=outlines, frames=footage.frames) if footage else None
    )
    gaussians = mended(gaussians, spot, mesh.vertices, backings, recover, inpaint)
    gaussians = joined_gaussians(gaussians, unseen_sides(mesh, spot, views, row))
    return Extraction(_revised(scene, row, item, asset, gaussians), item, asset, outlines, heirs)


def _surveyed(spot: Spot, device: Device) -> tuple[Spot, list[Frame], list[Backing]]:
    views = look_at(spot, device)
    backings = find_backings(spot, views)
    return with_settled_border(spot, backings), views, backings


def _with_its_parts(
    scene: SceneMap, item: SceneObject, spot: Spot
) -> tuple[SceneMap, SceneObject, Spot, Heirs]:
    """Objects whose Gaussians have all gone to this one are merged into it."""
    rows = np.setdiff1d(object_rows(spot.discs), [-1, *np.unique(object_rows(spot.discs)[~spot.own])])
    parts = [scene.objects[row].id for row in rows if scene.objects[row] != item]
    if not parts:
        return scene, item, spot, {}
    editor = Editor(scene)
    editor.merge([item.id, *parts])
    merged = editor.finish()
    rows = heir_rows(scene.objects, merged.objects, editor.heirs)
    spot = replace(spot, discs=renumbered(spot.discs, rows))
    return merged, merged.objects[rows[scene.objects.index(item)]], spot, dict.fromkeys(parts, item.id)


def _grown(item: SceneObject, spot: Spot) -> SceneObject:
    """Its box grows with what it has gained."""
    if in_box(spot.discs.means[spot.own], item, _BOX_SLACK_M).all():
        return item
    return SceneObject(**dict(item) | shape_fields(spot.discs.means[spot.own].astype(float)))


def _kg_per_m2(spot: Spot) -> float:
    """A thin thing has no room for two shells. Its Gaussians tell how thin: its mesh is a voxel thick."""
    means = spot.discs.means[spot.own]
    across = np.linalg.eigh(np.cov(means.T))[1][:, 0]
    thickness_m = np.ptp(np.percentile(means @ across, (2, 98)))
    return float(np.clip(DENSITY_KGPM3 * thickness_m / 2, _SHEET_KG_PER_M2, _KG_PER_M2))


def _asset(item: SceneObject, surfaces: Sequence[Surface], mass_kg: float) -> Asset:
    model = World((Instance(item.id, tuple(surfaces)).transformed(invert(map_from_object(item))),))
    hulls = Skin.of_triangles(model.triangles, building=False).hulls()
    return Asset.from_hulls(item.id, hulls, mass_kg, glb_bytes(model))


def _handed_over(gaussians: Gaussians, spot: Spot, row: int) -> Gaussians:
    object_ids = np.where(object_rows(gaussians) == row, np.int32(-1), object_rows(gaussians))
    object_ids[spot.rows[spot.own]] = row
    return replace(gaussians, object_ids=object_ids)


def _revised(scene: SceneMap, row: int, item: SceneObject, asset: Asset, gaussians: Gaussians) -> SceneMap:
    """The grids stay: the object still stands there, and inpainted floor was never seen to be free."""
    new = replace(
        scene,
        objects=(*scene.objects[:row], item, *scene.objects[row + 1 :]),
        assets=tuple({each.object_id: each for each in (*scene.assets, asset)}.values()),
        map_id=uuid.uuid4().hex,
        gaussian_count=len(gaussians),
        read_gaussians=lambda: gaussians,
    )
    return new if item == scene.objects[row] else replace(new, graph=build_graph(labels_of(new), new.floors))
