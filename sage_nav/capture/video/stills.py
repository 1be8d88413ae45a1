"""Unpacks streams into perspective pictures of a workable size."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from sage_nav.capture.layouts.files import lens_for
from sage_nav.capture.lens import Lens
from sage_nav.capture.shots import Progress
from sage_nav.capture.video import panoramas
from sage_nav.capture.video.decoding import Picture, pictures_of
from sage_nav.capture.video.footage import Stream
from sage_nav.capture.video.marks import Mark
from sage_nav.capture.video.picking import pick_sharp
from sage_nav.capture.video.tracking import NO_CORNERS, Corners
from sage_nav.errors import BadInput, require
from sage_nav.geometry import Array, Intrinsics

Focal = Literal["known", "exif", "guessed"]
_Cut = tuple[int | None, Array, Lens, Focal, Corners]  # the face, if any, and the picture

MOST_STILLS = 8000
_SIDE_PX, _FACE_PX, _PANORAMA_PX, _FEWEST_PX = 1024, 800, 2560, 120
_PHOTOS_KEPT_WHOLE = 500  # more are frames of a video, and are thinned like them
_PHONE_FOV_RAD = np.radians(65)  # along the longer side


@dataclass(frozen=True)
class Still:
    name: str  # of the photo, or of the video and the time in it
    path: Path
    stream: int
    frame: int  # within the stream; the faces of a panorama share it
    lens: Lens
    focal: Focal
    face: int | None = None
    world_from_camera: Array | None = None  # where the source gives it
    marks: tuple[Mark, ...] = ()
    is_filmed: bool = False  # and so the camera was carried here from the still before
    corners: Corners = NO_CORNERS  # that were followed to here through the stream


def unpack(streams: Sequence[Stream], marks: Sequence[Mark], folder: Path, progress: Progress) -> list[Still]:
    """Stream by stream and face by face, each in the order of time. The marked frames are among them."""
    stills: list[Still] = []
    for number, stream in enumerate(streams):
        own_marks = [mark for mark in marks if mark.stream == number]
        for still, rgb in _stills_of(stream, number, own_marks, folder, progress):
            if len(stills) == MOST_STILLS:
                raise BadInput(
                    f"the footage has over {MOST_STILLS:,} distinct views: map the building in parts"
                )
            Image.fromarray(rgb).save(still.path, quality=97, subsampling=0)
            stills.append(still)
    return sorted(stills, key=lambda still: (still.stream, still.face or 0, still.frame))


def _stills_of(
    stream: Stream, number: int, marks: Sequence[Mark], folder: Path, progress: Progress
) -> Iterator[tuple[Still, Array]]:
    pictures = _marked(map(_large_enough, pictures_of(stream, progress)), marks)
    if not 0 < len(stream.photos) <= _PHOTOS_KEPT_WHOLE:
        pictures = pick_sharp(pictures)
    first = list(itertools.islice(pictures, 6))
    wide = [picture.read(512) for picture in first if panoramas.has_panorama_shape(picture.size)]
    is_panoramic = not stream.is_posed and panoramas.are_panoramas(wide)
    for frame, picture in enumerate(itertools.chain(first, pictures)):
        is_cut = is_panoramic and panoramas.has_panorama_shape(picture.size)
        for face, rgb, lens, focal, corners in _faces(picture) if is_cut else [_whole(picture, stream)]:
            still = Still(
                picture.name,
                folder / f"{number}_{face or 0}_{frame}.jpg",
                number,
                frame,
                lens,
                focal,
                face,
                world_from_camera=picture.photo.world_from_camera if picture.photo else None,
                marks=picture.marks,
                is_filmed=not stream.photos,
                corners=corners,
            )
            yield still, rgb


def _large_enough(picture: Picture) -> Picture:
    if min(picture.size) < _FEWEST_PX:
        raise BadInput(f"{picture.name} has under {_FEWEST_PX} pixels on a side: give the original")
    return picture


def _marked(pictures: Iterator[Picture], marks: Sequence[Mark]) -> Iterator[Picture]:
    for picture in pictures:
        reached = tuple(mark for mark in marks if mark.is_reached(picture.name, picture.time_s))
        marks = [mark for mark in marks if mark not in reached]
        yield replace(picture, marks=reached)
    if marks:
        raise BadInput(f"--distance names {marks[0].text}, but the video ends before that")


def _faces(picture: Picture) -> list[_Cut]:
    camera = panoramas.face_camera(picture.size[0], _FACE_PX)
    faces = panoramas.cut_faces(picture.read(_PANORAMA_PX), camera)
    return [(face, rgb, Lens(camera), "known", NO_CORNERS) for face, rgb in enumerate(faces)]


def _whole(picture: Picture, stream: Stream) -> _Cut:
    """Distortion that is known is taken out here."""
    rgb = picture.read(_SIDE_PX)
    height, width = rgb.shape[:2]
    stated = (
        lens_for(stream.pinhole, picture.size) if stream.pinhole else picture.photo and picture.photo.lens
    )
    if stated:
        lens = stated.resized(width, height)
        return (
            None,
            lens.undistort_color(rgb),
            Lens(lens.intrinsics),
            "known",
            _undistorted(picture.corners, lens),
        )
    focal_px = picture.focal_px or max(picture.size) / 2 / np.tan(_PHONE_FOV_RAD / 2)
    camera = Intrinsics.from_fov(width, height, 2 * np.arctan(picture.size[0] / 2 / focal_px))
    return None, rgb, Lens(camera), "exif" if picture.focal_px else "guessed", picture.corners


def _undistorted(corners: Corners, lens: Lens) -> Corners:
    if lens.is_pinhole or not len(corners.ids):
        return corners
    cv2, matrix, size = require("cv2", "video"), lens.intrinsics.matrix(), lens.intrinsics[4:]
    model, terms = (cv2.fisheye, 4) if lens.fisheye else (cv2, 8)
    distortion = np.pad(lens.distortion, (0, terms))[:terms].astype(float)
    pixels = model.undistortPoints(corners.places[:, None] * size - 0.5, matrix, distortion, P=matrix)[:, 0]
    places = (pixels + 0.5) / size
    return corners._replace(places=places).take(((places > 0) & (places < 1)).all(axis=1))
