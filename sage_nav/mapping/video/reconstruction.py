"""From streams to a capture with poses and depth in metres."""

from __future__ import annotations

import contextlib
import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
from PIL import Image

from sage_nav.capture import Capture, Lens
from sage_nav.capture.images import MILLIMETRES
from sage_nav.capture.shots import LeftOut, Shot
from sage_nav.capture.video import advice
from sage_nav.capture.video.footage import Stream
from sage_nav.capture.video.matching import Matches, match_stills
from sage_nav.capture.video.placing import Placement, place_stills
from sage_nav.capture.video.stills import Still, unpack
from sage_nav.geometry import Array, Frame
from sage_nav.mapping.checkpoints import Checkpoints, checkpoints_of
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.surface.depth import MAX_RANGE_M
from sage_nav.mapping.video.confirming import confirmed_depth, without_specks
from sage_nav.mapping.video.contesting import nearest_depth, uncontested_depth
from sage_nav.mapping.video.levelling import find_level_from_world
from sage_nav.mapping.video.planes import with_planes
from sage_nav.mapping.video.scale import Scale, Yardstick
from sage_nav.mapping.video.sweep import sweep_depth
from sage_nav.mapping.video.trodden import Trodden
from sage_nav.mapping.video.views import Views, make_views

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reconstruction:
    capture: Capture
    camera_height_m: float
    placed_share: float  # of the frames that were picked
    depth_share: float  # of their pixels

    def report(self) -> dict[str, float]:
        return {name: round(float(value), 3) for name, value in vars(self).items() if name != "capture"}


@contextlib.contextmanager
def reconstructed(
    streams: Sequence[Stream], yardstick: Yardstick, progress: Progress
) -> Iterator[Reconstruction]:
    """The capture's files last as long as the block. If that does not end well, the next run resumes."""
    with tempfile.TemporaryDirectory(prefix="sage_nav_") as scratch:
        stills = unpack(streams, yardstick.marks, Path(scratch), progress)
        with checkpoints_of(_contents(stills)) as kept:
            yield reconstruct(stills, yardstick, Path(scratch), kept, progress)


def reconstruct(
    stills: Sequence[Still], yardstick: Yardstick, folder: Path, kept: Checkpoints, progress: Progress
) -> Reconstruction:
    placement = find_poses(stills, kept, progress)
    views = make_views(stills, placement, folder, progress)
    depths = _Depths(views, folder, progress)

    swept = depths.each(
        "measuring depth", lambda i: kept.get(f"depth_{i}", lambda: {"z": sweep_depth(views, i)})["z"]
    )
    measured = depths.each("comparing depth", lambda i: confirmed_depth(views, swept, i))
    level_from_camera = find_level_from_world(views, measured) @ views.world_from_camera
    scale = yardstick.measure(views, level_from_camera[:, :3, 3])
    unit_m, level_from_camera = scale.m_per_unit, _in_metres(level_from_camera, scale)
    filled = depths.each(
        "filling plain surfaces",
        lambda i: (
            with_planes(views.rgb(i), measured[i] * unit_m, views.camera, level_from_camera[i]) / unit_m
        ),
    )
    checked = depths.each("checking depth", lambda i: confirmed_depth(views, filled, i))
    nearest = depths.each("finding edges", lambda i: nearest_depth(checked[i]))
    final = depths.each("checking from all sides", lambda i: uncontested_depth(views, checked, nearest, i))

    def frame(i: int) -> Frame:
        return Frame(views.rgb(i), final[i] * np.float32(unit_m), views.camera, level_from_camera[i])

    trodden = Trodden(views.stills, level_from_camera[:, :3, 3], map(frame, range(len(views))))
    was_posed = stills[0].world_from_camera is not None
    capture = Capture(
        tuple(_shot(views, i, without_specks(trodden.cleared(frame(i)))) for i in range(len(views))),
        _in_metres(views.world_from_camera, scale) if was_posed else level_from_camera,
        views.color_camera,
        pose_scale=unit_m if was_posed else 1.0,
        left_out=_left_out(stills, placement),
    )
    return Reconstruction(
        capture, scale.camera_height_m, len(views) / len(stills), np.count_nonzero(final) / final.size
    )


def find_poses(stills: Sequence[Still], kept: Checkpoints, progress: Progress) -> Placement:
    matches = Matches(**kept.get("matches", lambda: match_stills(stills, progress)._asdict()))
    advice.check_matches(stills, matches)
    progress("placing the frames", 0, 1)
    placement = Placement(**kept.get("placement", lambda: place_stills(stills, matches)._asdict()))
    progress("placing the frames", 1, 1)
    advice.check_placement(stills, placement, matches)
    return placement


@dataclass(frozen=True)
class _Depths:
    views: Views
    folder: Path
    progress: Progress

    def each(self, stage: str, depth_of: Callable[[int], Array]) -> Array:
        """[N, H, W] worked out on all cores, and kept on disk."""
        count, camera = len(self.views), self.views.camera
        depths = np.memmap(self.folder / stage, np.float32, "w+", shape=(count, camera.height, camera.width))
        with ThreadPoolExecutor(numba.get_num_threads()) as pool:
            for index, depth in enumerate(pool.map(depth_of, range(count))):
                depths[index] = depth
                self.progress(stage, index + 1, count)
        return depths


def _contents(stills: Sequence[Still]) -> Iterator[bytes | Array]:
    for still in stills:
        yield still.path.read_bytes()
        yield repr((still.stream, still.lens, still.focal, still.face)).encode()
        yield b"" if still.world_from_camera is None else still.world_from_camera


def _in_metres(poses: Array, scale: Scale) -> Array:
    metric = poses.copy()
    metric[:, :3, 3] *= scale.m_per_unit
    return metric


def _shot(views: Views, index: int, depth_m: Array) -> Shot:
    color, depth = views.colors[index], views.colors[index].with_suffix(".png")
    depth_mm = np.rint(MILLIMETRES * np.where(depth_m < MAX_RANGE_M, depth_m, 0)).astype(np.uint16)
    Image.fromarray(depth_mm).save(depth, compress_level=1)
    return Shot(views.stills[index].name, color, depth, Lens(views.color_camera), Lens(views.camera))


def _left_out(stills: Sequence[Still], placement: Placement) -> LeftOut:
    placed = set(placement.placed.tolist())
    names = list(
        {(s.stream, s.frame): s.name for index, s in enumerate(stills) if index not in placed}.values()
    )
    if not names:
        return {}
    listed = ", ".join(names[:5]) + (", ..." if names[5:] else "")
    remedy = advice.advice_on_rest(stills, placement)
    _log.warning(f"frames that could not be placed: {len(names)} ({listed}); {remedy}")
    return {"they could not be placed": names}
