"""The public-domain models of Sweet Home 3D, read from their archive."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np

from sage_nav.errors import BadInput, MissingDependency
from sage_nav.geometry import Array
from sage_nav.worlds.mesh_files import read_obj
from sage_nav.worlds.raycast import RayCaster
from sage_nav.worlds.reading import world_from_up
from sage_nav.worlds.world import Instance, Surface, World, join

DEBIAN_FOLDER = Path("/usr/share/sweethome3d/furniture")
ARCHIVE_NAME = "BlendSwap-CC-0.sh3f"


class Model(NamedTuple):
    """A catalogue entry."""

    file: str
    size_m: tuple[float, float, float]  # width, depth, height
    top_share: float  # of the height, at which things stand on it
    upright_from_file: Array  # [3, 3]; upright is Y-up with the front towards +z
    creator: str


class Library:
    def __init__(self, folder: Path) -> None:
        path = folder / ARCHIVE_NAME
        if not path.is_file():
            raise MissingDependency(
                f"{path} is missing; run: apt-get install --no-install-recommends sweethome3d-furniture"
            )
        try:
            self._archive = ZipFile(path)
            self.models = _read_catalogue(self._archive.read("PluginFurnitureCatalog.properties"))
        except (OSError, BadZipFile, KeyError) as error:
            raise BadInput(f"{path} is not a Sweet Home 3D library: {error}") from error
        self.unit_surfaces = cache(self._read_surfaces)

    def _read_surfaces(self, model_id: str) -> tuple[Surface, ...]:
        """One for each material, the most visible first. They fill a unit cube on the origin and face -y."""
        model = self.models[model_id]
        folder = PurePosixPath(model.file).parent
        paths = map(PurePosixPath, self._archive.namelist())
        assets = {path.name: self._archive.read(str(path)) for path in paths if path.parent == folder}
        surfaces = _by_material(read_obj(assets[PurePosixPath(model.file).name], assets).all_surfaces())
        upright_from_file, cube_from_upright = np.eye(4), np.eye(4)
        upright_from_file[:3, :3] = model.upright_from_file
        upright = Instance(model_id, surfaces).transformed(world_from_up("y") @ upright_from_file)
        low, high = upright.bounds
        cube_from_upright[:3] = np.c_[np.eye(3), -np.r_[(low + high)[:2] / 2, low[2]]] / (high - low)[:, None]
        return _most_visible_first(upright.transformed(cube_from_upright))


@cache
def open_library(folder: Path) -> Library:
    return Library(folder)


def _read_catalogue(properties: bytes) -> dict[str, Model]:
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    for key, number, value in re.findall(r"(?m)^(\w+)#(\d+)=(.*)$", properties.decode("latin-1")):
        entries[number][key] = value.strip()
    return {
        entry["id"].rpartition("#")[2]: Model(
            file=entry["model"].lstrip("/"),
            size_m=(float(entry["width"]) / 100, float(entry["depth"]) / 100, float(entry["height"]) / 100),
            top_share=float(entry.get("dropOnTopElevation", entry["height"])) / float(entry["height"]),
            upright_from_file=np.array(
                entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float
            ).reshape(3, 3),
            creator=entry["creator"],
        )
        for entry in entries.values()
    }


def _by_material(surfaces: list[Surface]) -> tuple[Surface, ...]:
    groups = defaultdict(list)
    for surface in surfaces:
        groups[id(surface.texture), surface.color.tobytes()].append(surface)
    merged = []
    for group in groups.values():
        uvs = [surface.uv for surface in group if surface.uv is not None]
        merged.append(
            Surface(*join(group), group[0].color, group[0].texture, np.vstack(uvs) if uvs else None)
        )
    return tuple(merged)


def _most_visible_first(cube: Instance) -> tuple[Surface, ...]:
    """By what one sees from the front and above: area alone would rank a mattress over its quilt."""
    eye, aims = np.array([0.0, -2.0, 3.0]), np.mgrid[-0.5:0.5:12j, -0.5:0.5:12j, 0:1:12j].reshape(3, -1).T
    triangles = RayCaster(World((cube,))).intersect(eye, aims - eye).triangles
    seen, _ = np.histogram(triangles, np.cumsum([0, *(len(surface.faces) for surface in cube.surfaces)]))
    return tuple(cube.surfaces[index] for index in np.argsort(-seen, kind="stable"))
