"""Writes a map in the formats of other tools, and replaces nothing unasked."""

from __future__ import annotations

import filecmp
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from sage_nav.errors import BadInput
from sage_nav.robots import RobotProfile
from sage_nav.scene.disk.folder import NOTES, flush
from sage_nav.scene.disk.manifest import MANIFEST, MAP_FILE_NAME
from sage_nav.scene.floor_grid import FloorGrid
from sage_nav.scene.formats.nav2 import write_nav2_map
from sage_nav.scene.notes import Notes
from sage_nav.scene.pictures.top_down import draw_semantic_map, semantic_map
from sage_nav.scene.scene_map import SceneMap
from sage_nav.splats import Gaussians, write_splats
from sage_nav.splats.files import write_spz

_TELLING_SUFFIXES = (".ply", ".spz", ".splat", ".sog", ".usd", ".usda", ".usdc", ".usdz")


class Export(NamedTuple):
    scene: SceneMap
    notes: Notes
    robot: RobotProfile  # whose free cells a Nav2 map shows


class Format(NamedTuple):
    write: Callable[[Export, Path], None]
    default_name: str  # in a folder
    suffixes: tuple[str, ...]
    is_one_file: bool = True


def export_map(
    export: Export, format_name: str, path: Path, *, force: bool = False, **more_formats: Format
) -> list[Path]:
    """The files written. `path` is the main one, or a folder for them."""
    if format_name not in (formats := _FORMATS | more_formats):
        raise BadInput(f"the format {format_name!r} is not supported; give one of {', '.join(formats)}")
    write, default_name, suffixes, is_one_file = formats[format_name]
    suffix = path.suffix.lower()
    if suffix in _TELLING_SUFFIXES and suffix not in suffixes and not path.is_dir():
        raise BadInput(f"{path} is named as another format: for {format_name}, end it in {suffixes[0]}")
    if path.is_dir() or not (suffix in suffixes or is_one_file):
        path /= default_name
    try:
        nearest = next(folder for folder in path.absolute().parents if folder.is_dir())
        with tempfile.TemporaryDirectory(prefix=".export", dir=nearest) as staging:
            write(export, Path(staging, path.name))
            drafts = {path.with_name(draft.name): draft for draft in sorted(Path(staging).iterdir())}
            for target, draft in drafts.items():
                _check_replaceable(target, draft, force)
            flush(*drafts.values())
            path.parent.mkdir(parents=True, exist_ok=True)
            return [draft.replace(target) for target, draft in drafts.items()]
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _check_replaceable(target: Path, draft: Path, force: bool) -> None:
    is_of_a_map = target.name in (MANIFEST, NOTES) or MAP_FILE_NAME.match(target.name)
    if is_of_a_map and target.with_name(MANIFEST).exists():
        raise BadInput(f"will not write {target}: that name belongs to the map in its folder")
    if os.path.lexists(target) and not target.is_file():
        raise BadInput(f"will not replace {target}: it is not a plain file")
    if target.exists() and target.stat().st_size and not (force or filecmp.cmp(target, draft, shallow=False)):
        raise BadInput(f"{target} exists; choose another path, or give --force to replace it")


def _gaussians(scene: SceneMap) -> Gaussians:
    if not scene.gaussians:
        raise BadInput("this map has no Gaussians to export")
    return scene.gaussians


def _write_labels(export: Export, path: Path) -> None:
    scene = export.scene
    content: dict[str, Any] = {
        kind: [thing.model_dump(mode="json") for thing in getattr(scene, kind)]
        for kind in ("objects", "regions", "doors", "stairways")
    }
    _write_json(path, content | {"map_from_source": scene.map_from_source.tolist()}, indent=1)


def _write_nav2(export: Export, path: Path) -> None:
    """Keep-outs get a mask for Nav2's filter. In the map itself they would mislead a localiser."""
    export.scene.ground_floor()
    for floor, grid in enumerate(export.scene.floors):
        own = _for_floor(path, floor)
        write_nav2_map(own, grid, export.robot)
        if areas := [note.area(export.scene) for note in export.notes.keep_outs if note.floor == floor]:
            reach = shapely.union_all(areas).buffer(export.robot.radius_m + grid.frame.resolution_m / 2)
            centers = grid.frame.center_of(np.moveaxis(np.indices(grid.frame.shape), 0, -1))
            barred = shapely.contains_xy(reach, centers[..., 0], centers[..., 1])
            level, unbounded = np.zeros(barred.shape, np.float32), np.full(barred.shape, np.inf, np.float32)
            mask = FloorGrid(grid.frame, level, unbounded, unbounded, barred)
            write_nav2_map(own.with_stem(f"{own.stem}_keep_out"), mask, export.robot)


def _write_top_down(export: Export, path: Path) -> None:
    scene = export.scene
    for floor in scene.floor_numbers():
        _write_json(_for_floor(path, floor).with_suffix(".json"), semantic_map(scene, floor))
        draw_semantic_map(scene, floor).save(_for_floor(path, floor).with_suffix(".png"))


def _for_floor(path: Path, floor: int) -> Path:
    return path.with_stem(f"{path.stem}_{floor}") if floor else path


def _write_json(path: Path, content: dict[str, Any], indent: int | None = None) -> None:
    path.write_text(json.dumps(content, indent=indent, ensure_ascii=False) + "\n", encoding="utf-8")


_FORMATS = {
    "ply": Format(lambda export, path: write_splats(path, _gaussians(export.scene)), "scene.ply", (".ply",)),
    "spz": Format(lambda export, path: write_spz(path, _gaussians(export.scene)), "scene.spz", (".spz",)),
    "labels": Format(_write_labels, "labels.json", (".json",)),
    "nav2": Format(_write_nav2, "map.yaml", (".yaml", ".yml"), is_one_file=False),
    "topdown": Format(_write_top_down, "top_down.json", (".json", ".png"), is_one_file=False),
}
