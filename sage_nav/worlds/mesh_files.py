"""Reads glTF, OBJ, COLLADA and STL files into surfaces, in the file's own axes."""

from __future__ import annotations

import io
import json
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image

from sage_nav.errors import BadInput, SageNavError, require
from sage_nav.userfiles import IMAGE_FORMATS, is_inside, read_bytes
from sage_nav.worlds.materials import Textures, decode_texture, surface_of, textured, to_srgb
from sage_nav.worlds.world import Surface

MAX_MESH_BYTES = 2**30
_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}


class Node(NamedTuple):
    """A file's tree of named parts. Every surface is already in the frame of the root."""

    name: str
    surfaces: list[Surface]
    children: list[Node]

    def all_surfaces(self) -> list[Surface]:
        return self.surfaces + [surface for child in self.children for surface in child.all_surfaces()]


class Assets:
    """The files that a mesh refers to. Exporters leave stale paths, so the bare name is tried too.

    Only images may lie outside the mesh's folder: a buffer could be any file, and would end up in the map.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, name: str) -> bytes:
        written = Path(unquote(name.strip().replace("\\", "/")))
        nearby = [Path(folder, written.name) for folder in (".", "textures", "../materials/textures")]
        for candidate in (written, *nearby):
            path = self._folder / candidate
            if path.is_file() and (is_inside(path, self._folder) or _is_image(path.resolve())):
                return read_bytes(path, MAX_MESH_BYTES)
        raise FileNotFoundError(f"it refers to {name}, which is missing from its folder")

    get = __getitem__

    def texture(self, name: str) -> Image.Image | None:
        return decode_texture(lambda: Image.open(io.BytesIO(self[name])), "RGB")


def _is_image(path: Path) -> bool:
    return Image.registered_extensions().get(path.suffix.lower()) in IMAGE_FORMATS


def read_mesh_file(path: Path) -> Node:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise BadInput(f"{path} is not a kind of mesh that can be read ({', '.join(_READERS)})")
    content = read_bytes(path, MAX_MESH_BYTES)
    try:
        root = reader(content, Assets(path.parent))
        surfaces = root.all_surfaces()
    except SageNavError as error:
        raise type(error)(f"{path}: {error}") from error
    except Exception as error:  # the loaders fail on a broken file with every kind of exception
        raise BadInput(f"{path} is broken: {error} ({type(error).__name__})") from error
    if not surfaces:
        raise BadInput(f"{path} holds no triangles")
    return root


def read_obj(content: bytes, assets: Any) -> Node:
    """`assets` maps the names of material and texture files to their bytes."""
    root = Node("", [], [])
    nodes = [root]
    current_object = root

    def number_part(statement: re.Match[str]) -> str:
        nonlocal current_object
        nodes.append(Node(statement[2].strip(), [], []))
        (root if statement[1] == "o" else current_object).children.append(nodes[-1])
        if statement[1] == "o":
            current_object = nodes[-1]
        return f"o n{len(nodes) - 1}"

    # trimesh runs object, group and material names together, so it is given numbers in their place.
    text = re.sub(r"(?m)^ +", "", content.decode("utf-8-sig", "replace").replace("\t", " "))
    text = re.sub(r"(?m)^([og])\b(.*)$", number_part, text)
    if re.search(r"(?m)^f .*-", text):
        text = "\n".join(_with_absolute_indices(text.splitlines()))
    scene = _load_scene(f"o n0\n{text}".encode(), "obj", assets, split_objects=True)
    return _fill(nodes, scene, linear_colors=False)


def _with_absolute_indices(lines: list[str]) -> Iterator[str]:
    """A negative index counts back from its own line. trimesh would count from the end of the file."""
    counts = Counter[str]()
    for line in lines:
        keyword, *corners = line.split() or [""]
        counts[keyword] += 1
        if keyword == "f":
            indexed = [zip(corner.split("/"), ("v", "vt", "vn"), strict=False) for corner in corners]
            absolute = [[str(counts[kind] + 1 + int(i)) if "-" in i else i for i, kind in c] for c in indexed]
            line = "f " + " ".join(map("/".join, absolute))
        yield line


def _read_gltf(content: bytes, assets: Assets) -> Node:
    binary = content.startswith(b"glTF")
    header_end = 20 + struct.unpack_from("<I", content, 12)[0] if binary else len(content)
    header = json.loads(content[20 * binary : header_end])
    if compressions := _COMPRESSIONS.intersection(header.get("extensionsRequired", ())):
        raise BadInput(f"it uses {compressions.pop()}; export it again without compression")

    # trimesh renames repeated nodes and the primitives of a mesh, so it is given numbers in their place.
    nodes = [Node("", [], [])]
    for entry in header.get("nodes", []):
        mesh_name = header["meshes"][entry["mesh"]].get("name", "") if "mesh" in entry else ""
        nodes.append(Node(str(entry.get("name") or mesh_name), [], []))
        entry["name"] = f"n{len(nodes) - 1}"
    scenes = header.get("scenes") or [{}]
    parents = [scenes[header.get("scene", 0)].get("nodes", [])]
    parents += [entry.get("children", []) for entry in header.get("nodes", [])]
    if sum(map(len, parents)) > len(set().union(*parents)):
        raise BadInput("a node has more than one parent")
    for node, children in zip(nodes, parents, strict=True):
        node.children.extend(nodes[child + 1] for child in children)
    numbered = json.dumps(header).encode()
    if binary:
        numbered += b" " * (-len(numbered) % 4)
        chunks = struct.pack("<I4s", len(numbered), b"JSON") + numbered + content[header_end:]
        numbered = content[:8] + struct.pack("<I", 12 + len(chunks)) + chunks
    scene = _load_scene(numbered, "glb" if binary else "gltf", assets)

    # glTF colours are linear, but trimesh writes the display values that it was given.
    linear = "trimesh" not in header.get("asset", {}).get("generator", "")
    return _fill(nodes, scene, linear_colors=linear)


def _read_collada(content: bytes, assets: Assets) -> Node:
    """In metres. `up_axis` is not applied, because Gazebo does not apply it."""
    collada = require("collada", "worlds")
    tolerated = [collada.common.DaeUnsupportedError, collada.common.DaeBrokenRefError]
    document = collada.Collada(io.BytesIO(content), ignore=tolerated)
    unit_m = document.assetInfo.unitmeter or 1.0
    texture_named = cache(assets.texture)
    surfaces = []
    for primitive in (p for geometry in document.scene.objects("geometry") for p in geometry.primitives()):
        triangles = primitive.triangleset() if hasattr(primitive, "triangleset") else primitive
        if not isinstance(triangles, collada.triangleset.BoundTriangleSet) or not len(triangles):
            continue
        corners = triangles.vertex[triangles.vertex_index].reshape(-1, 3).astype(float) * unit_m
        surface = _checked(Surface(corners, np.arange(len(corners)).reshape(-1, 3)))
        diffuse = triangles.material.effect.diffuse if triangles.material else None
        if isinstance(diffuse, tuple):
            surface = surface.painted(diffuse[:3])
        elif diffuse is not None and triangles.texcoordset:
            uv = triangles.texcoordset[0][triangles.texcoord_indexset[0]].reshape(-1, 2)
            surface = textured(surface, texture_named(diffuse.sampler.surface.image.path), uv)
        surfaces.append(surface)
    return Node("", surfaces, [])


def _read_stl(content: bytes, assets: Assets) -> Node:
    meshes = _load_scene(content, "stl", assets).geometry.values()
    return Node("", [_checked(Surface(np.array(m.vertices), np.array(m.faces))) for m in meshes], [])


_READERS: dict[str, Callable[[bytes, Assets], Node]] = {
    ".glb": _read_gltf,
    ".gltf": _read_gltf,
    ".obj": read_obj,
    ".dae": _read_collada,
    ".stl": _read_stl,
}


def _load_scene(content: bytes, file_type: str, assets: Any, **options: bool) -> Any:
    trimesh = require("trimesh", "worlds")
    return trimesh.load_scene(io.BytesIO(content), file_type, resolver=assets, process=False, **options)


def _fill(nodes: list[Node], scene: Any, *, linear_colors: bool) -> Node:
    """Hands each mesh of a scene to the node whose number starts the name of its frame."""
    textures: Textures = {}
    meshes = {name: mesh for name, mesh in scene.geometry.items() if len(getattr(mesh, "faces", ()))}
    surfaces = {name: surface_of(mesh, textures) for name, mesh in meshes.items()}
    for frame in sorted(scene.graph.nodes_geometry):
        root_from_mesh, mesh_name = scene.graph[frame]
        if mesh_name in surfaces:
            surface = _checked(surfaces[mesh_name].transformed(root_from_mesh))
            nodes[int(frame[1:].partition("_")[0])].surfaces.append(
                to_srgb(surface) if linear_colors else surface
            )
    return nodes[0]


def _checked(surface: Surface) -> Surface:
    if not np.isfinite(surface.vertices).all():
        raise BadInput("a vertex is NaN or infinite")
    if surface.faces.min() < 0 or surface.faces.max() >= len(surface.vertices):
        raise BadInput("a face refers to a vertex that does not exist")
    return surface
