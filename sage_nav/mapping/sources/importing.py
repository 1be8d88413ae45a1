"""Makes a map from a splat, an InteriorGS scene, a mesh world, a Nav2 map, a labels file or another map."""

from __future__ import annotations

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.language import use_vocabulary
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.changes.carrying import carried_over
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sources.from_interior_gs import map_from_interior_gs
from sage_nav.mapping.sources.furniture import with_furniture
from sage_nav.mapping.sources.labelling import add_labels
from sage_nav.scene import FloorGrid, Labels, SceneMap, load_map, read_labels, read_nav2_map
from sage_nav.scene.disk.manifest import MANIFEST
from sage_nav.scene.formats import interior_gs
from sage_nav.settings import Settings
from sage_nav.splats.files import import_splats
from sage_nav.splats.moving import moved_gaussians
from sage_nav.splats.readers import SOG_META, SPLAT_SUFFIXES
from sage_nav.userfiles import read_document, validating
from sage_nav.worlds import WORLD_SUFFIXES, read_world
from sage_nav.worlds.reading import check_up_and_scale, nearest_axis, world_from_up

_Kind = Literal["splat", "interior", "world", "nav2", "labels", "map"]
_IMPORTABLE = (
    f"a splat ({', '.join(SPLAT_SUFFIXES)}), an InteriorGS folder, "
    f"a mesh world ({', '.join(WORLD_SUFFIXES)}), a Nav2 map.yaml, a labels file or a map"
)
_log = logging.getLogger(__name__)


@validating("the map that this makes is out of bounds")
def import_map(
    source: Path,
    settings: Settings,
    *,
    labels: Path | None = None,
    ignore_names: bool = False,
    up: str | None = None,
    scale: float | None = None,
    progress: Progress | None = None,
    dropped: Counter[str] | None = None,
) -> SceneMap:
    """`dropped` is given the numbers of "unsound" Gaussians and of "floaters" that were left out."""
    kind, dropped = _kind_of(source), Counter() if dropped is None else dropped
    _check_options(source, kind, ignore_names, up, scale)
    use_vocabulary(settings.vocabulary)
    given = read_labels(labels) if labels else Labels()  # now, so that a mistake costs no wait
    match kind:
        case "nav2":  # its labels come first, since they tell furniture from the walls that part rooms
            return _map_of(given, [with_furniture(read_nav2_map(source), given.objects)])
        case "splat":
            scene = _map_of_splat(source, settings, up, scale, dropped, progress)
        case "interior":
            scene = map_from_interior_gs(source, settings, ignore_names, dropped, progress)
        case "world":
            from sage_nav.mapping.sources.from_world import map_from_world

            world = read_world(source, up=up, scale=scale)
            scene = map_from_world(world, settings, ignore_names=ignore_names, progress=progress)
        case "map":
            scene = load_map(source if source.exists() else "demo")
        case "labels":
            scene = _map_of(read_labels(source), [])
    if labels and kind in ("splat", "world"):
        given = read_labels(labels, _map_from_upright(scene.map_from_source))
    return _with_labels(scene, given) if labels else scene


def _check_options(
    source: Path, kind: _Kind, ignore_names: bool, up: str | None, scale: float | None
) -> None:
    check_up_and_scale(up, scale)
    if kind not in ("splat", "world") and (up not in (None, "z") or scale not in (None, 1.0)):
        raise BadInput(f"--up and --scale apply to mesh worlds and splat files, and {source} is neither")
    if ignore_names and kind not in ("splat", "interior", "world"):
        raise BadInput(f"--ignore-names finds objects from pixels, and {source} has nothing to look at")


def _with_labels(scene: SceneMap, labels: Labels) -> SceneMap:
    if scene.floors and not scene.floors[0].has_heights:
        scene = replace(scene, floors=(with_furniture(scene.floors[0], labels.objects), *scene.floors[1:]))
    new = add_labels(scene, labels)
    return carried_over(scene, new, {a.id: b.id for a, b in zip(scene.objects, new.objects, strict=False)})


def _map_of(labels: Labels, floors: list[FloorGrid]) -> SceneMap:
    objects, regions, doors, stairways = labels
    return assemble_map(objects, floors, regions=regions, doors=doors, stairways=stairways)


def _map_of_splat(
    source: Path,
    settings: Settings,
    up: str | None,
    scale: float | None,
    dropped: Counter[str],
    progress: Progress | None,
) -> SceneMap:
    from sage_nav.mapping.sources.bare.splat import FEWEST_GAUSSIANS, map_from_splat, stand_up

    gaussians, dropped["unsound"] = import_splats(source)
    if len(gaussians) >= FEWEST_GAUSSIANS:
        return map_from_splat(stand_up(gaussians, up, scale, dropped), settings, progress)
    too_few = f"{source} has {len(gaussians):,} Gaussians, too few to show a building or its scale"
    if scale is None:
        raise BadInput(f"{too_few}; with --scale they are kept as they are, in a map with no floor")
    _log.warning("%s: this map has no floor, so a robot cannot drive on it", too_few)
    map_from_source = world_from_up(up or "z") @ np.diag([scale, scale, scale, 1.0])
    return assemble_map(
        [], [], gaussians=moved_gaussians(gaussians, map_from_source), map_from_source=map_from_source
    )


def _map_from_upright(map_from_source: Array) -> Array:
    """Outlines and yaw have a meaning only with z up, so labels belong to the source stood upright."""
    return map_from_source @ world_from_up(nearest_axis(map_from_source[2, :3])).T


def _kind_of(source: Path) -> _Kind:
    suffix = source.suffix.lower()
    if str(source) == "demo" and not source.exists():
        return "map"
    if not source.exists():
        raise BadInput(f"{source} does not exist")
    if source.is_dir():
        return _kind_of_folder(source)
    if suffix in SPLAT_SUFFIXES:
        return "splat"
    if suffix in WORLD_SUFFIXES:
        return "world"
    if suffix in (".yaml", ".yml", ".json"):
        content = read_document(source)
        keys = content.keys() if isinstance(content, dict) else set()
        if source.name == SOG_META and "means" in keys:
            return "splat"
        if "lodLevels" in keys:
            raise BadInput(f"{source} lists levels of detail; give the {SOG_META} of one of them")
        return "nav2" if keys & {"image", "resolution"} else "labels"
    if suffix == ".ksplat":
        raise BadInput(
            f"{source} is a .ksplat, which is not read; convert it to .ply, as splat-transform does"
        )
    raise BadInput(f"cannot import {source}: give {_IMPORTABLE}")


def _kind_of_folder(folder: Path) -> _Kind:
    if (folder / MANIFEST).exists():
        return "map"
    # A labels.json alone may be ours, beside a mesh world.
    if any((folder / name).exists() for name in interior_gs.FILES if name != "labels.json"):
        return "interior"
    if (folder / SOG_META).exists() and any(folder.glob("*.webp")):
        return "splat"
    if (folder / "lod-meta.json").exists():
        raise BadInput(f"{folder} holds levels of detail; give the folder of one of them")
    if (folder / "map.yaml").exists():
        raise BadInput(f"for the Nav2 map in {folder}, give the file {folder / 'map.yaml'}")
    if (folder / "labels.json").exists() and isinstance(read_document(folder / "labels.json"), list):
        return "interior"
    return "world"
