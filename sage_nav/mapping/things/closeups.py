"""Looks at each object by itself, in crops that it fills."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_members, unit
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.things.lifting import Retake, look
from sage_nav.mapping.things.sightings import Sighting, Window
from sage_nav.mapping.things.survey import Survey
from sage_nav.semantics import Encoder

_MARGIN, _EDGE_PX = 1.3, 8
_SMALLEST_PX = 64  # a smaller crop is a blur that resembles anything
_SHARP_PX = 110**2  # an object this large in a frame has all the detail that the encoder takes in
_FEWEST_PX, _WELL_SEEN_PX = 500, 3000  # in the view that shows it largest
_RETAKE_ZOOM = 3.0  # a model's textures hold about this much more detail than its survey shows
_OTHER_VIEW = 0.6  # views whose directions differ by this, as unit vectors, tell different things
_WHOLE_CROP_SHARE = (0.0, 1.0), (0.2, 0.65)  # where an object is this much of what the crop shows of things


@dataclass(frozen=True)
class Closeups:
    surveyed: Survey
    encoder: Encoder
    retake: Retake | None = None
    progress: Progress | None = None

    @property
    def _zoom(self) -> float:
        return _RETAKE_ZOOM if self.retake else 1.0

    def can_make_out(self, object_of_node: Array) -> Array:
        """[K] whether any view shows each large enough to tell what it is."""
        return self._largest_px(object_of_node) >= _FEWEST_PX

    def trusted(self, embeddings: Array, object_of_node: Array) -> Array:
        """[K, D] of length 1, but shorter for things seen only from afar, which so match any words less."""
        doubt = np.log(np.maximum(_WELL_SEEN_PX / self._largest_px(object_of_node), 1))
        return (unit(embeddings) * (1 - 0.06 * doubt[:, None])).astype(np.float32)

    def _largest_px(self, object_of_node: Array) -> Array:
        """[K] the area of each object in the view that shows it largest."""
        largest = np.zeros(object_of_node.max() + 2)
        for sighting in self.surveyed.sightings:
            areas_px = np.bincount(object_of_node[sighting.nodes] + 1, sighting.areas_px, len(largest))
            np.maximum(largest, areas_px, out=largest)
        return largest[1:] * self._zoom**2

    def choose(self, object_of_node: Array, count: int) -> list[list[Window]]:
        """For each object, up to so many windows that show it well from different sides, best first."""
        sizes, sightings = np.bincount(object_of_node + 1)[1:], self.surveyed.sightings
        table = np.vstack(
            [self._windows(frame, seen, object_of_node, sizes) for frame, seen in enumerate(sightings)]
        )
        eyes, chosen = np.array([sighting.eye for sighting in sightings]), []
        members = group_members(object_of_node, len(sizes))
        for rows, own in zip(group_members(table[:, 0], len(sizes)), members, strict=True):
            windows = table[rows, 2:].astype(int)
            sides = unit(eyes[windows[:, 0]] - self.surveyed.segments.nodes.points[own].mean(axis=0))
            chosen.append([Window(*windows[k].tolist()) for k in _varied(table[rows, 1], sides, count)])
        return chosen

    def embed(self, windows: list[list[Window]], object_of_node: Array, stage: str) -> Array:
        """[K, D] for each object, the sum of the unit embeddings of its windows.

        The encoder is at its best on a whole picture, but a crop also shows whatever stands near.
        """
        sums = np.zeros((len(windows), self.encoder.size), np.float32)
        shots = sorted((window, number) for number, own in enumerate(windows) for window in own)
        in_order = [window for window, _ in shots]
        views = look(in_order, self.surveyed.frames, self.encoder, stage, self.progress, self.retake)
        for (window, patches), (_, number) in zip(views, shots, strict=True):
            sighting = self.surveyed.sightings[window.frame]
            mask = sighting.masks(window, object_of_node, np.array([number]), patches.side)
            masked, whole = self.encoder.pool(patches, np.vstack([mask, np.ones_like(mask)]))
            shown = np.where(sighting.inside(window), object_of_node[sighting.nodes], -1)
            own_share = sighting.areas_px @ (shown == number) / max(sighting.areas_px @ (shown >= 0), 1)
            sums[number] += unit(masked + np.interp(own_share, *_WHOLE_CROP_SHARE) * (whole - masked))
        return sums

    def _windows(self, frame: int, sighting: Sighting, object_of_node: Array, sizes: Array) -> Array:
        """[M, 6] each object in a frame, how whole, large and sharp it is there, and the window around it."""
        shown = object_of_node[sighting.nodes] >= 0
        present, slots = np.unique(object_of_node[sighting.nodes[shown]], return_inverse=True)
        low, high = np.full((2, len(present)), np.inf, np.float32), np.zeros((2, len(present)), np.float32)
        for axis, along in enumerate(sighting.pixels[shown].T):
            np.minimum.at(low[axis], slots, along)
            np.maximum.at(high[axis], slots, along)
        limits = np.array([[sighting.width], [sighting.height]])
        cut_off = ((low < _EDGE_PX) | (high > limits - _EDGE_PX)).any(axis=0)
        detail = (
            np.minimum(np.bincount(slots, sighting.areas_px[shown]) * self._zoom**2 / _SHARP_PX, 1) ** 0.4
        )
        scores = np.bincount(slots) / sizes[present] * detail * sighting.clarity * np.where(cut_off, 0.7, 1)
        sides = _MARGIN * (high - low).max(axis=0) + 2 * _EDGE_PX
        sides = np.clip(sides, _SMALLEST_PX / self._zoom, limits.max())
        spare = limits - sides
        corners = np.clip((low + high - sides) / 2, np.minimum(spare, 0) / 2, np.maximum(spare, spare / 2))
        return np.column_stack([present, scores, np.full(len(present), frame), corners.T, sides])


def _varied(scores: Array, sides: Array, count: int) -> Iterator[int]:
    """The best, and then the best of what is unlike it. A view much worse than the best only misleads."""
    left = np.where(scores > 0.4 * scores.max(), scores, 0)
    for _ in range(min(count, int(np.count_nonzero(left)))):
        best = int(left.argmax())
        yield best
        left = left * np.interp(np.linalg.norm(sides - sides[best], axis=1), (0, _OTHER_VIEW), (0.5, 1))
        left[best] = 0
