"""Refuses footage that cannot be mapped, and says how to film again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from sage_nav.capture.images import read_image
from sage_nav.capture.video.breaks import find_breaks, on_lines
from sage_nav.capture.video.decoding import fitted
from sage_nav.capture.video.matching import Matches
from sage_nav.capture.video.placing import Placement
from sage_nav.capture.video.stills import Still
from sage_nav.errors import BadInput, require
from sage_nav.geometry import Array

FEWEST_FRAMES = 5
_SAMPLES, _SAMPLE_PX, _TILE_PX = 40, 480, 40
_FLAT_PX = 2.0  # within which a homography explains a match
_SHORTEST_WALK = 0.35  # of the usual depth; an arm that swings round moves less
_LONGEST_STEP = 1.0  # between picked frames of a video, in their depths; 0.05 is usual
_WIDEST_DEPTHS = 30  # the far views over the near ones; within a building it is under 10
_BLURRED = (
    "the pictures are blurred: walk and turn at half the speed, switch on more light, wipe the lens, "
    "and let the camera focus before you start"
)
_TEXTURELESS = (
    "the pictures show too little texture: step back from bare walls, keep furniture, door frames and the "
    "floor in view, switch on more light, and put papers or rugs on what is bare"
)
_ON_THE_SPOT = (
    "the camera only turns on the spot, or hardly moves, and depth cannot be told from one place: "
    "walk a few metres through the room while you film, and step sideways as you turn"
)
_APART = (
    "the views overlap too little: turn slowly, keep half of each view in the next, "
    "and let every stream see a place that another sees"
)
_BROKEN = (
    "a bare wall, or a pattern that repeats such as tiles or planks, may have filled the picture: "
    "film again more slowly, with furniture or door frames in every view"
)
_WRONG_POSES = (
    "the poses do not fit the pictures: check that they are camera-to-world with optical axes (x right, "
    "y down, z forward) and in the pictures' order, or give the folder of pictures alone"
)


def check_matches(stills: Sequence[Still], matches: Matches) -> None:
    if len({(still.stream, still.frame) for still in stills}) < FEWEST_FRAMES:
        cause = _fault_of_pictures(stills) or f"it is too short, or {_ON_THE_SPOT}"
        raise BadInput(f"the footage has under {FEWEST_FRAMES} distinct views; {cause}")
    if not len(matches.pairs):
        raise BadInput(f"no two frames match; {_fault_of_pictures(stills) or _APART}")
    if _share_without_parallax(matches) > 0.9:
        raise BadInput(_fault_of_pictures(stills) or _ON_THE_SPOT)


def check_placement(stills: Sequence[Still], placement: Placement, matches: Matches) -> None:
    placed = placement.placed
    if stills[0].world_from_camera is not None and _share_on_lines(stills, placement, matches) < 0.5:
        raise BadInput(_WRONG_POSES)
    if len(placed) < max(FEWEST_FRAMES, len(stills) / 2):
        share = len(placed) / len(stills)
        raise BadInput(f"only {share:.0%} of the frames could be placed; {advice_on_rest(stills, placement)}")
    eyes = placement.world_from_camera[:, :3, 3]
    seers, seen = placement.sightings.T
    ranges = np.linalg.norm(placement.points[seen] - eyes[seers], axis=1)
    if stills[0].world_from_camera is None:
        for at in find_breaks(stills, matches, placement.world_from_camera, placement.lenses):
            raise BadInput(f"the camera's track breaks at {stills[at].name}; {_BROKEN}")
        _check_unbroken(stills, eyes, seers, ranges)
    usual_depth = np.nanmedian(ranges)
    walk = 2 * np.percentile(np.linalg.norm(eyes[placed] - eyes[placed].mean(axis=0), axis=1), 90)
    if not walk > _SHORTEST_WALK * usual_depth:
        raise BadInput(_ON_THE_SPOT)


def _check_unbroken(stills: Sequence[Still], eyes: Array, seers: Array, ranges: Array) -> None:
    """False matches join stretches of a walk at the wrong place or size, and each still looks well placed."""
    depths, seeing = np.full(len(stills), np.nan), np.unique(seers[np.isfinite(ranges)])
    depths[seeing] = ndimage.median(ranges, seers, seeing)
    steps = np.linalg.norm(np.diff(eyes, axis=0), axis=1) / np.minimum(depths[:-1], depths[1:])
    for before, still, step in zip(stills, stills[1:], steps, strict=False):
        is_close = still.is_filmed and still.face is None  # panoramas may lie metres apart
        if is_close and still.stream == before.stream and step > _LONGEST_STEP:
            raise BadInput(f"the camera's track breaks at {still.name}; {_BROKEN}")
    near, far = np.nanpercentile(depths, (5, 95))
    if far > _WIDEST_DEPTHS * near:
        raise BadInput(f"parts of the walk come out at very different sizes; {_BROKEN}")


def advice_on_rest(stills: Sequence[Still], placement: Placement) -> str:
    """Why the stills that were not placed may have failed."""
    rest = np.setdiff1d(np.arange(len(stills)), placement.placed)
    return _fault_of_pictures([stills[index] for index in rest]) or _APART


def _fault_of_pictures(stills: Sequence[Still]) -> str | None:
    looks = [_look_at(read_image(still.path, "L")) for still in stills[:: len(stills) // _SAMPLES + 1]]
    texture, sharpness = np.median(looks, axis=0)
    return _TEXTURELESS if texture < 0.2 else _BLURRED if sharpness < 1.45 else None


def _look_at(grey: Array) -> tuple[float, float]:
    """The share of the picture with an edge in it; and how much a blur flattens its edges, along the axis
    where that is least. What is blurred already changes little."""
    cv2 = require("cv2", "video")
    grey = cv2.resize(np.float32(grey), fitted(grey.shape[::-1], _SAMPLE_PX), interpolation=cv2.INTER_AREA)
    fine, coarse = (np.abs(np.gradient(cv2.GaussianBlur(grey, (0, 0), sigma))) for sigma in (1, 3))
    has_edge = cv2.dilate(coarse.max(axis=0), np.ones((_TILE_PX, _TILE_PX))) > 0.7  # grey levels a pixel
    steepest = [np.percentile(slopes, 99.5, axis=(1, 2)) + 1e-3 for slopes in (fine, coarse)]
    return float(has_edge.mean()), float((steepest[0] / steepest[1]).min())


def _share_without_parallax(matches: Matches) -> float:
    """Of the pairs that match well, those that a homography explains, as it does after a mere turn."""
    cv2 = require("cv2", "video")
    pixels, pairs = matches.pixels_by_still(), [pair for pair in matches.by_pair() if len(pair[2]) >= 60]
    is_flat = []
    for a, b, features in pairs[:: len(pairs) // (2 * _SAMPLES) + 1]:
        ends = pixels[a][features[:, 0]], pixels[b][features[:, 1]]
        on_plane = cv2.findHomography(*ends, cv2.RANSAC, _FLAT_PX, maxIters=100)[1]
        is_flat.append(np.count_nonzero(on_plane) > 0.85 * len(features))
    return float(np.mean(is_flat)) if is_flat else 0.0


def _share_on_lines(stills: Sequence[Still], placement: Placement, matches: Matches) -> float:
    """Of the matches, those whose two rays lie in one plane with the two cameras."""
    fits = [each for _, _, each in on_lines(stills, matches, placement.world_from_camera)]
    return float(np.concatenate([np.zeros(1, bool), *fits]).mean())
