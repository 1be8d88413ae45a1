"""Ties together the visits to one place, without being misled by places that only look alike."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from sage_nav.capture.video.matching import Matches
from sage_nav.capture.video.stills import Still
from sage_nav.geometry import Array

_BEST_PARTNERS = 2
_FEWEST_AGREEING = 8
_SLACK = 0.12  # of a point's range. What repeats more closely is twice in view, and so is never matched
_DRIFT = 0.02  # of the way that was walked between the visits
_NO_POINT = 2**64 - 1


def trusted_pairs(stills: Sequence[Still], matches: Matches) -> Array:
    """[P] those that give a walk its shape, against which the others are then judged.

    Only where nothing was followed must a look-alike be taken at its word. A panorama sees so much that
    something in it repeats, so beside its neighbours it has only those with which it is a best match.
    """
    trusted = ~matches.is_far | (matches.is_solid & ~matches.is_followed)
    instants = [(still.stream, still.frame) for still in stills]
    partners: defaultdict[tuple[int, int], Counter[tuple[int, int]]] = defaultdict(Counter)
    doubtful = []
    for row, (a, b) in enumerate(matches.pairs.tolist()):
        one, other = instants[a], instants[b]
        are_neighbours = one[0] == other[0] and abs(one[1] - other[1]) == 1
        if not are_neighbours and (stills[a].face, stills[b].face) != (None, None):
            partners[one][other] = partners[other][one] = partners[one][other] + matches.match_counts[row]
            doubtful.append((row, one, other))
    best = {instant: dict(counts.most_common(_BEST_PARTNERS)) for instant, counts in partners.items()}
    for row, one, other in doubtful:
        trusted[row] = matches.is_solid[row] and other in best[one] and one in best[other]
    return trusted


def close_loops(model: Any, matches: Matches, colmap: Any) -> None:
    """Joins the points of far pairs, where COLMAP's `model` has them about together already."""
    walked = _walked(model)
    for (a, b, features), is_far, is_solid in zip(
        matches.by_pair(), matches.is_far, matches.is_solid, strict=True
    ):
        if is_far and a + 1 in walked and b + 1 in walked:
            images = model.image(a + 1), model.image(b + 1)
            drift = _DRIFT * abs(walked[a + 1] - walked[b + 1]) if is_solid else 0.0
            misses = np.fmax(
                _misses(model, images, features, drift),
                _misses(model, images[::-1], features[:, ::-1], drift),
            )
            if np.sum(misses < 1) >= max(_FEWEST_AGREEING, np.isfinite(misses).sum() / 2):
                usual = np.median(misses[misses < 1])
                for pair in features[misses < min(2 * usual + 0.05, 1)].tolist():
                    _join(model, images, pair, colmap)


def _walked(model: Any) -> dict[int, float]:
    """By the id of each placed image."""
    ids = sorted(model.reg_image_ids())
    eyes = np.reshape([model.image(id_).projection_center() for id_ in ids], (-1, 3))
    return dict(
        zip(ids, np.linalg.norm(np.diff(eyes, axis=0, prepend=eyes[:1]), axis=1).cumsum(), strict=True)
    )


def _misses(model: Any, images: tuple[Any, Any], features: Array, drift: float) -> Array:
    """[M] how far the first image's points are from the second's rays, over what is allowed; or NaN."""
    first, second = images
    ids = [first.point2D(index).point3D_id for index in features[:, 0].tolist()]
    points = np.array([(np.nan,) * 3 if id_ == _NO_POINT else model.point3D(id_).xyz for id_ in ids])
    pixels = np.array([second.point2D(index).xy for index in features[:, 1].tolist()])
    rays = np.insert(second.camera.cam_from_img(pixels), 2, 1, axis=1)
    seen = second.cam_from_world() * points
    ranges = np.linalg.norm(seen, axis=1)
    expected = rays * (ranges / np.linalg.norm(rays, axis=1))[:, None]
    return np.linalg.norm(seen - expected, axis=1) / (_SLACK * ranges + drift)


def _join(model: Any, images: tuple[Any, Any], features: list[int], colmap: Any) -> None:
    ids = [image.point2D(index).point3D_id for image, index in zip(images, features, strict=True)]
    if ids[0] == ids[1]:
        return
    if _NO_POINT in ids:
        bare = ids.index(_NO_POINT)
        model.add_observation(ids[1 - bare], colmap.TrackElement(images[bare].image_id, features[bare]))
    else:
        model.merge_points3D(*ids)
