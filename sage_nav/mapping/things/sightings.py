"""Where each piece of surface appears in each frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, Frame
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.surface.depth import fill_pinholes
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.segments import NODE_AREA_M2, NODE_M


class Window(NamedTuple):
    """A square part of a frame, in pixels."""

    frame: int
    left: int
    top: int
    side: int

    def cut(self, rgb: Array) -> Array:
        """A window that overhangs the picture is filled with grey."""
        square = np.full((self.side, self.side, 3), 128, np.uint8)
        part = rgb[max(self.top, 0) : self.top + self.side, max(self.left, 0) : self.left + self.side]
        row, col = max(-self.top, 0), max(-self.left, 0)
        square[row : row + part.shape[0], col : col + part.shape[1]] = part
        return square


@dataclass(frozen=True)
class Sighting:
    """The nodes that one frame shows."""

    nodes: Array  # [M] int32
    pixels: Array  # [M, 2] float32 column and row
    areas_px: Array  # [M] float32
    eye: Array  # [3] where the camera was
    width: int
    height: int
    clarity: float  # 1 for a frame as sharp as the sharper ones of its capture

    def inside(self, window: Window) -> Array:
        across, down = self.pixels[:, 0] - window.left, self.pixels[:, 1] - window.top
        return (across >= 0) & (across < window.side) & (down >= 0) & (down < window.side)

    def masks(self, window: Window, group_of_node: Array, groups: Array, side: int) -> Array:
        """[len(groups), side * side] the patches of a window that each of the sorted groups fills most."""
        chosen = self.inside(window) & np.isin(group_of_node[self.nodes], groups)
        col, row = ((self.pixels[chosen] - (window.left, window.top)) * side / window.side).astype(int).T
        slots = (np.searchsorted(groups, group_of_node[self.nodes[chosen]]) * side + row) * side + col
        cover = np.bincount(slots, self.areas_px[chosen], len(groups) * side**2).reshape(len(groups), -1)
        cover = np.minimum(cover, 0.7 * (window.side / side) ** 2)
        share = cover / np.maximum(cover.max(axis=1, keepdims=True), 1e-9)
        return np.where(share > 0.3, share**2, 0)


def find_sightings(
    nodes: Surfels, frames: Sequence[Frame], tolerance_m: float, progress: Progress | None = None
) -> list[Sighting]:
    index = PointIndex(nodes.points)
    found, sharpness = [], []
    for frame in tracked(frames, "choosing views", progress):
        seen, pixels = index.in_view(frame)
        z = pixels[:, 2]
        reading_m = fill_pinholes(frame.depth_m)[tuple(np.rint(pixels[:, 1::-1]).astype(int).T)]
        eye = frame.world_from_camera[:3, 3]
        facing = np.einsum("ij,ij->i", nodes.normals[seen], eye - nodes.points[seen]) / z
        shown = (facing > 0.05) & (np.abs(reading_m - z) < 2 * tolerance_m + NODE_M)
        areas_px = (NODE_AREA_M2 * facing * (frame.intrinsics.fx / z) ** 2)[shown].astype(np.float32)
        found.append((seen[shown].astype(np.int32), pixels[shown, :2], areas_px, eye, *frame.intrinsics[4:]))
        sharpness.append(_sharpness(frame.rgb))
    clarity = np.clip(np.array(sharpness) / max(np.percentile(sharpness, 75), 1e-9), 0.1, 1.0)
    return [Sighting(*parts, float(value)) for parts, value in zip(found, clarity, strict=True)]


def _sharpness(rgb: Array) -> float:
    """Fine detail against coarse, along the worse axis: motion blur lowers it, a plain wall does not."""
    gray = ndimage.uniform_filter(rgb[..., 1].astype(np.float32), 2)
    return min(
        float(np.sqrt((np.mean((g[1:] - g[:-1]) ** 2) + 0.1) / (np.mean((g[6:] - g[:-6]) ** 2) + 0.4)))
        for g in (gray, gray.T)
    )
