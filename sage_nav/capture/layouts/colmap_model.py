"""The cameras and images of a COLMAP model, text or binary.

pycolmap trusts the counts in a binary file, so one that is cut short can fill the memory.
"""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sage_nav.capture.lens import Lens
from sage_nav.capture.tables import parse_pose
from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics, invert

# By the model's id: its name, and how many focal lengths and distortion terms it has.
_MODELS = {
    0: ("SIMPLE_PINHOLE", 1, 0),
    1: ("PINHOLE", 2, 0),
    2: ("SIMPLE_RADIAL", 1, 1),
    3: ("RADIAL", 1, 2),
    4: ("OPENCV", 2, 4),
    5: ("OPENCV_FISHEYE", 2, 4),
    6: ("FULL_OPENCV", 2, 8),
    8: ("SIMPLE_RADIAL_FISHEYE", 1, 1),
    9: ("RADIAL_FISHEYE", 1, 2),
}
_ID_OF_MODEL = {name: model for model, (name, _, _) in _MODELS.items()}
_COUNT, _CAMERA, _IMAGE = struct.Struct("<Q"), struct.Struct("<IiQQ"), struct.Struct("<I7dI")
_KEYPOINT_BYTES = 24


class ModelImage(NamedTuple):
    name: str
    lens: Lens
    world_from_camera: Array


def read_images(cameras_file: Path, images_file: Path) -> list[ModelImage]:
    is_binary = images_file.suffix.lower() == ".bin"
    cameras_of, images_of = (_binary_cameras, _binary_images) if is_binary else (_text_cameras, _text_images)
    try:
        lenses, images = dict(cameras_of(cameras_file)), []
        for name, camera, (w, x, y, z, *shift) in images_of(images_file):
            camera_from_world = parse_pose([*shift, x, y, z, w], f"{images_file}, {name}")
            images.append(ModelImage(name, lenses[camera], invert(camera_from_world)))
        return images
    except KeyError as error:
        raise BadInput(f"{images_file} uses the camera {error}, which {cameras_file.name} lacks") from error
    except (ValueError, OverflowError, struct.error) as error:
        raise BadInput(f"the COLMAP model {images_file.parent} is damaged or cut short: {error}") from error


def _shape_of(model: int | str) -> tuple[str, int, int]:
    if model not in _MODELS:
        raise BadInput(f"COLMAP's camera model {model} is not supported: run colmap image_undistorter")
    return _MODELS[int(model)]


def _lens(model: int | str, width: int, height: int, values: Sequence[float]) -> Lens:
    name, focals, terms = _shape_of(model)
    if len(values) != focals + 2 + terms:
        raise ValueError(f"a {name} camera has {focals + 2 + terms} parameters, not {len(values)}")
    cx, cy, *distortion = values[focals:]
    # Here the middle of the first pixel is at 0.5.
    intrinsics = Intrinsics(values[0], values[focals - 1], cx - 0.5, cy - 0.5, width, height)
    return Lens(intrinsics, tuple(distortion), "FISHEYE" in name)


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as file:
        yield from (line.strip() for line in file if not line.startswith("#"))


def _text_cameras(path: Path) -> Iterator[tuple[int, Lens]]:
    for camera, name, width, height, *values in map(str.split, filter(None, _lines(path))):
        yield int(camera), _lens(_ID_OF_MODEL.get(name, name), int(width), int(height), [*map(float, values)])


def _text_images(path: Path) -> Iterator[tuple[str, int, Sequence[float]]]:
    """A line of keypoints follows each image's line: it may be empty, and it ends in a number."""
    for line in _lines(path):
        if line and not line.rsplit(maxsplit=1)[-1].lstrip("-").isdigit():
            _, *pose, camera, name = line.split(maxsplit=9)
            yield name, int(camera), [*map(float, pose)]


def _binary_cameras(path: Path) -> Iterator[tuple[int, Lens]]:
    with path.open("rb") as file:
        for _ in range(*_COUNT.unpack(file.read(_COUNT.size))):
            camera, model, width, height = _CAMERA.unpack(file.read(_CAMERA.size))
            count = sum(_shape_of(model)[1:]) + 2
            yield camera, _lens(model, width, height, struct.unpack(f"<{count}d", file.read(8 * count)))


def _binary_images(path: Path) -> Iterator[tuple[str, int, Sequence[float]]]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for _ in range(*_COUNT.unpack(data.read(_COUNT.size))):
            _, *pose, camera = _IMAGE.unpack(data.read(_IMAGE.size))
            name = data.read(data.find(b"\0") + 1 - data.tell())[:-1].decode()
            data.seek(_KEYPOINT_BYTES * _COUNT.unpack(data.read(_COUNT.size))[0], 1)
            yield name, camera, pose
