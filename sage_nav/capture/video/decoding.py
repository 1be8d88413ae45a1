"""The pictures of a stream, upright and in order."""

from __future__ import annotations

import contextlib
import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from sage_nav.capture.shots import Progress
from sage_nav.capture.video.footage import Photo, Stream
from sage_nav.capture.video.marks import Mark
from sage_nav.capture.video.tracking import NO_CORNERS, Corners
from sage_nav.errors import BadInput, require
from sage_nav.geometry import Array

LONGEST_S, MOST_PHOTOS = 3600, 20_000  # of a stream
_MOST_HZ = 32  # more frames than this add nothing to choose from
_FILM_DIAGONAL_MM = math.hypot(36, 24)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picture:
    name: str
    size: tuple[int, int]  # width and height, as it is shown
    read: Callable[[int], Array]  # [H, W, 3] with at most so many pixels on the longer side
    time_s: float | None = None  # in a video, from its first frame
    photo: Photo | None = None
    focal_px: float | None = None  # by EXIF
    marks: tuple[Mark, ...] = ()
    corners: Corners = NO_CORNERS


def pictures_of(stream: Stream, progress: Progress) -> Iterator[Picture]:
    if len(stream.photos) > MOST_PHOTOS:
        raise BadInput(f"{stream.path} has over {MOST_PHOTOS:,} photos: map the building in parts")
    for done, photo in enumerate(stream.photos, 1):
        yield _open_photo(photo)
        progress(f"reading {stream.path.name}", done, len(stream.photos))
    if not stream.photos:
        yield from _frames_of(stream, progress)


def fitted(size: tuple[int, int], side_px: int) -> tuple[int, int]:
    scale = min(side_px / max(size), 1.0)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _frames_of(stream: Stream, progress: Progress) -> Iterator[Picture]:
    """Time is each frame's own stamp, since phones vary their rate with the light."""
    av = require("av", "video")
    first_s, last_s = None, -math.inf
    try:
        with stream.path.open("rb") as file, av.open(file, options={"protocol_whitelist": "none"}) as video:
            if not video.streams.video:
                raise BadInput(f"{stream.path} has no video track")
            track, length_s = video.streams.best("video"), (video.duration or 0) / av.time_base
            if length_s > LONGEST_S:
                raise BadInput(
                    f"{stream.path} lasts over {LONGEST_S // 60} minutes: map the building in parts"
                )
            track.thread_type = "AUTO"
            for number, frame in enumerate(video.decode(track)):
                stamp_s = number / _MOST_HZ if frame.time is None else frame.time
                first_s = stamp_s if first_s is None else first_s
                if (time_s := stamp_s - first_s) - last_s >= 0.9 / _MOST_HZ:
                    last_s = time_s
                    yield _of_frame(frame, float(track.sample_aspect_ratio or 1), stream.path.name, time_s)
                    progress(
                        f"reading {stream.path.name}", math.ceil(time_s), math.ceil(max(length_s, time_s))
                    )
    except (av.FFmpegError, OSError) as error:
        if first_s is None:
            raise BadInput(f"cannot read the video {stream.path}: {error.strerror}") from error
        length_s = math.inf
    if first_s is None:
        raise BadInput(f"the video {stream.path} has no frames")
    if last_s < 0.9 * length_s - 1:  # a file that is cut short may end with no error
        _log.warning(f"{stream.path} is damaged or cut short after {last_s:.1f} s, and is used up to there")


def _of_frame(frame: Any, pixel_aspect: float, name: str, time_s: float) -> Picture:
    quarter_turns, stored = round(frame.rotation / 90), (round(frame.width * pixel_aspect), frame.height)

    def read(side_px: int) -> Array:
        width, height = fitted(stored, side_px)
        rgb = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
        return np.ascontiguousarray(np.rot90(rgb, quarter_turns))

    size = (stored[1], stored[0]) if quarter_turns % 2 else stored
    return Picture(f"{name}@{time_s:.2f}", size, read, time_s)


def _open_photo(photo: Photo) -> Picture:
    """A photo that has a pose or a lens has them for its pixels as they are stored."""
    is_turned = photo.world_from_camera is None
    with _opened(photo) as image:
        exif, (width, height) = image.getexif(), image.size
    on_its_side = is_turned and exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    focal_mm = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
    share = focal_mm / _FILM_DIAGONAL_MM if isinstance(focal_mm, int) and 10 <= focal_mm <= 300 else None
    return Picture(
        photo.name,
        (height, width) if on_its_side else (width, height),
        partial(_read_photo, photo, is_turned),
        photo=photo,
        focal_px=share and share * math.hypot(width, height),
    )


def _read_photo(photo: Photo, is_turned: bool, side_px: int) -> Array:
    with _opened(photo) as image:
        image.draft("RGB", fitted(image.size, side_px))
        upright = (ImageOps.exif_transpose(image) if is_turned else image).convert("RGB")
        return np.asarray(upright.resize(fitted(upright.size, side_px), Image.Resampling.LANCZOS))


@contextlib.contextmanager
def _opened(photo: Photo) -> Iterator[Image.Image]:
    try:
        with Image.open(photo.path) as image:
            yield image
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise BadInput(f"cannot read the image {photo.path}: {error}") from error
