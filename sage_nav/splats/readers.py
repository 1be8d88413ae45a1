"""One reader for each splat format. Each first refuses what gsply would hang on or misread."""

from __future__ import annotations

import contextlib
import gzip
import json
import re
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sage_nav.errors import BadInput, require
from sage_nav.splats.gaussians import Gaussians, sh_from_colors
from sage_nav.userfiles import DAMAGE, is_inside, open_archive, open_image, read_bytes

MAX_GAUSSIANS = 50_000_000
SOG_META = "meta.json"
SPLAT_SUFFIXES = (".ply", ".splat", ".spz", ".sog")
_MAX_HEADER_BYTES = 65_536
_PROPERTY_BYTES = {"float": 4, "uint": 4, "uchar": 1}
_CHUNK = 256  # Gaussians that share their bounds in a compressed PLY
_SPLAT_ROW = np.dtype([("mean", "<f4", 3), ("scale", "<f4", 3), ("rgba", "u1", 4), ("quat", "u1", 4)])
_SPZ_MAGIC, _SPZ_HEADER = b"NGSP", struct.Struct("<4sII3xB")
_MOST_BYTES_EACH, _SLACK_BYTES = 100, 2**24  # of a compressed format, once it is unpacked


def read_any(path: Path) -> Gaussians:
    """By the name: a SOG is a `.sog`, its `meta.json`, or the folder of that."""
    readers = {".ply": read_ply, ".splat": _read_splat, ".spz": _read_spz}
    return readers.get(path.suffix.lower(), _read_sog)(path)


def read_ply(path: Path) -> Gaussians:
    import gsply

    with _reading(path, "PLY"):
        header, elements = _ply_layout(path)
        if not elements["vertex"][0]:
            raise BadInput(f"{path} is an empty scene: it holds no Gaussians")
        if "chunk" in elements and len(elements["chunk"][1]) == 12:
            return _activated(
                gsply.decompress_from_bytes(_with_color_bounds(path, header, elements["chunk"][0]))
            )
        try:
            return _activated(gsply.plyread(path))
        except ValueError as error:
            raise BadInput(
                f"{path} is neither a 3DGS PLY (x, y, z, f_dc, opacity, three scales, rot; degree 0 to 3) "
                "nor a compressed PLY with 12 or 18 bounds a chunk"
            ) from error


def _ply_layout(path: Path) -> tuple[str, dict[str, tuple[int, list[str]]]]:
    """The header, and by element its count and properties."""
    with path.open("rb") as file:
        start = file.read(_MAX_HEADER_BYTES)
    if not start.startswith(b"ply"):
        raise BadInput(f"{path} is not a PLY file")
    end = re.search(rb"\nend_header\r?\n", start)
    if end is None:
        raise BadInput(f"{path} is cut short or damaged: its PLY header has no end")
    header = start[: end.end()].decode("latin-1")
    compressed = "packed_position" in header
    if not compressed and "f_dc_0" not in header:
        raise BadInput(f"{path} holds a mesh or a point cloud, not Gaussians: it has no f_dc_0 property")
    if "format binary_little_endian" not in header:
        raise BadInput(f"{path} is a text or big-endian PLY; save it as binary little-endian")

    needed_bytes, elements = end.end(), {}
    for element in header.split("\nelement ")[1:]:
        stated = re.match(r"(\w+) +(\d+)\s", element)
        if stated is None:
            raise BadInput(f"{path} is damaged: an element in its PLY header has no count")
        count, properties = int(stated[2]), re.findall(r"^property (\w+) (\w+)", element, re.MULTILINE)
        _check_count(count, path)
        elements[stated[1]] = count, [name for _, name in properties]
        for kind, name in properties:
            if kind not in (_PROPERTY_BYTES if compressed else ("float",)):
                raise BadInput(f"{path}: property {name} has type {kind}, where float is expected")
            needed_bytes += count * _PROPERTY_BYTES[kind]
    if path.stat().st_size < needed_bytes:
        raise BadInput(f"{path} is cut short: it has {path.stat().st_size:,} of {needed_bytes:,} bytes")
    count = elements["vertex"][0]
    expected = [("chunk", -(-count // _CHUNK)), ("vertex", count), ("sh", count)] if compressed else []
    counts = [(name, count) for name, (count, _) in elements.items()]
    if counts not in (expected, expected[:2]) if compressed else counts[0][0] != "vertex":
        raise BadInput(f"{path} is damaged: the elements of its PLY header do not belong together")
    return header, elements


def _with_color_bounds(path: Path, header: str, chunks: int) -> bytes:
    """Older compressed files have none, and their colours span 0 to 1."""
    content = path.read_bytes()
    bounds = np.frombuffer(content, "<f4", 12 * chunks, len(header)).reshape(chunks, 12)
    added = "".join(f"property float {end}_{channel}\n" for end in ("min", "max") for channel in "rgb")
    wider = np.hstack([bounds, np.zeros((chunks, 3), "<f4"), np.ones((chunks, 3), "<f4")])
    new_header = header.replace("\r", "").replace("\nelement vertex", f"\n{added}element vertex")
    return new_header.encode("ascii", "replace") + wider.tobytes() + content[len(header) + bounds.nbytes :]


def _read_splat(path: Path) -> Gaussians:
    """Rows with no header, which gsply does not read."""
    with _reading(path, ".splat"):
        count, spare_bytes = divmod(path.stat().st_size, _SPLAT_ROW.itemsize)
        if spare_bytes:
            raise BadInput(f"{path} is cut short, or no .splat file: it does not hold whole rows of 32 bytes")
        _check_count(count, path)
        rows = np.fromfile(path, _SPLAT_ROW)
        quats, rgba = rows["quat"] - np.float32(128), rows["rgba"] / np.float32(255)
        quats /= np.linalg.norm(quats, axis=1, keepdims=True)
        means, scales = np.ascontiguousarray(rows["mean"]), np.ascontiguousarray(rows["scale"])
        return Gaussians(means, quats, scales, rgba[:, 3].copy(), sh_from_colors(rgba[:, :3]))


def _read_spz(path: Path) -> Gaussians:
    import gsply

    with _reading(path, "SPZ"), tempfile.TemporaryDirectory() as folder, path.open("rb") as file:
        is_bare = file.peek(4).startswith(_SPZ_MAGIC)
        stream = file if is_bare else gzip.GzipFile(fileobj=file)
        magic, version, count, streams = _SPZ_HEADER.unpack(stream.read(_SPZ_HEADER.size))
        if magic != _SPZ_MAGIC or version not in (2, 3, 4):
            raise BadInput(f"{path} is not an SPZ file of version 2, 3 or 4")
        _check_count(count, path)
        if version == 4:
            zstandard = require("zstandard", "mapping")
            with _reading(path, "SPZ", zstandard.ZstdError):
                stream.seek(int.from_bytes(stream.read(4), "little") + 16 * streams)  # past their table
                unpacked = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
                _check_unpacked_size(unpacked, count, path)
                return _activated(gsply.read_spz(path))
        _check_unpacked_size(stream, count, path)
        source = Path(folder, path.name) if is_bare else path
        if is_bare:  # a browser unpacks the gzip as it downloads
            source.write_bytes(gzip.compress(path.read_bytes(), 0))
        return _activated(gsply.read_spz(source))


def _check_unpacked_size(stream: Any, count: int, path: Path) -> None:
    """gsply would unpack it whole, however large."""
    stream.seek(_most_bytes(count))
    if stream.read(1):
        raise BadInput(f"{path} unpacks to far more than its {count:,} Gaussians need")


def _read_sog(path: Path) -> Gaussians:
    require("imagecodecs", "mapping")
    from gsply.sog_reader import sogread

    with _reading(path, "SOG"), tempfile.TemporaryDirectory() as unpacked:
        meta = path / SOG_META if path.is_dir() else path
        if path.suffix.lower() == ".sog" and path.is_file():
            # Its images are compressed already, so a bundle hardly shrinks them.
            with open_archive(path, 4 * path.stat().st_size + _SLACK_BYTES) as bundle:
                bundle.extractall(unpacked)
            meta = Path(unpacked, SOG_META)
        _check_sog(json.loads(read_bytes(meta)), meta.parent, path)
        return _activated(sogread(meta))


def _check_sog(meta: Any, folder: Path, path: Path) -> None:
    count = meta["count"] if "version" in meta else meta["means"]["shape"][0]
    _check_count(count, path)
    parts = [part for part in meta.values() if isinstance(part, dict)]
    if count < 0 or any("codebook" in part and len(part["codebook"]) != 256 for part in parts):
        raise BadInput(f"{path} is damaged: its count is negative, or a codebook does not have 256 entries")
    for name in (name for part in parts for name in part.get("files", ())):
        if not is_inside(folder / name, folder):
            raise BadInput(f"{path} names an image outside its own folder")
        with open_image(folder / name) as image:
            if 4 * image.width * image.height > _most_bytes(count):
                raise BadInput(f"{path}: {name} is far larger than its {count:,} Gaussians need")


def _most_bytes(count: int) -> int:
    return count * _MOST_BYTES_EACH + _SLACK_BYTES


def _check_count(count: int, path: Path) -> None:
    if count > MAX_GAUSSIANS:
        raise BadInput(f"{path} claims {count:,} Gaussians; the limit is {MAX_GAUSSIANS:,}")


@contextlib.contextmanager
def _reading(path: Path, kind: str, *more_damage: type[Exception]) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except DAMAGE + more_damage as error:
        raise BadInput(f"{path} is cut short, damaged or no {kind} file: {error}") from error
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error


def _activated(data: Any) -> Gaussians:
    """From gsply's logarithms and logits."""
    bands = [data.sh0[:, None]] + ([] if data.shN is None else [data.shN])
    return Gaussians(
        means=np.ascontiguousarray(data.means),
        quats_wxyz=np.ascontiguousarray(data.quats / np.linalg.norm(data.quats, axis=1, keepdims=True)),
        scales_m=np.exp(data.scales, order="C"),
        opacities=1 / (1 + np.exp(-data.opacities)),
        sh=np.ascontiguousarray(np.concatenate(bands, axis=1)),
    )
