"""What the map and a frame's own depth say of where an object is in that frame."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from sage_nav.capture import Capture
from sage_nav.geometry import Array, Frame, invert, transform_points
from sage_nav.settings import Device
from sage_nav.splats import Gaussians, make_renderer
from sage_nav.twin.spot import NEAR_M, Spot

Window = tuple[slice, slice]  # rows and columns
_FEWEST_PX, _NARROWEST_PX = 30, 40
_CLEAR_M = 0.06  # so much nearer to one surface than to another, a depth reading is on it
_NOISE, _BLUR_M = 0.1, 0.03


@dataclass(frozen=True, eq=False)
class Sighting:
    index: int  # of the frame
    frame: Frame  # with the map's depth where it has none of its own
    expected: Array  # [H, W] bool: the object as the map has it, less what the frame's depth denies
    nearness: Array  # [H, W] from 1, surely on the object, to -1, surely on another thing

    def window(self, zoom: float) -> Window:
        """A square about the object, `zoom` times as wide as it."""
        pixels = np.argwhere(self.expected)
        low, high = pixels.min(axis=0), pixels.max(axis=0) + 1
        half = math.ceil(zoom * max((high - low).max(), _NARROWEST_PX) / 2)
        rows, cols = (slice(max(at - half, 0), at + half) for at in ((low + high) // 2).tolist())
        return rows, cols

    def in_frame(self, mask: Array, window: Window) -> Array:
        whole = np.zeros_like(self.expected)
        whole[window] = mask
        return whole


class Sighter:
    def __init__(self, gaussians: Gaussians, frames: Capture, device: Device) -> None:
        """`gaussians` are the map's, and the frames are posed in its frame."""
        self._frames = frames
        self._renderer = make_renderer(
            replace(gaussians, object_ids=np.arange(len(gaussians), dtype=np.int32)), device
        )

    def facing(self, spot: Spot) -> list[int]:
        """The frames in whose field of view some of the object lies. No image is read."""
        lens, facing = self._frames.intrinsics, []
        for index, pose in enumerate(self._frames.world_from_camera):
            local = transform_points(invert(pose), spot.points[::10])
            pixels = lens.project(local[local[:, 2] > 0])
            if ((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1).any():
                facing.append(index)
        return facing

    def sightings(self, spot: Spot, indices: Iterable[int]) -> Iterator[Sighting]:
        """In those of the frames in which neither the map nor their own depth has the object hidden."""
        for index in indices:
            pose, lens = self._frames.world_from_camera[index], self._frames.intrinsics
            drawn = self._renderer.render(pose, lens, object_ids=True)
            silhouette = np.isin(np.asarray(drawn.object_ids), spot.rows[spot.own], kind="table")
            if silhouette.sum() < _FEWEST_PX:
                continue
            frame = self._frames[index]
            read, by_depth = frame.depth_m > 0, _by_depth(frame, spot)
            if (expected := silhouette & (by_depth > -_NOISE)).sum() >= _FEWEST_PX:
                pixel_m = float(np.median(drawn.depth_m[silhouette])) / lens.fx
                filled = replace(frame, depth_m=np.where(read, frame.depth_m, drawn.depth_m))
                yield Sighting(index, filled, expected, np.where(read, by_depth, _by_map(expected, pixel_m)))


def _by_depth(frame: Frame, spot: Spot) -> Array:
    """How much nearer each reading is to the object than to anything else. 0 where there is none."""
    read = frame.depth_m > 0
    points = transform_points(frame.world_from_camera, frame.intrinsics.rays() * frame.depth_m[..., None])
    near = read & spot.within(points, NEAR_M)
    own_m, others_m = spot.distances_m(points[near], NEAR_M), spot.others_m(points[near], _CLEAR_M)
    nearness = -read.astype(np.float32)
    nearness[near] = np.where(own_m < NEAR_M, (others_m - own_m.clip(max=_CLEAR_M)) / _CLEAR_M, -1)
    return nearness


def _by_map(expected: Array, pixel_m: float) -> Array:
    """How far inside or outside the map's outline each pixel is, beyond the blur of that outline."""
    inside_m, outside_m = (
        (pixel_m * ndimage.distance_transform_cdt(side) - _BLUR_M).clip(0, _CLEAR_M)
        for side in (expected, ~expected)
    )
    return (inside_m - outside_m) / _CLEAR_M
