"""Lifts image embeddings onto the surface, with no training and as few network passes as will do."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from sage_nav.geometry import Array, Frame
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.segments import Segments
from sage_nav.mapping.sightings import Sighting, Window
from sage_nav.mapping.surfels import unit
from sage_nav.semantics import Encoder, Patches

_BATCH = 4
_GOOD_SHARE = 0.1  # of a window; a smaller segment takes on the meaning of what is around it
_ENOUGH_PX = 1200


def choose_tiles(segments: Segments, sightings: list[Sighting], wanted: Array, count: int) -> list[Window]:
    """The windows that together show the segments best, greedily. `wanted` [S] is each one's importance."""
    tiles = [tile for frame, sighting in enumerate(sightings) for tile in _tiles(frame, sighting)]
    shown = [_quality(sightings[tile.frame], tile, segments.of_node, segments.sizes) for tile in tiles]
    wanted = wanted.astype(np.float64)
    queue = [(-np.inf, k) for k in range(len(tiles))]
    chosen: list[Window] = []
    while queue and len(chosen) < count:
        k = heapq.heappop(queue)[1]
        groups, quality = shown[k]
        gain = float(wanted[groups] @ quality)
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, k))  # gains only fall, so a stale one is an upper bound
        elif gain > 0:
            chosen.append(tiles[k])
            wanted[groups] *= 1 - 0.8 * quality
    return sorted(chosen)


def look(
    windows: list[Window], frames: Sequence[Frame], encoder: Encoder, stage: str, progress: Progress | None
) -> Iterator[tuple[Window, Patches]]:
    batches = [windows[start : start + _BATCH] for start in range(0, len(windows), _BATCH)]
    for batch in tracked(batches, stage, progress):
        images = [window.cut(frames[window.frame].rgb) for window in batch]
        yield from zip(batch, encoder.embed_patches(images), strict=True)


def pool_groups(
    views: list[tuple[Window, Patches]], sightings: list[Sighting], group_of_node: Array, encoder: Encoder
) -> Array:
    """[G, D] each group's embedding over the views, better views counting more; zero where there is none."""
    sizes = np.bincount(group_of_node[group_of_node >= 0])
    sums = np.zeros((len(sizes), encoder.size), np.float32)
    for window, patches in views:
        sighting = sightings[window.frame]
        groups, quality = _quality(sighting, window, group_of_node, sizes)
        if len(groups):
            masks = sighting.masks(window, group_of_node, groups, patches.side)
            sums[groups] += quality[:, None] ** 2 * encoder.pool(patches, masks)
    return unit(sums)


def _tiles(frame: int, sighting: Sighting) -> Iterator[Window]:
    """Squares of the picture's full height, and of a half and a quarter of it, overlapping by about half."""
    short = min(sighting.width, sighting.height)
    for side in (short, short // 2, short // 4):
        lefts, tops = (
            np.linspace(0, length - side, round(2 * (length - side) / side) + 1).astype(int).tolist()
            for length in (sighting.width, sighting.height)
        )
        yield from (Window(frame, left, top, side) for left in lefts for top in tops)


def _quality(sighting: Sighting, window: Window, group_of_node: Array, sizes: Array) -> tuple[Array, Array]:
    """The groups in a window, and how well it shows each, from 0 to 1: whole, large and sharp."""
    groups = group_of_node[sighting.nodes]
    inside = sighting.inside(window) & (groups >= 0)
    present, slots, counts = np.unique(groups[inside], return_inverse=True, return_counts=True)
    areas_px = np.bincount(slots, sighting.areas_px[inside])
    large = np.minimum(areas_px / (_GOOD_SHARE * window.side**2), 1) * np.minimum(areas_px / _ENOUGH_PX, 1)
    return present, np.sqrt(large) * (counts / sizes[present]) ** 0.75 * sighting.clarity
