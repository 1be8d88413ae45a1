"""Seeded damage to each kind of file that we parse gives a result or a named error, and nothing else."""

import copy
import json
import random
import re
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

from sage_nav.capture.images import read_depth
from sage_nav.capture.layouts import read_layout
from sage_nav.errors import SageNavError
from sage_nav.mapping.sources.importing import import_map
from sage_nav.scene import Notebook, load_map, semantic_map
from sage_nav.scene.disk.folder import describe_file
from sage_nav.settings import Settings
from sage_nav.splats.files import import_splats, write_splats, write_spz
from sage_nav.worlds import read_world

ROUNDS = 25
STORED = Path(__file__).parent / "scene/format_2"
VALUES = [None, "", "a", "\0", "~a/b", "9" * 5000, 0, -1, 7, 1e-300, 1e7, 1e300, 10**30, True, [], {}, [[]]]
WORDS = [
    b"",
    b"0",
    b"-1",
    b"nan",
    b"inf",
    b"1e308",
    b"9" * 5000,
    b"\0",
    b"\xff",
    b"\n",
    b"[",
    b"*a",
    b"!!int",
]
SQUARE = [[0, 0], [2, 0], [2, 2], [0, 2]]
LABELS = {
    "objects": [{"id": "a", "label": "bed", "center": [1, 1, 0], "size": [1, 1, 1], "region": "r", "yaw": 0}],
    "regions": [
        {"id": "r", "label": "hall", "polygon": SQUARE, "zones": [{"label": "z", "polygon": SQUARE}]}
    ],
    "doors": [{"center": [2, 1], "width": 1, "yaw": 1, "state": "closed", "floor": 0}],
    "stairways": [
        {"id": "s", "kind": "ramp", "lower_floor": 0, "upper_floor": 0, "path": [[0, 0, 0], [1, 1, 1]]}
    ],
}
NAV2 = {"image": "rgb/0.png", "resolution": 0.1, "origin": [0, 0, 0.1], "negate": 0, "free_thresh": 0.1}
CORNERS = [[x, y, z] for z in (0, 1) for x, y in SQUARE]
PLAN = {
    "rooms": [{"profile": SQUARE, "room_type": "Study"}],
    "walls": [{"location": SQUARE[:2], "thickness": 0.2}],
    "holes": [{"type": "DOOR", "profile": CORNERS[:2]}],
    "ins": [{"label": "Sofa", "position": [1, 1, 0], "size": [1, 1, 1]}],
}
FRAME = {"file_path": "rgb/0.png", "depth_file_path": "depth/0.png", "transform_matrix": np.eye(4).tolist()}
NOTES = {
    "map_from_source": np.eye(4).tolist(),
    "names": [{"name": "a", "point": [1, 1], "floor": 0}, {"name": "b", "of": "object", "point": [1, 1]}],
    "keep_outs": [{"name": "wet", "polygon": SQUARE, "floor": 0}],
}
SDF = """<sdf><world><model name="a"><pose>1 0 0 0 0 1</pose><link name="b"><visual><geometry><box>
<size>4 4 2</size></box></geometry><material><diffuse>1 0 0 1</diffuse></material></visual></link></model>
</world></sdf>"""
COLMAP_CAMERA = struct.pack("<QIiQQ4d", 1, 1, 1, 20, 20, 20, 20, 10, 10)
COLMAP_IMAGE = struct.pack("<QI7dI6sQ", 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, b"0.png", 0)


def imported(path):
    return semantic_map(import_map(path, Settings()))


def imported_folder(path):
    return imported(path.parent)


def capture(path):
    return read_layout(path.parent, None, None).shots[0].camera()


def stored_map(path):
    if path.name != "manifest.json":
        manifest = json.loads((STORED / "manifest.json").read_text())
        manifest["files"] = {name: dict(describe_file(path.with_name(name))) for name in manifest["files"]}
        path.with_name("manifest.json").write_text(json.dumps(manifest))
    scene = load_map(path.parent)
    return semantic_map(Notebook.of(path.parent, scene).read().named(scene)), scene.gaussians


CASES = [  # the reader, and the files beside the images and the stored map. The first is damaged.
    (imported, {"labels.json": LABELS}),
    (imported, {"labels.yaml": LABELS}),
    (imported, {"slam.yaml": NAV2 | {"occupied_thresh": 0.6}}),
    (imported_folder, {"structure.json": PLAN}),
    (imported_folder, {"labels.json": [{"label": "bed", "bounding_box": CORNERS}], "structure.json": {}}),
    (capture, {"poses.txt": "5 0 0 0 0 0 0 1", "K.txt": "20 20 10 10"}),
    (capture, {"K.txt": "20 0 10\n0 20 10\n0 0 1"}),
    (capture, {"rgb.txt": "1.5 rgb/0.png", "depth.txt": "1.5 depth/0.png", "K.txt": "20 20 10 10"}),
    (capture, {"transforms.json": {"fl_x": 20, "w": 20, "h": 20, "k1": 0.1, "frames": [FRAME]}}),
    (capture, {"cameras.txt": "1 PINHOLE 20 20 20 20 10 10", "images.txt": "1 1 0 0 0 0 0 0 1 0.png"}),
    (capture, {"images.txt": "1 1 0 0 0 0 0 0 1 0.png", "cameras.txt": "1 PINHOLE 20 20 20 20 10 10"}),
    (capture, {"cameras.bin": COLMAP_CAMERA, "images.bin": COLMAP_IMAGE}),
    (capture, {"images.bin": COLMAP_IMAGE, "cameras.bin": COLMAP_CAMERA}),
    (read_depth, {"a.npy": lambda path: np.save(path, np.ones((4, 4), "f4"))}),
    (read_world, {"a.sdf": SDF}),
    (import_splats, {"a.ply": lambda path: write_splats(path, some_gaussians())}),
    (import_splats, {"b.ply": lambda path: write_splats(path, some_gaussians(), compressed=True)}),
    (import_splats, {"a.spz": lambda path: write_spz(path, some_gaussians())}),
    (stored_map, {"notes.json": NOTES}),
    *((stored_map, {name: (STORED / name).read_bytes()}) for name in ("grid.npz", "embeddings.npz")),
    *((stored_map, {n: json.loads((STORED / n).read_bytes())}) for n in ("manifest.json", "graph.json")),
]


def some_gaussians():
    return load_map(STORED).gaussians.take(np.arange(5))


def write(path, content):
    if callable(content):
        return content(path)
    if isinstance(content, dict | list):
        content = json.dumps(content) if path.suffix == ".json" else yaml.safe_dump(content)
    return path.write_bytes(content.encode() if isinstance(content, str) else content)


def with_another_value(document, rng):
    def slots(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from slots(node[key])

    document = copy.deepcopy(document)
    node, key = rng.choice(list(slots(document)))
    if rng.random() < 0.2:
        del node[key]
    else:
        node[key] = rng.choice(VALUES)
    return document


def with_other_bytes(content, rng):
    at = rng.randrange(len(content))
    start, end = rng.choice([word.span() for word in re.finditer(rb"[\w.]+", content)] or [(0, 1)])
    return rng.choice(
        [
            content[:at],
            content[:at] + rng.randbytes(1) + content[at + 1 :],
            content[:start] + rng.choice(WORDS) + content[end:],
        ]
    )


@pytest.mark.parametrize(("read", "files"), CASES, ids=[next(iter(files)) for _, files in CASES])
def test_damage_gives_a_result_or_a_named_error(tmp_path, read, files):
    for part, image in ("rgb", np.uint8(254)), ("depth", np.uint16(2000)):
        (tmp_path / part).mkdir()
        Image.fromarray(np.full((20, 20), image)).save(tmp_path / part / "0.png")
    if read is stored_map:
        shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    for name, content in files.items():
        write(tmp_path / name, content)
    name, content = next(iter(files.items()))
    assert read(tmp_path / name) is not None

    sound, refusals = (tmp_path / name).read_bytes(), 0
    for rng in map(random.Random, range(ROUNDS)):
        by_value = isinstance(content, dict | list) and rng.random() < 0.7
        write(tmp_path / name, with_another_value(content, rng) if by_value else with_other_bytes(sound, rng))
        try:
            read(tmp_path / name)
        except SageNavError:
            refusals += 1
    assert refusals
