"""The object's mask in every frame that shows it (GASE, section 3.1).

Its Gaussians are drawn into the frame, with an occlusion test, and SAM 2's best-fitting mask is taken. Where
none fits, the mask of the most similar view is tracked there. Depth then settles what SAM 2 blurs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy import ndimage

from sage_nav.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, invert, transform_points
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.semantics.masks import Look, Segmenter
from sage_nav.settings import Device
from sage_nav.splats import Gaussians, make_renderer
from sage_nav.twin.backings import Backing
from sage_nav.twin.spot import Spot, object_rows
from sage_nav.twin.tsdf import sight

SAME_DEPTH_M = 0.05
_FEWEST_PX = 30
_LEAST_FIT = 0.5
_REACH_M = 0.25  # how much of the object the map may have missed
_ON_SURFACE_M, _ON_PLANE_M = 0.025, 0.015
_PROMPT_POINTS = 3
_DRIFT_PX, _FEWEST_VOTES = 3, 3
_LOOKS_KEPT = 16


class Outline(NamedTuple):
    index: int  # type: ignore[assignment]  # of the frame
    mask: Array  # [H, W] bool
    source: Literal["prompted", "tracked", "projected"]


class Evidence(NamedTuple):
    """What the map and a frame's depth say of its pixels, each [H, W] bool."""

    silhouette: Array  # the object as the map has it
    surely: Array
    surely_not: Array

    def fit(self, mask: Array) -> float:
        """Tversky's index. To miss what the map has is worse than to add what it lacks."""
        expected = self.silhouette & ~self.surely_not
        missed, added = (expected & ~mask).sum(), (mask & ~self.silhouette).sum()
        return float((expected & mask).sum() / max((expected & mask).sum() + missed + 0.4 * added, 1))

    def settled(self, mask: Array) -> Array:
        return (mask | self.surely) & ~self.surely_not


class Outliner:
    def __init__(self, gaussians: Gaussians, frames: Capture, segmenter: Segmenter, device: Device) -> None:
        """`gaussians` are the map's, and the frames are posed in its frame."""
        self._frames, self._segmenter = frames, segmenter
        self._renderer = make_renderer(
            replace(gaussians, object_ids=np.arange(len(gaussians), dtype=np.int32)), device
        )
        self._look = lru_cache(_LOOKS_KEPT)(lambda index: segmenter.look(frames[index].rgb))

    def find(self, spot: Spot, backings: Sequence[Backing], progress: Progress | None) -> list[Outline]:
        """The masks as SAM 2 has them."""
        found, gaps = [], []
        for index in tracked(_facing(self._frames, spot.points[::10]), "finding masks", progress):
            if evidence := self._evidence(index, spot, backings):
                mask = max(_proposals(self._segmenter, self._look(index), evidence), key=evidence.fit)
                if evidence.fit(mask) >= _LEAST_FIT:
                    found.append(Outline(index, mask, "prompted"))
                else:
                    gaps.append((index, evidence))
        if not found:
            raise BadInput(
                "no frame of the capture shows the object: give the one that the map was built from"
            )
        for index, evidence in tracked(gaps, "tracking masks", progress):
            poses = self._frames.world_from_camera
            sure = (outline for outline in found if outline.source != "projected")
            known = min(sure, key=lambda each: _unlikeness(poses[index], poses[each.index]))
            mask = self._segmenter.track(self._look(known.index), known.mask, self._look(index))
            if evidence.fit(mask) >= _LEAST_FIT:
                found.append(Outline(index, mask, "tracked"))
            else:
                found.append(Outline(index, evidence.silhouette, "projected"))
        return sorted(found, key=lambda outline: outline.index)

    def reselected(self, spot: Spot, outlines: Sequence[Outline]) -> Spot:
        """The object gains surface of no object that most masks hold, and loses what nearly all leave out."""
        index, (seen, inside, outside) = PointIndex(spot.discs.means), np.zeros((3, len(spot.own)))
        for outline in (each for each in outlines if each.source != "projected"):
            rows, pixels, ahead_m = sight(index, self._frames[outline.index])
            shown = np.abs(ahead_m) < SAME_DEPTH_M
            seen[rows] += shown
            inside[rows] += shown & ndimage.binary_erosion(outline.mask)[pixels]
            outside[rows] += shown & ~ndimage.binary_dilation(outline.mask, iterations=_DRIFT_PX)[pixels]
        lost = (seen >= _FEWEST_VOTES) & (outside > 0.8 * seen)
        return replace(
            spot, own=(spot.own & ~lost) | ((object_rows(spot.discs) == -1) & (inside > 0.6 * seen))
        )

    def settled(self, spot: Spot, backings: Sequence[Backing], outlines: Sequence[Outline]) -> list[Outline]:
        pairs = ((each, self._evidence(each.index, spot, backings)) for each in outlines)
        settled = [
            each._replace(mask=evidence.settled(each.mask)) if evidence else each for each, evidence in pairs
        ]
        return [each for each in settled if each.mask.any()]

    def _evidence(self, index: int, spot: Spot, backings: Sequence[Backing]) -> Evidence | None:
        """None where the map or the frame's own depth has the object hidden."""
        drawn = self._renderer.render(
            self._frames.world_from_camera[index], self._frames.intrinsics, object_ids=True
        )
        silhouette = np.isin(np.asarray(drawn.object_ids), spot.rows[spot.own], kind="table")
        if silhouette.sum() < _FEWEST_PX:
            return None
        evidence = _by_depth(self._frames[index], silhouette, spot, backings)
        return evidence if (silhouette & ~evidence.surely_not).sum() >= _FEWEST_PX else None


def _facing(frames: Capture, points: Array) -> list[int]:
    """The frames in whose field of view some of the points lie. No image is read."""
    lens, facing = frames.intrinsics, []
    for index, pose in enumerate(frames.world_from_camera):
        local = transform_points(invert(pose), points)
        pixels = lens.project(local[local[:, 2] > 0])
        if ((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1).any():
            facing.append(index)
    return facing


def _by_depth(frame: Frame, silhouette: Array, spot: Spot, backings: Sequence[Backing]) -> Evidence:
    read = frame.depth_m > 0
    points = transform_points(frame.world_from_camera, frame.intrinsics.rays() * frame.depth_m[..., None])
    near = read & spot.within(points, _REACH_M)
    away_m = np.full(read.shape, _REACH_M)
    away_m[near] = spot.distances_m(points[near], _REACH_M)
    behind = np.zeros_like(read)
    for backing in backings:
        if np.median(backing.heights_m(spot.points)) > _ON_PLANE_M:
            behind |= backing.heights_m(points) < _ON_PLANE_M
    is_on = away_m < _ON_SURFACE_M  # where the object meets a plane, depth cannot tell them apart
    return Evidence(
        silhouette, silhouette & is_on & ~behind, read & ((away_m >= _REACH_M) | (behind & ~is_on))
    )


def _proposals(segmenter: Segmenter, look: Look, evidence: Evidence) -> Array:
    """For the box of what shows, and points deep inside it and far apart."""
    shown = evidence.silhouette & ~evidence.surely_not
    pixels, depths = np.argwhere(shown)[:, ::-1], ndimage.distance_transform_edt(shown)[shown]
    points = pixels[[depths.argmax()]]
    while len(points) < _PROMPT_POINTS:
        apart = np.linalg.norm(pixels[:, None] - points, axis=2).min(axis=1)
        points = np.vstack([points, pixels[(apart * depths).argmax()]])
    return segmenter.propose(look, points, np.array([pixels.min(axis=0), pixels.max(axis=0)])).masks


def _unlikeness(a: Array, b: Array) -> float:
    """Of two camera poses: a metre counts about as much as a radian."""
    return float(np.linalg.norm(a[:3, 2:] - b[:3, 2:]))
