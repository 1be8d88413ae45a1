"""A look at each object by itself, in a crop that it fills."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from sage_nav.geometry import Array
from sage_nav.mapping.lifting import look
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sightings import Sighting, Window
from sage_nav.mapping.spans import extents_m, join_spans, spans_of
from sage_nav.mapping.surfels import unit
from sage_nav.mapping.survey import Survey
from sage_nav.semantics import Encoder

_MARGIN = 1.3
_SMALLEST_PX = 64  # a smaller crop is a blur that resembles anything
_SHARP_PX = 120**2  # an object this large in a frame has all the detail that the encoder takes in
_EDGE_PX = 8
_WHOLE_CROP_SHARE = (0.4, 1.2), (0.8, 0.15)  # at these sizes in metres, these shares


def largest_views_px(surveyed: Survey, object_of_node: Array) -> Array:
    """[K] the area of each object in the frame that shows it largest."""
    largest = np.zeros(object_of_node.max() + 2)
    for sighting in surveyed.sightings:
        areas_px = np.bincount(object_of_node[sighting.nodes] + 1, sighting.areas_px, len(largest))
        np.maximum(largest, areas_px, out=largest)
    return largest[1:]


def best_crops(surveyed: Survey, object_of_node: Array, unlike: Sequence[Window] = ()) -> list[Window]:
    """For each object, the window that shows it best: if possible, from another frame than `unlike` has."""
    sizes = np.bincount(object_of_node + 1)[1:]
    best: dict[int, tuple[float, Window]] = {}
    for frame, sighting in enumerate(surveyed.sightings):
        for number, score, window in _crops(frame, sighting, object_of_node, sizes):
            if unlike and abs(frame - unlike[number].frame) < 4:
                score *= 0.3 if frame == unlike[number].frame else 0.7
            best[number] = max(best.get(number, (score, window)), (score, window))
    return [best[number][1] for number in range(len(sizes))]


def embed_crops(
    crops: list[Window],
    surveyed: Survey,
    object_of_node: Array,
    encoder: Encoder,
    stage: str,
    progress: Progress | None = None,
) -> Array:
    """[K, D] unit embeddings.

    A small thing fills its crop, and the encoder is at its best on a whole picture. The crop of a large one
    also shows whatever stands in front of it, so there only the thing's own patches count.
    """
    length_m, bottom_m, top_m = extents_m(
        join_spans(object_of_node, spans_of(surveyed.segments.nodes.points))
    ).T
    whole_shares = np.interp(np.maximum(length_m, top_m - bottom_m), *_WHOLE_CROP_SHARE)
    embeddings = np.zeros((len(crops), encoder.size), np.float32)
    order = sorted(range(len(crops)), key=crops.__getitem__)
    views = look([crops[number] for number in order], surveyed.frames, encoder, stage, progress)
    for (window, patches), number in zip(views, order, strict=True):
        mask = surveyed.sightings[window.frame].masks(
            window, object_of_node, np.array([number]), patches.side
        )
        masked, whole = encoder.pool(patches, np.vstack([mask, np.ones_like(mask)]))
        embeddings[number] = masked + whole_shares[number] * (whole - masked)
    return unit(embeddings)


def _crops(
    frame: int, sighting: Sighting, object_of_node: Array, sizes: Array
) -> Iterator[tuple[int, float, Window]]:
    """Each object in a frame, how whole, large and sharp it is there, and the window around it."""
    shown = object_of_node[sighting.nodes] >= 0
    present, slots = np.unique(object_of_node[sighting.nodes[shown]], return_inverse=True)
    low, high = np.full((len(present), 2), np.inf), np.zeros((len(present), 2))
    np.minimum.at(low, slots, sighting.pixels[shown])
    np.maximum.at(high, slots, sighting.pixels[shown])
    limits = np.array([sighting.width, sighting.height])
    cut_off = ((low < _EDGE_PX) | (high > limits - _EDGE_PX)).any(axis=1)
    detail = np.minimum(np.bincount(slots, sighting.areas_px[shown]) / _SHARP_PX, 1) ** 0.4
    scores = np.bincount(slots) / sizes[present] * detail * sighting.clarity * np.where(cut_off, 0.7, 1)
    sides = np.clip(_MARGIN * (high - low).max(axis=1) + 2 * _EDGE_PX, _SMALLEST_PX, limits.max())[:, None]
    spare = limits - sides
    corners = np.clip((low + high - sides) / 2, np.minimum(spare, 0) / 2, np.maximum(spare, spare / 2))
    windows = (Window(frame, *window) for window in np.hstack([corners, sides]).astype(int).tolist())
    return zip(present.tolist(), scores.tolist(), windows, strict=True)
