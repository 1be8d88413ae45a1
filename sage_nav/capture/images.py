"""Colour and depth images, from files or from memory."""

from __future__ import annotations

import gzip
import io
from pathlib import Path
from typing import IO

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.userfiles import MAX_FILE_BYTES, UNREADABLE, open_image, read_bytes

MILLIMETRES = 1000.0  # units in a metre
_NO_READING = 65535  # what some sensors write in place of 0


def read_image(source: Path | IO[bytes], mode: str | None = None) -> Array:
    with open_image(source) as image:
        return np.asarray(image.convert(mode) if mode else image)


def read_depth(path: Path, units_per_m: float | None = None) -> Array:
    """[H, W] float32 metres, 0 where there is no reading."""
    return in_metres(read_raw_depth(path), units_per_m)


def read_raw_depth(path: Path) -> Array:
    """[H, W] as stored, in an image, a NumPy file or one of COLMAP's depth maps."""
    readers = {".npy": _read_array, ".gz": _read_array, ".bin": _read_colmap_array}
    raw = readers[path.suffix.lower()](path) if path.suffix.lower() in readers else read_image(path)
    if raw.ndim != 2 or min(raw.shape) < 2 or raw.dtype.itemsize < 2 or raw.dtype.kind not in "uif":
        raise BadInput(f"{path} is not a depth image: it must have one channel of 16-bit integers or floats")
    return raw


def usual_units_per_m(raw_depth: Array) -> float:
    """Floats are metres and integers are millimetres, as in REP 118."""
    return 1.0 if raw_depth.dtype.kind == "f" else MILLIMETRES


def in_metres(raw_depth: Array, units_per_m: float | None = None) -> Array:
    """[H, W] float32, with 0 for every way of writing "no reading": 0, 65535, NaN, infinity, negatives."""
    depth_m = raw_depth.astype(np.float32)
    depth_m[~((depth_m > 0) & (depth_m < _NO_READING))] = 0
    return depth_m / np.float32(units_per_m or usual_units_per_m(raw_depth))


def _read_array(path: Path) -> Array:
    try:
        content = read_bytes(path)
        if path.suffix.lower() == ".gz":
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES)
        return np.squeeze(np.lib.format.read_array(io.BytesIO(content)))
    except UNREADABLE as error:
        raise BadInput(f"cannot read the array {path}: {error}") from error


def _read_colmap_array(path: Path) -> Array:
    try:
        width, height, _, values = read_bytes(path).split(b"&", 3)
        return np.frombuffer(values, "<f4").reshape(int(height), int(width))
    except ValueError as error:
        raise BadInput(f"cannot read the depth map {path}: {error}") from error
