"""A second look at each object, in a crop that it fills."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.mapping.lifting import look
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sightings import Window
from sage_nav.mapping.surfels import unit
from sage_nav.mapping.survey import Survey
from sage_nav.semantics import Encoder

_MARGIN = 1.3
_SMALLEST_PX = 64
_SHARP_PX = 120**2  # an object this large in a frame has all the detail that the encoder takes in
_VIEWS = 1


def embed_closeups(
    surveyed: Survey, object_of_node: Array, encoder: Encoder, progress: Progress | None = None
) -> Array:
    """[K, D] unit embeddings; zero for an object that no frame shows."""
    crops = best_crops(surveyed, object_of_node)
    sums = np.zeros((object_of_node.max() + 1, encoder.size), np.float32)
    views = look([window for window, _ in crops], surveyed.frames, encoder, "looking at objects", progress)
    for (window, patches), (_, number) in zip(views, crops, strict=True):
        mask = surveyed.sightings[window.frame].masks(
            window, object_of_node, np.array([number]), patches.side
        )
        sums[number] += encoder.pool(patches, np.vstack([mask, np.ones_like(mask)])).sum(axis=0)
    return unit(sums)


def best_crops(surveyed: Survey, object_of_node: Array) -> list[tuple[Window, int]]:
    """Windows, in the order of the frames, and the object that each is for."""
    sizes = np.bincount(object_of_node + 1)[1:]
    options: dict[int, list[tuple[float, Window]]] = defaultdict(list)
    for frame, sighting in enumerate(surveyed.sightings):
        shown = object_of_node[sighting.nodes] >= 0
        present, slots = np.unique(object_of_node[sighting.nodes[shown]], return_inverse=True)
        if not len(present):
            continue
        low, high = (
            np.column_stack([extreme(axis, slots, range(len(present))) for axis in sighting.pixels[shown].T])
            for extreme in (ndimage.minimum, ndimage.maximum)
        )
        limits = np.array([sighting.width, sighting.height])
        cut_off = ((low < 8) | (high > limits - 8)).any(axis=1)
        detail = np.minimum(np.bincount(slots, sighting.areas_px[shown]) / _SHARP_PX, 1) ** 0.4
        scores = np.bincount(slots) / sizes[present] * detail * sighting.clarity * np.where(cut_off, 0.7, 1)
        sides = np.clip(_MARGIN * (high - low).max(axis=1) + 16, _SMALLEST_PX, limits.max())[:, None]
        spare = limits - sides
        corners = np.clip((low + high - sides) / 2, np.minimum(spare, 0) / 2, np.maximum(spare, spare / 2))
        windows = np.hstack([corners, sides]).astype(int).tolist()
        for number, score, window in zip(present.tolist(), scores.tolist(), windows, strict=True):
            options[number].append((score, Window(frame, *window)))
    return sorted((window, number) for number, found in options.items() for window in _apart(found))


def _apart(options: list[tuple[float, Window]]) -> list[Window]:
    """The best few, preferring frames that are not neighbours in the recording."""
    chosen: list[Window] = []
    while options and len(chosen) < _VIEWS:
        best = max(options)[1]
        chosen.append(best)
        options = [(s * (0.6 if abs(w.frame - best.frame) < 6 else 1), w) for s, w in options if w != best]
    return chosen
