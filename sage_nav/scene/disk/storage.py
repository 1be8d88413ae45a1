"""Saves and loads maps. docs/files.md describes the format."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from sage_nav.geometry import Array, GridFrame
from sage_nav.robots import load_robot
from sage_nav.scene.assets import Asset, SourceMesh, asset_arrays, assets_of, glb_name, mesh_arrays, meshes_of
from sage_nav.scene.disk.appearance_files import (
    read_bare_gaussians,
    read_embeddings,
    read_gaussians,
    write_embeddings,
    write_gaussians,
)
from sage_nav.scene.disk.arrays import MAX_UNPACKED_BYTES, Layout, read_arrays, reading, write_arrays
from sage_nav.scene.disk.folder import MapFolder, describe_file, replacing_map
from sage_nav.scene.disk.graph_file import read_graph, write_graph
from sage_nav.scene.disk.manifest import MANIFEST, FloorEntry, Manifest, floor_file
from sage_nav.scene.floor_grid import FloorGrid
from sage_nav.scene.formats.nav2 import write_nav2_map
from sage_nav.scene.pictures.picture import draw_map
from sage_nav.scene.scene_map import SceneMap
from sage_nav.userfiles import read_bytes

MAX_GRID_BYTES = 2**30  # of all floors
_OPTIONAL_LAYERS = ("drop", "shut")
_GRID_LAYERS: dict[str, type] = {
    **dict.fromkeys(("floor_z", "clear_m", "obstacle_m"), np.float32),
    **dict.fromkeys(("wall", *_OPTIONAL_LAYERS), np.bool_),
}
_ASSETS: Layout = {
    "object_ids": ("U", "assets"),
    "corners": ("f", "corners", 3),
    "corner_counts": ("i", "hulls"),
    "hull_counts": ("i", "assets"),
    "masses_kg": ("f", "assets"),
    "centers_of_mass": ("f", "assets", 3),
    "inertias_kgm2": ("f", "assets", 3, 3),
}
_MESHES: Layout = {
    "object_ids": ("U", "meshes"),
    "vertices": ("f", "vertices", 3),
    "vertex_counts": ("i", "meshes"),
    "faces": ("i", "faces", 3),
    "face_counts": ("i", "meshes"),
}
_PACKAGE = Path(__file__).parents[2]


def save_map(scene: SceneMap, path: str | Path, *, compressed: bool = False) -> None:
    """Write a map, all or nothing. `compressed` reorders the Gaussians and rounds them to 16 bytes."""
    with replacing_map(Path(path)) as folder:
        write_map(scene, folder, compressed)


def write_map(scene: SceneMap, folder: Path, compressed: bool) -> None:
    """Into an empty folder."""
    write_graph(folder / "graph.json", scene)
    for floor, grid in enumerate(scene.floors):
        _write_grid(folder / floor_file("grid.npz", floor), grid)
        write_nav2_map(folder / floor_file("map.yaml", floor), grid, load_robot())
    for floor in range(max(len(scene.floors), 1)):
        draw_map(scene, floor=floor).save(folder / floor_file("map.png", floor))
    if scene.embeddings:
        write_embeddings(folder, scene.embeddings)
    if scene.gaussians:
        write_gaussians(folder, scene.gaussians, compressed)
    if scene.assets:
        _write_assets(folder, scene.assets)
    if scene.meshes:
        write_arrays(folder / "meshes.npz", mesh_arrays(scene.meshes))
    _write_manifest(folder, scene)


def load_map(path: str | Path) -> SceneMap:
    """The map in a folder, or for the string "demo" the demo home. Its Gaussians are read on first use."""
    with reading(path):
        folder = _open(path)
        manifest = folder.manifest
        scene = read_graph(folder.file("graph.json"))
        floors = tuple(_read_grids(folder))
        encoder = manifest.encoder
        embeddings = read_embeddings(folder, encoder, len(scene.objects)) if encoder else None
        if manifest.gaussians:
            folder.file("gaussians.ply", check_content=False)
            folder.file("features.npz", check_content=False)
        assets = _read_assets(folder, scene) if "assets.npz" in manifest.files else ()
        folder.check_unchanged()
    return dataclasses.replace(
        scene,
        floors=floors,
        format_version=manifest.format_version,
        embeddings=embeddings,
        map_from_source=np.array(manifest.map_from_source),
        scale_source=manifest.scale_source,
        map_id=manifest.map_id,
        gaussian_count=manifest.gaussians,
        read_gaussians=partial(read_gaussians, folder, len(scene.objects)) if manifest.gaussians else None,
        assets=assets,
        read_meshes=partial(_read_meshes, folder) if "meshes.npz" in manifest.files else None,
    )


def load_geometry(path: str | Path) -> SceneMap:
    """As `load_map`, with only what finding a pose needs: the grids, and Gaussians that name nothing."""
    with reading(path):
        folder = _open(path)
        floors = tuple(_read_grids(folder))
        folder.check_unchanged()
    count = folder.manifest.gaussians
    read = partial(read_bare_gaussians, folder) if count else None
    return SceneMap(floors=floors, gaussian_count=count, read_gaussians=read)


def _open(path: str | Path) -> MapFolder:
    if path != "demo":
        return MapFolder.open(Path(path))
    installed = _PACKAGE / "maps" / "demo"
    return MapFolder.open(installed if installed.is_dir() else _PACKAGE.parent / "maps" / "demo")


def _write_manifest(folder: Path, scene: SceneMap) -> None:
    frames = [grid.frame for grid in scene.floors]
    manifest = Manifest(
        map_id=scene.map_id,
        encoder=scene.embeddings.encoder if scene.embeddings else None,
        map_from_source=scene.map_from_source.tolist(),
        scale_source=scene.scale_source,
        gaussians=len(scene.gaussians or ()),
        floors=tuple(
            FloorEntry(origin=(f.origin_x, f.origin_y), resolution_m=f.resolution_m) for f in frames
        ),
        files={path.name: describe_file(path) for path in sorted(folder.iterdir())},
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def _write_grid(path: Path, grid: FloorGrid) -> None:
    held = {name: layer for name in _GRID_LAYERS if (layer := getattr(grid, name)) is not None}
    write_arrays(path, {name: layer.astype(_GRID_LAYERS[name]) for name, layer in held.items()})


def _read_grids(folder: MapFolder) -> Iterator[FloorGrid]:
    layout = {layer: (np.dtype(dtype).kind, "rows", "cols") for layer, dtype in _GRID_LAYERS.items()}
    bytes_left = MAX_GRID_BYTES
    for floor, entry in enumerate(folder.manifest.floors):
        name = floor_file("grid.npz", floor)
        arrays = read_arrays(folder, name, layout, bytes_left)
        layers: dict[str, Array] = {
            layer: arrays[layer].astype(dtype, copy=False)
            for layer, dtype in _GRID_LAYERS.items()
            if layer in arrays or layer not in _OPTIONAL_LAYERS
        }
        if not layers["wall"].size or np.isinf(layers["floor_z"]).any():
            raise folder.broken(f"{name} has no cells, or a floor at infinity")
        rows, cols = layers["wall"].shape
        bytes_left -= sum(layer.nbytes for layer in layers.values())
        yield FloorGrid(GridFrame(*entry.origin, entry.resolution_m, rows, cols), **layers)


def _write_assets(folder: Path, assets: tuple[Asset, ...]) -> None:
    write_arrays(folder / "assets.npz", asset_arrays(assets))
    for index, asset in enumerate(assets):
        if asset.glb:
            (folder / glb_name(index)).write_bytes(asset.glb)


def _read_assets(folder: MapFolder, scene: SceneMap) -> tuple[Asset, ...]:
    names = [name for name in folder.manifest.files if name.endswith(".glb")]
    glbs = {name: read_bytes(folder.file(name), MAX_UNPACKED_BYTES) for name in names}
    assets = assets_of(read_arrays(folder, "assets.npz", _ASSETS), glbs)
    if not {asset.object_id for asset in assets} <= {item.id for item in scene.objects}:
        raise folder.broken("assets.npz names an object that is not there")
    return assets


def _read_meshes(folder: MapFolder) -> tuple[SourceMesh, ...]:
    with reading(folder.path):
        meshes = meshes_of(read_arrays(folder, "meshes.npz", _MESHES))
    if any(((faces < 0) | (faces >= len(vertices))).any() for _, vertices, faces in meshes):
        raise folder.broken("a face in meshes.npz names a vertex that is not there")
    return meshes
