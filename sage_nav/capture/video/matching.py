"""Which pixels of different stills show the same spot."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.capture.features import find_features, match_features, root_sift
from sage_nav.capture.images import read_image
from sage_nav.capture.odometry.places import similar_views
from sage_nav.capture.shots import Progress
from sage_nav.capture.video.stills import Still
from sage_nav.capture.video.tracking import Corners
from sage_nav.errors import require
from sage_nav.geometry import Array

_FEWEST_MATCHES = 15
_OFF_LINE_PX = 2.5
_FEATURES, _FEATURES_OF_A_PLACE = 1500, 500
_STRIDES = (1, 2, 3, 4, 6, 9)  # between stills of one stream
_LOOK_ALIKES = 6
_CORNERS, _FEWEST_SIGHTINGS, _AMPLE_SIGHTINGS = 120, 3, 10
_FOLLOWED, _WELL_FOLLOWED = 30, 60  # corners that a still shares with the next; with those on both sides
_WITNESSES, _WITNESS_PX, _STRETCH = 3, 100, 0.3
_NO_MATCHES = np.zeros((0, 2), np.uint32)


class Matches(NamedTuple):
    """Flat arrays, so that they can be stored."""

    pixels: Array  # [F, 2] the features of all stills
    feature_counts: Array  # [stills]
    pairs: Array  # [P, 2] stills
    features: Array  # [M, 2] for all pairs; each is an index among its still's own features
    match_counts: Array  # [P]
    is_far: Array  # [P] not neighbours in a stream, so perhaps two places that look alike
    is_followed: Array  # [P] corners were followed all the way from the one still to the other
    is_solid: Array  # [P] no one plane explains the matches, as it would on a floor or wall that repeats

    def pixels_by_still(self) -> list[Array]:
        return np.split(self.pixels, np.cumsum(self.feature_counts)[:-1])

    def by_pair(self) -> Iterator[tuple[int, int, Array]]:
        ends = np.cumsum(self.match_counts)
        for (a, b), count, end in zip(self.pairs.tolist(), self.match_counts, ends, strict=True):
            yield a, b, self.features[end - count : end]


def match_stills(stills: Sequence[Still], progress: Progress) -> Matches:
    """A still's features are its followed corners, and then its SIFT features."""
    corners = _best_corners(stills)
    sift_pixels, descriptors = _sift_features(stills, corners, progress)
    pixels = [
        np.vstack([own.places * still.lens.intrinsics[4:] - 0.5, sift], dtype=np.float32)
        for still, own, sift in zip(stills, corners, sift_pixels, strict=True)
    ]
    stretches = _followed_stretches(corners, stills)
    candidates, matched = _candidates(stills, descriptors), {}
    for done, (a, b) in enumerate(candidates, 1):
        alike = np.column_stack(match_features(root_sift(descriptors[a]), root_sift(descriptors[b])))
        alike += np.array([len(corners[a].ids), len(corners[b].ids)])
        followed = corners[a].shared_with(corners[b]) if stills[a].stream == stills[b].stream else _NO_MATCHES
        if stretches[a] == stretches[b] and not _are_far(stills[a], stills[b]):
            alike = alike[_moves_as(_ends(pixels, a, b, alike), _ends(pixels, a, b, followed))]
        features = np.vstack([followed, alike[_on_epipolar_lines(*_ends(pixels, a, b, alike))]])
        if len(features) >= _FEWEST_MATCHES:
            matched[a, b] = features.astype(np.uint32)
        progress("matching views", done, len(candidates))
    return Matches(
        np.concatenate(pixels),
        np.array([len(some) for some in pixels]),
        np.array(list(matched), int).reshape(-1, 2),
        np.concatenate([_NO_MATCHES, *matched.values()]),
        np.array([len(features) for features in matched.values()], int),
        np.array([_are_far(stills[a], stills[b]) for a, b in matched], bool),
        np.array([stretches[a] == stretches[b] for a, b in matched], bool),
        np.array([_is_solid(*_ends(pixels, a, b, f)) for (a, b), f in matched.items()], bool),
    )


def _ends(pixels: Sequence[Array], a: int, b: int, features: Array) -> Array:
    """[2, M, 2] the pixels of matches in both stills."""
    return np.array([pixels[a][features[:, 0]], pixels[b][features[:, 1]]])


def _followed_stretches(corners: Sequence[Corners], stills: Sequence[Still]) -> Array:
    """[N] a number that stills share if corners were followed all the way between them."""
    holds = [
        stills[at].stream == stills[at + 1].stream and len(before.shared_with(after)) >= _FOLLOWED
        for at, (before, after) in enumerate(itertools.pairwise(corners))
    ]
    return np.cumsum(np.logical_not([True, *holds]))


def _moves_as(matched: Array, followed: Array) -> Array:
    """[M] whether each match moves as a corner near it does. One with the next tile's twin does not."""
    if followed.shape[1] < _WITNESSES or not matched.size:
        return np.zeros(matched.shape[1], bool)
    apart_px, near = cKDTree(followed[0]).query(matched[0], _WITNESSES)
    misses_px = np.linalg.norm(
        np.diff(followed, axis=0)[0][near] - np.diff(matched, axis=0)[0][:, None], axis=2
    )
    return (misses_px < _OFF_LINE_PX + _STRETCH * apart_px.clip(max=_WITNESS_PX)).any(axis=1)


def _best_corners(stills: Sequence[Still]) -> list[Corners]:
    """Those that are among the surest of any still that shows them, so faint ones only where all are."""
    best = []
    for _, stream in itertools.groupby(stills, lambda still: still.stream):
        corners = [still.corners for still in stream]
        ids, _, doubts_px = map(np.concatenate, zip(*corners, strict=True))
        counts = np.bincount(ids)
        doubts = np.bincount(ids, doubts_px) / counts.clip(1) / np.sqrt(counts.clip(1, _AMPLE_SIGHTINGS))
        is_kept = np.zeros(len(counts), bool)
        for own in corners:
            lasting = own.ids[counts[own.ids] >= _FEWEST_SIGHTINGS]
            is_kept[lasting[np.argsort(doubts[lasting])[:_CORNERS]]] = True
        best += [own.take(is_kept[own.ids]) for own in corners]
    return best


def _sift_features(
    stills: Sequence[Still], corners: Sequence[Corners], progress: Progress
) -> tuple[list[Array], list[Array]]:
    """Pixels and descriptors. Where corners carry the walk, every second still is enough to know a place."""
    pixels, descriptors = [], []
    for index, still in enumerate(stills):
        is_between = still.frame % 2 and index + 1 < len(stills) and stills[index + 1].stream == still.stream
        if is_between and len(corners[index - 1].shared_with(corners[index + 1])) >= _WELL_FOLLOWED:
            found = np.zeros((0, 2)), np.zeros((0, 128), np.uint8)
        else:
            found = find_features(read_image(still.path, "L"), _FEATURES)
        pixels.append(found[0].astype(np.float32))
        descriptors.append(found[1])
        progress("finding features", index + 1, len(stills))
    return pixels, descriptors


def _are_far(a: Still, b: Still) -> bool:
    return a.stream != b.stream or abs(a.frame - b.frame) > _STRIDES[-1]


def _is_solid(pixels_a: Array, pixels_b: Array) -> bool:
    cv2 = require("cv2", "video")
    on_plane = cv2.findHomography(pixels_a, pixels_b, cv2.RANSAC, 2 * _OFF_LINE_PX, maxIters=100)[1]
    return bool(len(pixels_a) - np.count_nonzero(on_plane) >= _FEWEST_MATCHES)


def _on_epipolar_lines(pixels_a: Array, pixels_b: Array) -> Array:
    """Indices. OpenCV sheds the outliers many times faster than COLMAP does."""
    if len(pixels_a) < _FEWEST_MATCHES:
        return np.zeros(0, int)
    cv2 = require("cv2", "video")
    return np.flatnonzero(
        cv2.findFundamentalMat(pixels_a, pixels_b, cv2.FM_RANSAC, _OFF_LINE_PX, 0.999, 500)[1]
    )


def _candidates(stills: Sequence[Still], descriptors: Sequence[Array]) -> list[tuple[int, int]]:
    """Neighbours in time, and look-alikes, which close loops and tie the streams together."""
    pairs = {
        (a, a + stride)
        for stride in _STRIDES
        for a, (first, second) in enumerate(zip(stills, stills[stride:], strict=False))
        if (first.stream, first.face) == (second.stream, second.face)
    }
    strongest = [some[:_FEATURES_OF_A_PLACE] for some in descriptors]
    pairs |= set(similar_views(strongest, _LOOK_ALIKES, apart=4))
    instants = [(still.stream, still.frame) for still in stills]
    return sorted((a, b) for a, b in pairs if instants[a] != instants[b])
