"""A stranger's files are refused within a cap on memory and processor time, and reach nothing outside."""

import contextlib
import gzip
import io
import json
import os
import resource
import shutil
import signal
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
import zstandard
from PIL import Image

from sage_nav.capture import read_depth, read_image
from sage_nav.errors import BadInput
from sage_nav.scene import Notebook, load_map, read_labels, read_nav2_map
from sage_nav.scene.disk.folder import describe_file
from sage_nav.splats.files import import_splats
from sage_nav.worlds import read_world

GB, MB = 2**30, 2**20
NAV2 = "resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.19\nimage: "


@contextlib.contextmanager
def refused(cause):
    def give_up(*_):
        pytest.fail("not refused within a minute of processor time")

    import gsply.sog_reader  # noqa: F401 (its libraries take address space too)

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGPROF, give_up)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + GB // 2, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, 60)
    try:
        with pytest.raises(BadInput, match=cause):
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def laughs(template):
    return "a0: &a0 {x: 1}\n" + "\n".join(
        f"a{n}: &a{n} " + template % ",".join([f"*a{n - 1}"] * 9) for n in range(1, 12)
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("l.yaml", lambda: laughs("[%s]"), "aliases"),
        ("l.yaml", lambda: laughs("{<<: [%s]}"), "aliases"),
        ("l.yaml", lambda: "objects: &a [*a]", "aliases"),
        ("l.yaml", lambda: "[" * 10**6, "nesting"),
        ("l.json", lambda: "[" + "[]," * 10**7, "values"),
        ("l.json", lambda: json.dumps({"objects": [{"label": "a", "names": [[]] * 500_000}]}), "faults"),
    ],
)
def test_documents(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text())
    with refused(cause):
        read_labels(tmp_path / name)


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "labels.json")
    with refused("not a plain file"):
        read_labels(tmp_path / "labels.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"P5 9000 9000 255 ", "limit"), (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "identify")],
)
def test_an_image_that_is_huge_or_a_program(tmp_path, content, cause):
    (tmp_path / "map.png").write_bytes(content)
    (tmp_path / "map.yaml").write_text(NAV2 + "map.png")
    for read, name in (read_image, "map.png"), (read_nav2_map, "map.yaml"):
        with refused(cause):
            read(tmp_path / name)


@pytest.mark.parametrize("image", ["../private.png", "link.png"])
def test_a_nav2_map_that_points_out_of_its_folder(tmp_path, image):
    Image.new("L", (9, 9), 254).save(tmp_path / "private.png")
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent/link.png").symlink_to(tmp_path / "private.png")
    (tmp_path / "sent/map.yaml").write_text(NAV2 + image)
    with refused("outside its folder"):
        read_nav2_map(tmp_path / "sent/map.yaml")


def test_a_mesh_whose_buffer_is_outside_its_folder(tmp_path):
    (tmp_path / "sent").mkdir()
    files = trimesh.creation.box((4, 4, 2)).export(file_type="gltf")
    gltf = json.loads(files.pop("model.gltf"))
    for buffer in gltf["buffers"]:
        (tmp_path / buffer["uri"]).write_bytes(files[buffer["uri"]])
        buffer["uri"] = f"../{buffer['uri']}"
    (tmp_path / "sent/model.gltf").write_text(json.dumps(gltf))
    with refused("missing from its folder"):
        read_world(tmp_path / "sent/model.gltf")


def npy_header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f4", "fortran_order": False, "shape": shape})
    return stream.getvalue()


def gzip_bomb(start):
    return gzip.compress(start) + gzip.compress(bytes(MB)) * 2048


def test_depth_that_unpacks_to_gigabytes(tmp_path):
    (tmp_path / "0.npy.gz").write_bytes(gzip_bomb(npy_header((2**13, 2**13))))
    with refused("cannot read the array"):
        read_depth(tmp_path / "0.npy.gz")


@pytest.mark.parametrize("version", [3, 4])
def test_an_spz_that_unpacks_to_gigabytes(tmp_path, version):
    header = struct.pack("<4sII4B", b"NGSP", version, 10, 0, 12, 0, 0)
    zstd_bomb = header + struct.pack("<I12x", 32) + zstandard.compress(bytes(MB)) * 2048
    (tmp_path / "a.spz").write_bytes(gzip_bomb(header) if version == 3 else zstd_bomb)
    with refused("unpacks to far more"):
        import_splats(tmp_path / "a.spz")


def write_zip(path, members, method=zipfile.ZIP_DEFLATED, claimed_bytes=None):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
            archive.getinfo(name).file_size = claimed_bytes or len(content)


@pytest.mark.parametrize(
    ("image", "options", "cause"),
    [
        ("a.webp", {"claimed_bytes": 2 * GB}, "unpacks to more"),
        ("a.webp", {"method": zipfile.ZIP_BZIP2}, "another method"),
        ("a.webp", {}, "far larger"),
        ("../a.webp", {}, "outside"),
    ],
)
def test_a_sog_bundle(tmp_path, image, options, cause):
    meta = json.dumps({"version": 2, "count": 9, "means": {"files": [image]}})
    write_zip(tmp_path / "a.sog", {"meta.json": meta, image: b"P5 7000 7000 255 "}, **options)
    with refused(cause):
        import_splats(tmp_path / "a.sog")


@pytest.fixture
def sent(tmp_path):
    return shutil.copytree(Path(__file__).parent / "scene/format_2", tmp_path / "sent")


def open_as_signed(folder):
    """A stranger can write checksums too."""
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["files"] = {name: dict(describe_file(folder / name)) for name in manifest["files"]}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return load_map(folder).gaussians


class Payload:
    def __reduce__(self):
        return pytest.fail, ("a pickle was run",)


@pytest.mark.parametrize(
    ("name", "arrays", "cause"),
    [
        ("grid.npz", {"wall": np.array([Payload()])}, "pickle"),
        ("grid.npz", {"floor_z": np.full((40, 60), "a")}, "wrong size or type"),
        ("embeddings.npz", {"phrases": np.array("sofa")}, "wrong size or type"),
        ("features.npz", {"palette": np.zeros((2, 10**4), "f2")}, "wrong size or type"),
        ("features.npz", {"object_ids": np.full(700, 9)}, "object that is not there"),
    ],
)
def test_a_map_with_other_arrays(sent, name, arrays, cause):
    np.savez(sent / name, **dict(np.load(sent / name)) | arrays)
    with refused(cause):
        open_as_signed(sent)


@pytest.mark.parametrize(
    ("name", "claimed_bytes", "cause"),
    [("grid.npz", 2 * GB, "limit"), ("features.npz", 9 * MB, "limit"), ("grid.npz", None, "cannot read")],
)
def test_a_map_whose_arrays_claim_too_much(sent, name, claimed_bytes, cause):
    write_zip(sent / name, {"floor_z.npy": npy_header((10**6, 10**6))}, claimed_bytes=claimed_bytes)
    with refused(cause):
        open_as_signed(sent)


@pytest.mark.parametrize("name", ["manifest.json", "notes.json", ".incoming"])
def test_a_map_that_links_to_one_of_the_users_own(sent, tmp_path, name):
    own = shutil.copytree(sent, tmp_path / "own")
    scene = load_map(own)
    Notebook.of(own, scene).update(lambda notes: notes)
    before = sorted(own.iterdir())
    (sent / name).unlink(missing_ok=True)
    (sent / name).symlink_to(own if name == ".incoming" else own / name)
    with refused("link"):
        Notebook.of(sent, scene).update(lambda notes: notes)
        load_map(sent)
    assert sorted(own.iterdir()) == before
