"""Leaves out whole chunks that cannot show: those beside the view, and those behind what is drawn."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.splats.cpu.chunks import REACH_SIGMAS
from sage_nav.splats.cpu.lanes import inlined, kernel
from sage_nav.splats.cpu.projection import Slab, View
from sage_nav.splats.cpu.tiles import BLOCK_PX
from sage_nav.splats.rendering import BLUR_PX2, FAR_M, NEAR_M

FIRST_SLAB_CHUNKS = 1024
_BLUR_REACH_PX = REACH_SIGMAS * math.sqrt(BLUR_PX2)
_ROUNDING = 1e-4  # relative; projection works in float32


class Candidates(NamedTuple):
    chunks: Array  # [C]
    depths_m: Array  # [C, 2] least and greatest
    blocks: Array  # [C, 4] first and last column, first and last row


@kernel
def chunks_in_view(bounds: Array, view: View) -> Candidates:
    """The chunks of which some Gaussian may touch the image."""
    chunks, depths_m, blocks = (
        np.empty(len(bounds), np.int64),
        np.empty((len(bounds), 2)),
        np.empty((len(bounds), 4), np.int32),
    )
    stretch_x, stretch_y = (
        math.hypot(1, np.abs(view.slopes[0]).max()),
        math.hypot(1, np.abs(view.slopes[1]).max()),
    )
    count = 0
    for chunk in range(len(bounds)):
        near, far = _extent(bounds, chunk, view, 2)
        near, far = max(near * (1 - _ROUNDING), NEAR_M), far * (1 + _ROUNDING)
        if far < near:
            continue
        left, right = _pixel_span(bounds, chunk, view, 0, stretch_x, near, far)
        top, bottom = _pixel_span(bounds, chunk, view, 1, stretch_y, near, far)
        if left <= right and top <= bottom:
            chunks[count] = chunk
            depths_m[count, 0], depths_m[count, 1] = near, far
            for side, pixel in enumerate((left, right, top, bottom)):
                blocks[count, side] = int(pixel) // BLOCK_PX
            count += 1
    return Candidates(chunks[:count], depths_m[:count], blocks[:count])


@inlined
def _extent(bounds: Array, chunk: int, view: View, axis: int) -> tuple[float, float]:
    """Of a chunk's means along one of the camera's axes."""
    middle, half = view.camera_from_map[axis, 3], 0.0
    for k in range(3):
        middle += view.camera_from_map[axis, k] * bounds[chunk, k]
        half += abs(view.camera_from_map[axis, k]) * bounds[chunk, 3 + k]
    return middle - half, middle + half


@inlined
def _pixel_span(
    bounds: Array, chunk: int, view: View, axis: int, stretch: float, near: float, far: float
) -> tuple[float, float]:
    """Of a chunk's ellipses, which perspective widens by `stretch` at most, cut to the image."""
    low, high = _extent(bounds, chunk, view, axis)
    low, high = low - stretch * bounds[chunk, 6], high + stretch * bounds[chunk, 6]
    first = view.center[axis] + view.focal[axis] * low / (far if low > 0 else near) - _BLUR_REACH_PX
    last = view.center[axis] + view.focal[axis] * high / (near if high > 0 else far) + _BLUR_REACH_PX
    return max(first, 0.0), min(last, view.size[axis] - 1.0)


def cut_into_slabs(candidates: Candidates) -> list[Slab]:
    """Front to back. Each slab doubles the count of chunks, so that there are few slabs."""
    depths_m = np.sort(candidates.depths_m.mean(axis=1))
    counts = FIRST_SLAB_CHUNKS << np.arange(max((len(depths_m) // FIRST_SLAB_CHUNKS).bit_length() - 1, 0))
    cuts = {NEAR_M, *depths_m[counts].clip(NEAR_M, FAR_M).tolist(), FAR_M}
    return [Slab(*ends) for ends in pairwise(sorted(cuts))]


@kernel
def unhidden_chunks(candidates: Candidates, slab: Slab, is_open: Array) -> Array:
    """The candidates that reach into the slab, and over some block that still lets light through."""
    chosen = np.empty_like(candidates.chunks)
    count = 0
    for i, chunk in enumerate(candidates.chunks):
        in_slab = candidates.depths_m[i, 0] <= slab.far_m and candidates.depths_m[i, 1] >= slab.near_m
        if in_slab and _any_open(is_open, candidates.blocks, i):
            chosen[count] = chunk
            count += 1
    return chosen[:count]


@inlined
def _any_open(is_open: Array, blocks: Array, i: int) -> bool:
    for y in range(blocks[i, 2], blocks[i, 3] + 1):
        for x in range(blocks[i, 0], blocks[i, 1] + 1):
            if is_open[y, x]:
                return True
    return False
