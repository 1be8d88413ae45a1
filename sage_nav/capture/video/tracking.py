"""Follows corners from frame to frame of a video.

A corner that is followed is never mistaken for its twin on the next tile, as one that is matched may be.
Optical flow finds it roughly, and its look says exactly where it is.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sage_nav.capture.video.looks import RADIUS_PX, fit_looks, looks_at
from sage_nav.errors import require
from sage_nav.geometry import Array

_CELL_PX = 20  # each holds about one corner
_FAINTEST = 0.02  # grey levels a pixel, squared, along a corner's weaker way
_MOST_EDGE_LIKE = 25  # the stronger way over the weaker
_FEWEST_LIKENESS, _FARTHEST_FIX_PX = 0.75, 2.5
_MOST_STRETCH = 1.5  # of a look, before it is taken afresh
_CUT = 0.25  # if a smaller share of the corners lasts, the next step starts from rest
_TWIN_REACH_PX, _OWN_PEAK_PX, _TWIN_LIKENESS = 23, 5, 0.93
_LEVELLING_PX = (31, 31)


class Corners(NamedTuple):
    ids: Array  # [N] a corner has the same in every frame that shows it
    places: Array  # [N, 2] shares of the picture's width and height
    doubts_px: Array  # [N] how far off the noise may have put each

    def take(self, chosen: Array) -> Corners:
        return Corners._make(column[chosen] for column in self)

    def shared_with(self, other: Corners) -> Array:
        """[M, 2] indices here and there."""
        return np.column_stack(np.intersect1d(self.ids, other.ids, True, True)[1:])


NO_CORNERS = Corners(np.zeros(0, int), np.zeros((0, 2)), np.zeros(0))


class _Followed(NamedTuple):
    ids: Array
    looks: Array
    warps: Array  # [N, 2, 3] from a look to the picture; the last column is the corner's pixel
    doubts_px: Array


class Tracker:
    def __init__(self) -> None:
        self._smooth = np.zeros((0, 0), np.float32)
        self._motion = np.eye(3)  # of the whole picture, in the last step
        self._next_id = 0
        self._followed = self._started(self._smooth, np.zeros((0, 2)))

    def follow(self, grey: Array) -> Corners:
        smooth = require("cv2", "video").GaussianBlur(np.float32(grey), (0, 0), 0.8)
        can_follow = smooth.shape == self._smooth.shape and len(self._followed.ids)
        old = self._carried_into(smooth) if can_follow else self._started(smooth, np.zeros((0, 2)))
        places = _new_corners(smooth, old.warps[:, :, 2])
        new = self._started(smooth, places[~_have_twins(smooth, places)])
        self._smooth, self._followed = (
            smooth,
            _Followed._make(map(np.concatenate, zip(old, new, strict=True))),
        )
        ids, _, warps, doubts_px = self._followed
        return Corners(ids, (warps[:, :, 2] + 0.5) / smooth.shape[::-1], doubts_px)

    def _started(self, smooth: Array, places: Array) -> _Followed:
        ids, looks = self._next_id + np.arange(len(places)), looks_at(smooth, places)
        warps = np.dstack([np.tile(np.eye(2), (len(places), 1, 1)), places])
        self._next_id += len(places)
        return _Followed(ids, looks, warps, fit_looks(smooth, looks, warps.copy())[1])

    def _carried_into(self, smooth: Array) -> _Followed:
        ids, looks, warps, _ = self._followed
        motion = _overall_motion(self._smooth, smooth, self._motion)
        flowed, is_found = _flow(self._smooth, smooth, warps[:, :, 2].astype(np.float32), motion)
        warps = np.dstack([_stretches(motion, warps[:, :, 2]) @ warps[:, :, :2], flowed])
        likeness, doubts_px = fit_looks(smooth, looks, warps)
        is_near = np.linalg.norm(warps[:, :, 2] - flowed, axis=1) < _FARTHEST_FIX_PX
        lasts = is_found & is_near & (likeness > _FEWEST_LIKENESS)
        self._motion = motion if lasts.mean() > _CUT else np.eye(3)

        looks, warps = looks[lasts], warps[lasts]
        stretches = np.linalg.svd(warps[:, :, :2], compute_uv=False)
        is_stale = (stretches[:, 0] > _MOST_STRETCH) | (stretches[:, 1] < 1 / _MOST_STRETCH)
        looks[is_stale], warps[is_stale, :, :2] = looks_at(smooth, warps[is_stale, :, 2]), np.eye(2)
        return _Followed(ids[lasts], looks, warps, doubts_px[lasts])


def _new_corners(smooth: Array, taken: Array) -> Array:
    """[N, 2] the best of each cell that has room, however faint beside those of other cells."""
    cv2 = require("cv2", "video")
    dx, dy = (cv2.Sobel(smooth, cv2.CV_32F, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.GaussianBlur(product, (0, 0), 3) for product in (dx * dx, dx * dy, dy * dy))
    weaker = (xx + yy) / 2 - cv2.magnitude((xx - yy) / 2, xy)
    has_room = np.zeros(smooth.shape, np.uint8)
    has_room[RADIUS_PX + 2 : -RADIUS_PX - 2, RADIUS_PX + 2 : -RADIUS_PX - 2] = 1
    for place in np.rint(taken).astype(int).tolist():
        cv2.circle(has_room, place, 2 * _CELL_PX // 3, 0, -1)
    is_peak = weaker == cv2.dilate(weaker, np.ones((7, 7), np.uint8))
    is_corner = (weaker > _FAINTEST) & (_MOST_EDGE_LIKE * weaker > xx + yy)
    places = np.argwhere(is_peak & is_corner & (has_room > 0))
    places = places[np.argsort(-weaker[tuple(places.T)], kind="stable")]
    return places[np.unique(places // _CELL_PX @ (smooth.shape[1], 1), return_index=True)[1], ::-1]


def _have_twins(smooth: Array, places: Array) -> Array:
    """[N] whether much the same look recurs nearby, as along stripes, so that the flow could slip to it."""
    cv2, side = require("cv2", "video"), 2 * (RADIUS_PX + _TWIN_REACH_PX) + 1
    own = slice(_TWIN_REACH_PX - _OWN_PEAK_PX, _TWIN_REACH_PX + _OWN_PEAK_PX + 1)
    found = np.zeros(len(places), bool)
    for number, (place, look) in enumerate(zip(places.tolist(), looks_at(smooth, places), strict=True)):
        around = cv2.getRectSubPix(smooth, (side, side), place)
        likeness = cv2.matchTemplate(around, look, cv2.TM_CCOEFF_NORMED)
        likeness[own, own] = 0
        found[number] = likeness.max() > _TWIN_LIKENESS
    return found


def _levelled(smooth: Array) -> Array:
    """uint8 with the same brightness and contrast everywhere, whatever the exposure."""
    cv2 = require("cv2", "video")
    detail = smooth - cv2.blur(smooth, _LEVELLING_PX)
    return cv2.convertScaleAbs(detail / (cv2.blur(np.abs(detail), _LEVELLING_PX) + 1.5), None, 45, 128)


def _overall_motion(before: Array, after: Array, last: Array) -> Array:
    """[3, 3] a homography. Small pictures and a start at the last one keep it from slipping by a stripe."""
    cv2 = require("cv2", "video")
    before = cv2.warpPerspective(before, last, before.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    small = [cv2.pyrDown(cv2.pyrDown(picture)) for picture in (before, after)]
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow.setFinestScale(0)
    grid = np.indices(small[0].shape, np.float32)[::-1].transpose(1, 2, 0)
    moves = flow.calc(*(_levelled(picture) for picture in small), None)
    starts, ends = (4 * places[2::5, 2::5].reshape(-1, 2) for places in (grid, grid + moves))
    motion = cv2.findHomography(starts, ends, cv2.RANSAC, 6, maxIters=60)[0]
    return last if motion is None else motion @ last


def _flow(before: Array, after: Array, places: Array, motion: Array) -> tuple[Array, Array]:
    """[N, 2] where the places went, and [N] whether they were found."""
    cv2 = require("cv2", "video")
    moved = cv2.warpPerspective(before, motion, before.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    starts = cv2.perspectiveTransform(places[None], motion)[0]
    ends, is_found, _ = cv2.calcOpticalFlowPyrLK(
        _levelled(moved),
        _levelled(after),
        starts,
        None,
        winSize=(15, 15),
        maxLevel=2,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.05),
    )
    return ends, is_found.ravel() > 0


def _stretches(motion: Array, places: Array) -> Array:
    """[N, 2, 2] what a homography does to the surroundings of each place."""
    moved = places @ motion[:, :2].T + motion[:, 2]
    depths = moved[:, 2, None, None]
    return (motion[:2, :2] - moved[:, :2, None] / depths * motion[2, :2]) / depths
