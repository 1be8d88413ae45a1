"""The object's mask in every frame that shows it (GASE, section 3.1).

Its Gaussians are drawn into the frame, with an occlusion test, and SAM 2's best-fitting mask of a close-up is
taken. Where none fits, the mask of the most similar view is tracked there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from sage_nav.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.semantics.masks import Look, Segmenter
from sage_nav.settings import Device
from sage_nav.splats import Gaussians
from sage_nav.twin.edges import settled
from sage_nav.twin.prompting import fit, prompted, prompted_again
from sage_nav.twin.sightings import Sighter, Sighting, Window
from sage_nav.twin.spot import Spot
from sage_nav.twin.voting import reselected

_LEAST_FIT = 0.35
_ZOOM, _TIGHTEST_ZOOM = 1.5, 1.1  # a close-up's width over the object's
_VOTERS = 16  # frames, at most


class Outline(NamedTuple):
    index: int  # type: ignore[assignment]  # of the frame
    mask: Array  # [H, W] bool
    source: Literal["prompted", "tracked", "projected"]


class _Closeup(NamedTuple):
    window: Window
    look: Look


class Outliner:
    def __init__(self, gaussians: Gaussians, frames: Capture, segmenter: Segmenter, device: Device) -> None:
        """`gaussians` are the map's, and the frames are posed in its frame."""
        self._frames, self._segmenter = frames, segmenter
        self._sighter = Sighter(gaussians, frames, device)
        self._closeups: dict[int, _Closeup] = {}  # of the voters

    def corrected(self, spot: Spot, progress: Progress | None) -> Spot:
        """The selection as the masks have it, in a few frames from all over the capture."""
        shown = [each.index for each in self._sighter.sightings(spot, self._sighter.facing(spot))]
        voters, masks = shown[:: len(shown) // _VOTERS + 1], []
        for sighting in self._sighter.sightings(spot, tracked(voters, "checking the selection", progress)):
            self._closeups[sighting.index] = self._closeup(sighting)
            # The frame's depth is judged by the selection, and would only confirm it.
            if (mask := self._prompted(replace(sighting, nearness=0 * sighting.nearness))) is not None:
                masks.append((sighting.frame, mask))
        return reselected(spot, masks)

    def find(self, spot: Spot, progress: Progress | None) -> list[Outline]:
        found, gaps, facing = [], [], self._sighter.facing(spot)
        for sighting in self._sighter.sightings(spot, tracked(facing, "finding masks", progress)):
            if (mask := self._prompted(sighting)) is None:
                gaps.append(sighting.index)
            else:
                found.append(Outline(sighting.index, mask, "prompted"))
        if not found:
            raise BadInput(
                "no frame of the capture shows the object: give the one that the map was built from"
            )
        unfound = self._sighter.sightings(spot, tracked(gaps, "tracking masks", progress))
        found += [self._tracked(sighting, found, spot) for sighting in unfound]
        return sorted(found, key=lambda outline: outline.index)

    def _prompted(self, sighting: Sighting) -> Array | None:
        """Twice, since the first mask has a truer box than the map's outline."""
        window, look = self._closeup(sighting)
        first = prompted(self._segmenter, look, sighting.expected[window])
        if (mask := _accepted(first, sighting, window)) is None:
            return None
        return _accepted((first + prompted_again(self._segmenter, look, mask[window])) / 2, sighting, window)

    def _tracked(self, sighting: Sighting, found: Sequence[Outline], spot: Spot) -> Outline:
        poses = self._frames.world_from_camera
        source = min(found, key=lambda each: _unlikeness(poses[sighting.index], poses[each.index]))
        [seen] = self._sighter.sightings(spot, [source.index])
        known, (window, look) = self._closeup(seen), self._closeup(sighting)
        mask = _accepted(self._segmenter.track(known.look, source.mask[known.window], look), sighting, window)
        if mask is None:
            return Outline(sighting.index, sighting.expected, "projected")
        return Outline(sighting.index, mask, "tracked")

    def _closeup(self, sighting: Sighting) -> _Closeup:
        """A look is most of the cost, so an earlier one serves while the object is well inside it."""
        kept = self._closeups.get(sighting.index)
        if kept and _holds(kept.window, sighting.window(_TIGHTEST_ZOOM)):
            return kept
        window = sighting.window(_ZOOM)
        return _Closeup(window, self._segmenter.look(sighting.frame.rgb[window]))


def _accepted(logits: Array, sighting: Sighting, window: Window) -> Array | None:
    """The mask in the whole frame, with its edge settled, if it is about where the map expects it."""
    if fit(logits > 0, sighting.expected[window]) < _LEAST_FIT:
        return None
    mask = settled(logits, sighting.frame.rgb[window], sighting.nearness[window])
    return sighting.in_frame(mask, window) if mask.any() else None


def _holds(outer: Window, inner: Window) -> bool:
    return all(a.start <= b.start and b.stop <= a.stop for a, b in zip(outer, inner, strict=True))


def _unlikeness(a: Array, b: Array) -> float:
    """Of two camera poses: a metre counts about as much as a radian."""
    return float(np.linalg.norm(a[:3, 2:] - b[:3, 2:]))
