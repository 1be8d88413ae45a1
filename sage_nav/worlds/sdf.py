"""Reads a Gazebo world (SDFormat) into a tree of surfaces in the world frame."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
from PIL import ImageColor
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput, require
from sage_nav.geometry import Array
from sage_nav.userfiles import read_bytes
from sage_nav.worlds.mesh_files import Node, read_mesh_file
from sage_nav.worlds.world import Surface

MAX_NESTING = 30
MAX_MODELS = 50_000
_PATH_VARIABLES = ("GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH")
_SCRIPT_COLORS = {"wood": "#a5784b", "woodfloor": "#a5784b", "woodpallet": "#a5784b", "bricks": "#96503c"}
_BUILT_IN_MODELS = {  # worlds include these without shipping them
    "sun": "<sdf><light/></sdf>",
    "ground_plane": """<sdf><model name="ground_plane"><link><visual><geometry>
        <plane><size>100 100</size></plane></geometry></visual></link></model></sdf>""",
}


def read_sdf(path: Path) -> Node:
    document = _parse(path)
    scope = document.find("world")
    try:
        return _Reader(path).world(document if scope is None else scope)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


class _Reader:
    def __init__(self, path: Path) -> None:
        self._folder = folder = path.resolve().parent
        listed = [part for name in _PATH_VARIABLES for part in os.environ.get(name, "").split(os.pathsep)]
        nearby = [folder / "models", folder.parent / "models", folder, folder.parent, folder.parent.parent]
        self._roots = nearby + [Path(part) for part in listed if part]
        self._meshes: dict[Path, list[Surface]] = {}
        self._model_count = 0

    def world(self, world: Element) -> Node:
        # In a world saved from Gazebo, the state overrides the poses at which models were first placed.
        saved = {m.get("name"): _pose(m) for m in world.iterfind("state/model") if m.find("pose") is not None}
        models = [
            self._model(model, saved.get(_name(model), _pose_in(world, model)), self._folder, 0)
            for model in world
            if model.tag in ("model", "include")
        ]
        return Node("", [], models)

    def _model(self, model: Element, world_from_model: Array, folder: Path, depth: int) -> Node:
        self._model_count += 1
        if depth > MAX_NESTING or self._model_count > MAX_MODELS:
            raise BadInput(
                f"it has more than {MAX_MODELS} models or {MAX_NESTING} levels of them; "
                f"does '{_name(model)}' include itself?"
            )
        if model.tag == "include":
            return self._include(model, world_from_model, folder, depth)
        children = []
        for child in model:
            if child.tag in ("model", "include"):
                children.append(
                    self._model(child, world_from_model @ _pose_in(model, child), folder, depth + 1)
                )
            elif child.tag == "link":
                children.append(self._link(child, model, world_from_model, folder))
        return Node(_name(model), [], children)

    def _include(self, include: Element, world_from_model: Array, folder: Path, depth: int) -> Node:
        uri = include.findtext("uri", "").strip()
        path = self._locate(uri, folder)
        built_in = _BUILT_IN_MODELS.get(unquote(uri).rstrip("/").rpartition("/")[2].lower().replace(" ", "_"))
        if path is not None:
            path = _model_file(path) if path.is_dir() else path
            document, folder = _parse(path), path.parent
        elif built_in:
            document = fromstring(built_in)
        else:
            raise self._missing(uri)
        model = document.find("model")
        if model is None:  # a light or an actor
            return Node("", [], [])
        if include.find("pose") is None:  # the include's pose replaces the model's own
            world_from_model = world_from_model @ _pose(model)
        node = self._model(model, world_from_model, folder, depth + 1)
        return node._replace(name=_name(include) or node.name)

    def _link(self, link: Element, model: Element, world_from_model: Array, folder: Path) -> Node:
        parts = []
        # A link that is invisible is still in a robot's way.
        for visual in link.findall("visual") or link.findall("collision"):
            world_from_visual = world_from_model @ _pose_in(model, visual, _pose_in(model, link))
            color = _color(visual)
            surfaces = [s for shape in visual.iterfind("geometry/*") for s in self._shape(shape, folder)]
            surfaces = [s if color is None or s.texture else s.painted(color) for s in surfaces]
            parts.append(Node(_name(visual), [s.transformed(world_from_visual) for s in surfaces], []))
        return Node(_name(link), [], parts)

    def _shape(self, shape: Element, folder: Path) -> list[Surface]:
        if shape.tag != "mesh":
            return [] if shape.tag == "empty" else [_primitive(shape)]
        uri = shape.findtext("uri", "").strip()
        path = self._locate(uri, folder)
        if path is None:
            raise self._missing(uri)
        if shape.findtext("submesh/center", "").strip() in ("true", "1"):
            raise BadInput(f"a centred <submesh> of {uri} is not supported")
        if path not in self._meshes:
            self._meshes[path] = read_mesh_file(path).all_surfaces()
        scale = np.diag([*_numbers(shape, "scale", (1, 1, 1)), 1])
        return [surface.transformed(scale) for surface in self._meshes[path]]

    def _locate(self, uri: str, folder: Path) -> Path | None:
        scheme, _, name = unquote(uri).rpartition("://")
        if scheme.startswith("http"):  # a Fuel address: nothing is downloaded, but a local copy serves
            name = name.partition("/models/")[2]
        return next((root / name for root in (folder, *self._roots) if name and (root / name).exists()), None)

    def _missing(self, uri: str) -> BadInput:
        return BadInput(
            f"cannot find '{uri}'; put it in a models/ folder beside the world, or set {_PATH_VARIABLES[0]}"
        )


def _parse(path: Path) -> Element:
    try:
        document = fromstring(read_bytes(path).lstrip())
    except (ParseError, LookupError, ValueError) as error:
        raise BadInput(f"{path} is not valid XML: {error}") from error
    if document.tag not in ("sdf", "gazebo", "model"):
        raise BadInput(f"{path} is not SDF: it starts with <{document.tag}>")
    return document


def _model_file(folder: Path) -> Path:
    config = folder / "model.config"
    names = (
        [sdf.text.strip() for sdf in _parse(config).iterfind("sdf") if sdf.text] if config.exists() else []
    )
    return folder / (names[-1] if names else "model.sdf")


def _name(element: Element) -> str:
    return element.get("name") or element.findtext("name", "").strip()


def _numbers(parent: Element, tag: str, default: tuple[float, ...]) -> Array:
    text = parent.findtext(tag, "").strip()
    try:
        numbers = np.array(text.split() or default, float)
    except ValueError:
        numbers = np.empty(0)
    if len(numbers) != len(default) or not np.isfinite(numbers).all():
        where = f"<{parent.tag}> {_name(parent)}".strip()
        raise BadInput(f"<{tag}> of {where} needs {len(default)} finite numbers, not '{text[:80]}'")
    return numbers


def _pose(element: Element) -> Array:
    """[4, 4] as written, in whichever frame it is relative to."""
    pose, matrix = element.find("pose"), np.eye(4)
    if pose is None:
        return matrix
    if pose.get("rotation_format") == "quat_xyzw":
        numbers = _numbers(element, "pose", (0, 0, 0, 0, 0, 0, 1))
        if not numbers[3:].any():
            raise BadInput(f"the quaternion in the <pose> of '{_name(element)}' is zero")
        rotation = Rotation.from_quat(numbers[3:])
    else:
        numbers = _numbers(element, "pose", (0,) * 6)
        rotation = Rotation.from_euler("xyz", numbers[3:], degrees=pose.get("degrees") in ("true", "1"))
    matrix[:3, :3], matrix[:3, 3] = rotation.as_matrix(), numbers[:3]
    return matrix


def _pose_in(scope: Element, element: Element, scope_from_parent: Array | None = None) -> Array:
    """`scope_from_element`, following `relative_to` through the named frames of a model or world."""
    frame_from_element = np.eye(4)
    for step in range(len(scope) + 2):
        frame_from_element = _pose(element) @ frame_from_element
        pose = element.find("pose")
        frame = None if pose is None else pose.get("relative_to")
        frame = frame or element.get("attached_to") or element.findtext("child", "").strip()
        if not frame and step == 0 and scope_from_parent is not None:
            return scope_from_parent @ frame_from_element
        if frame in ("", "world", "__model__"):
            return frame_from_element
        named = [sibling for sibling in scope if _name(sibling) == frame]
        if not named:
            raise BadInput(f"the pose of '{_name(element)}' is relative to '{frame}', which is not beside it")
        element = named[0]
    raise BadInput(f"the pose of '{_name(element)}' is relative to itself")


def _primitive(shape: Element) -> Surface:
    trimesh = require("trimesh", "worlds")
    create = trimesh.creation
    (radius,), (length,) = _numbers(shape, "radius", (1,)), _numbers(shape, "length", (1,))
    if shape.tag == "box":
        mesh = create.box(_numbers(shape, "size", (1, 1, 1)))
    elif shape.tag == "cylinder":
        mesh = create.cylinder(radius, length)
    elif shape.tag == "capsule":
        mesh = create.capsule(length, radius)
    elif shape.tag in ("sphere", "ellipsoid"):
        mesh = create.icosphere()
        mesh.vertices *= _numbers(shape, "radii", (radius,) * 3)
    elif shape.tag == "plane":
        x, y = _numbers(shape, "size", (1, 1)) / 2
        mesh = trimesh.Trimesh([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)], [(0, 1, 2), (0, 2, 3)])
        mesh.apply_transform(trimesh.geometry.align_vectors((0, 0, 1), _numbers(shape, "normal", (0, 0, 1))))
    else:
        raise BadInput(f"<{shape.tag}> geometry is not supported; replace it with a mesh")
    return Surface(np.array(mesh.vertices), np.array(mesh.faces))


def _color(visual: Element) -> Array | None:
    material = visual.find("material")
    if material is None:
        return None
    for tag in ("diffuse", "ambient"):
        if count := len(material.findtext(tag, "").split()):
            return _numbers(material, tag, (0,) * (3 if count == 3 else 4))[:3].clip(0, 1)
    script = material.findtext("script/name", "").strip().rpartition("/")[2].lower()  # as in Gazebo/Red
    name = script if script in ImageColor.colormap else _SCRIPT_COLORS.get(script)
    return None if name is None else np.array(ImageColor.getrgb(name)) / 255
