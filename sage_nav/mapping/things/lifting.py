"""Lifts image embeddings onto the surface, with no training and as few network passes as will do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sage_nav.geometry import Array, Frame, Intrinsics
from sage_nav.geometry.choosing import best_cover
from sage_nav.geometry.groups import unit
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.things.segments import Segments
from sage_nav.mapping.things.sheets import find_sheets
from sage_nav.mapping.things.sightings import Sighting, Window
from sage_nav.semantics import Encoder, Patches

# Renders a view anew from a pose, where the frames are of a model of the building.
Retake = Callable[[Array, Intrinsics], Frame]

_BATCH = 8
_RETAKE_PX = 224
_GOOD_SHARE = 0.1  # of a window; a smaller segment takes on the meaning of what is around it
_ENOUGH_PX = 1200


def interest_of(segments: Segments) -> Array:
    """[S] from 0 to 1. Floors, ceilings, plain sheets and stray crumbs need fewer looks."""
    is_level = segments.is_floor | segments.is_overhead
    kind = np.select([is_level, find_sheets(segments) >= 0], [0.05, 0.15], 1.0)
    return kind * np.minimum(segments.sizes / 7, 1) ** 2


def choose_tiles(segments: Segments, sightings: list[Sighting], wanted: Array, count: int) -> list[Window]:
    """The windows that together show the segments best, greedily. `wanted` [S] is each one's importance."""
    tiles: list[Window] = []
    shown: list[tuple[Array, Array]] = []
    for frame, sighting in enumerate(sightings):
        tiles += (own := list(_tiles(frame, sighting)))
        shown += _qualities(sighting, own, segments.of_node, segments.sizes)
    return sorted(tiles[index] for index in best_cover(shown, wanted, count))


def look(
    windows: list[Window],
    frames: Sequence[Frame],
    encoder: Encoder,
    stage: str,
    progress: Progress | None,
    retake: Retake | None = None,
) -> Iterator[tuple[Window, Patches]]:
    batches = [windows[start : start + _BATCH] for start in range(0, len(windows), _BATCH)]
    for batch in tracked(batches, stage, progress):
        images = [_picture(window, frames[window.frame], retake) for window in batch]
        yield from zip(batch, encoder.embed_patches(images), strict=True)


def pool_groups(
    views: list[tuple[Window, Patches]], sightings: list[Sighting], group_of_node: Array, encoder: Encoder
) -> Array:
    """[G, D] each group's embedding over the views, better views counting more; zero where there is none."""
    sizes = np.bincount(group_of_node[group_of_node >= 0])
    sums = np.zeros((len(sizes), encoder.size), np.float32)
    for window, patches in views:
        sighting = sightings[window.frame]
        [(groups, quality)] = _qualities(sighting, [window], group_of_node, sizes)
        if len(groups):
            masks = sighting.masks(window, group_of_node, groups, patches.side)
            masks = masks / patches.prominence
            sums[groups] += quality[:, None] ** 2 * encoder.pool(patches, masks)
    return unit(sums)


def _picture(window: Window, frame: Frame, retake: Retake | None) -> Array:
    if retake is None:
        return window.cut(frame.rgb)
    fx, fy, cx, cy = frame.intrinsics[:4]
    lens = Intrinsics(fx, fy, cx - window.left, cy - window.top, window.side, window.side)
    return retake(frame.world_from_camera, lens.resized(_RETAKE_PX, _RETAKE_PX)).rgb


def _tiles(frame: int, sighting: Sighting) -> Iterator[Window]:
    """Squares of the picture's full height, and of a half and a quarter of it, overlapping by about half."""
    short = min(sighting.width, sighting.height)
    for side in (short, short // 2, short // 4):
        lefts, tops = (
            np.linspace(0, length - side, round(2 * (length - side) / side) + 1).astype(int).tolist()
            for length in (sighting.width, sighting.height)
        )
        yield from (Window(frame, left, top, side) for left in lefts for top in tops)


def _qualities(
    sighting: Sighting, windows: list[Window], group_of_node: Array, sizes: Array
) -> Iterator[tuple[Array, Array]]:
    """The groups in each window, and how well it shows each, from 0 to 1: whole, large and sharp."""
    groups, slots = np.unique(group_of_node[sighting.nodes], return_inverse=True)
    for window in windows:
        inside = np.flatnonzero(sighting.inside(window))
        counts = np.bincount(slots[inside], minlength=len(groups))
        present = (counts > 0) & (groups >= 0)
        areas_px = np.bincount(slots[inside], sighting.areas_px[inside], len(groups))[present]
        large = np.minimum(areas_px / (_GOOD_SHARE * window.side**2), 1) * np.minimum(
            areas_px / _ENOUGH_PX, 1
        )
        whole = counts[present] / sizes[groups[present]]
        yield groups[present], np.sqrt(large) * whole**0.75 * sighting.clarity
