"""Finds the parts of an RGB-D recording in a folder, and checks that they belong together."""

from __future__ import annotations

import math
import re
from pathlib import Path

from sage_nav.capture.capture import Capture, read_image
from sage_nav.capture.tables import read_intrinsics, read_poses
from sage_nav.errors import BadInput
from sage_nav.geometry import Intrinsics

_COLOR_FOLDERS = ("images", "color", "colour", "rgb")
_DEPTH_FOLDERS = ("depth", "depths")
_POSE_FILES = ("poses.txt", "pose.txt", "traj.txt", "poses.csv")
_INTRINSICS_FILES = ("K.txt", "intrinsics.txt", "camera-intrinsics.txt")
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".tif", ".tiff"}


def read_capture(
    path: Path | str, intrinsics: tuple[float, ...] | None = None, depth_scale: float | None = None
) -> Capture:
    """`intrinsics` (fx, fy, cx, cy) and `depth_scale` (units per metre) override what the folder says."""
    folder = Path(path)
    if not folder.is_dir():
        raise BadInput(f"the capture {folder} is not a folder")
    if depth_scale is not None and not 0 < depth_scale < math.inf:
        raise BadInput(f"the depth scale is in units per metre and must be positive, not {depth_scale}")
    color_folder = _find(folder, _COLOR_FOLDERS, "folder of colour images")
    rgb_files, depth_files = _pair(color_folder, _find(folder, _DEPTH_FOLDERS, "folder of depth images"))
    pose_file = _find(folder, _POSE_FILES, "file of camera poses")
    poses = read_poses(pose_file)
    if len(poses) != len(rgb_files):
        raise BadInput(
            f"{pose_file} has {len(poses)} poses, but {color_folder} has {len(rgb_files)} frames: "
            "a frame or a pose is missing"
        )
    if intrinsics is None:
        what = "intrinsics; give --intrinsics FX,FY,CX,CY or add a file"
        intrinsics = read_intrinsics(_find(folder, _INTRINSICS_FILES, what))
    return Capture(rgb_files, depth_files, poses, _camera(intrinsics, rgb_files[0]), depth_scale or 1000.0)


def _find(folder: Path, names: tuple[str, ...], what: str) -> Path:
    entries = {entry.name.lower(): entry for entry in folder.iterdir()}
    for name in names:
        if name.lower() in entries:
            return entries[name.lower()]
    raise BadInput(f"{folder} has no {what} ({', '.join(names)})")


def _images(folder: Path) -> dict[tuple[int, ...], Path]:
    """Keyed by the numbers in each name, so that 2 comes before 10 and color_2 meets depth_2."""
    images: dict[tuple[int, ...], Path] = {}
    for path in folder.glob("[!.]*"):
        if path.suffix.lower() in _IMAGE_SUFFIXES:
            key = tuple(int(digits) for digits in re.findall(r"\d+", path.stem))
            if images.setdefault(key, path) != path:
                raise BadInput(f"{path} and {images[key].name} have the same frame number")
    if not images:
        raise BadInput(f"{folder} holds no images")
    return images


def _pair(color_folder: Path, depth_folder: Path) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    colors, depths = _images(color_folder), _images(depth_folder)
    for key in sorted(colors.keys() ^ depths.keys()):
        present, lacking = (colors[key], depth_folder) if key in colors else (depths[key], color_folder)
        raise BadInput(f"a frame is missing: {present} has no partner in {lacking}")
    keys = sorted(colors)
    return tuple(colors[key] for key in keys), tuple(depths[key] for key in keys)


def _camera(values: tuple[float, ...], first_image: Path) -> Intrinsics:
    height, width = read_image(first_image).shape[:2]
    fx, fy, cx, cy = map(float, values)
    focal_fits = all(0.1 * width < focal < 20 * width for focal in (fx, fy))
    if not (focal_fits and 0.2 * width < cx < 0.8 * width and 0.2 * height < cy < 0.8 * height):
        raise BadInput(
            f"the intrinsics fx {fx:g}, fy {fy:g}, cx {cx:g}, cy {cy:g} do not fit images of {width}x{height}"
        )
    return Intrinsics(fx, fy, cx, cy, width, height)
