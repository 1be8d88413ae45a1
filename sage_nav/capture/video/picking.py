"""Thins a stream to sharp pictures, spaced by how far the view has changed and not by time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sage_nav.capture.video.decoding import Picture
from sage_nav.capture.video.tracking import Corners, Tracker
from sage_nav.errors import require

_FOLLOWED_PX = 640
# One step is a shift of the whole view, or of its parts against each other, by this much of its width.
_SHIFT, _PARALLAX = 0.12, 0.02
_LOST = 0.5  # or the loss of this share of the corners
_FEWEST_CORNERS, _MOST_CORNERS, _CLEAR_PX = 8, 120, 0.15
_BLIND_STEP = 0.25  # for each picture in which nothing can be followed


def pick_sharp(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """The first picture, the marked ones, and the sharpest of each step's second half, with their corners."""
    cv2 = require("cv2", "video")
    tracker, step, best, best_sharpness = Tracker(), None, None, -1.0
    for picture in pictures:
        grey = cv2.cvtColor(picture.read(_FOLLOWED_PX), cv2.COLOR_RGB2GRAY)
        corners = tracker.follow(grey)
        steps = step.share_at(corners) if step else 1.0
        sharpness = np.inf if picture.marks else cv2.Laplacian(cv2.pyrDown(grey), cv2.CV_32F).var()
        if (steps >= 0.5 or picture.marks) and sharpness > best_sharpness:
            best, best_sharpness = replace(picture, corners=corners), sharpness
        if best and (steps >= 1 or picture.marks):
            yield best
            step, best, best_sharpness = _Step(corners, picture.size), None, -1.0
    if best:
        yield best


class _Step:
    """Only the net motion of the clearest corners counts, so a shaking hand adds none."""

    def __init__(self, corners: Corners, size: tuple[int, int]) -> None:
        clearest = np.argsort(corners.doubts_px)[:_MOST_CORNERS]
        self._start = corners.take(clearest[corners.doubts_px[clearest] < _CLEAR_PX])
        self._sides, self._blind_share = np.divide(size, max(size)), 0.0

    def share_at(self, corners: Corners) -> float:
        """How much of a step the next picture is from the first."""
        if len(self._start.ids) < _FEWEST_CORNERS:
            self._blind_share += _BLIND_STEP
            return self._blind_share
        then, now = self._start.shared_with(corners).T
        if len(now) <= _LOST * len(self._start.ids):
            return 1.0
        moves = (corners.places[now] - self._start.places[then]) * self._sides
        shift = np.median(moves, axis=0)
        parallax = np.median(np.linalg.norm(moves - shift, axis=1))
        return float(np.hypot(np.linalg.norm(shift) / _SHIFT, parallax / _PARALLAX))
