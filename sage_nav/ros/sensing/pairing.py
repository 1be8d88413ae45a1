"""Which depth image goes with which colour image."""

from __future__ import annotations

from collections import deque
from typing import Generic, TypeVar

_SAME_MOMENT_S = 0.025  # less than a frame at 30 Hz, and more than half of one
_PATIENCE_S = 0.3  # then colour goes on alone, until depth comes back
_KEPT = 10
_Image = TypeVar("_Image")
_Ready = tuple[float, _Image, _Image | None] | None


class Pairing(Generic[_Image]):
    """Each call gives what is now ready, if anything: a stamp, its colour, and its depth or None."""

    def __init__(self, expects_depth: bool) -> None:
        self._patience_s = _PATIENCE_S if expects_depth else 0.0
        self._colors: deque[tuple[float, _Image]] = deque(maxlen=_KEPT)
        self._depths: deque[tuple[float, _Image]] = deque(maxlen=_KEPT)
        self._waiting_since_s: float | None = None
        self._given_s: float | None = None

    def add_color(self, stamp_s: float, color: _Image) -> _Ready[_Image]:
        if self._colors and stamp_s < self._colors[-1][0]:  # the clock ran back
            self._colors.clear()
            self._waiting_since_s = self._given_s = None
        self._colors.append((stamp_s, color))
        if depth := _at(self._depths, stamp_s):
            self._waiting_since_s = None
            return self._give(stamp_s, color, depth[1])
        if self._waiting_since_s is None:
            self._waiting_since_s = stamp_s
        is_overdue = stamp_s - self._waiting_since_s >= self._patience_s
        return self._give(stamp_s, color, None) if is_overdue else None

    def add_depth(self, stamp_s: float, depth: _Image) -> _Ready[_Image]:
        self._depths.append((stamp_s, depth))
        if color := _at(self._colors, stamp_s):
            self._waiting_since_s = None
            return self._give(*color, depth)
        return None

    def _give(self, stamp_s: float, color: _Image, depth: _Image | None) -> _Ready[_Image]:
        if self._given_s is not None and stamp_s <= self._given_s:
            return None
        self._given_s = stamp_s
        return stamp_s, color, depth


def _at(images: deque[tuple[float, _Image]], stamp_s: float) -> tuple[float, _Image] | None:
    nearest = min(images, key=lambda image: abs(image[0] - stamp_s), default=None)
    return nearest if nearest and abs(nearest[0] - stamp_s) <= _SAME_MOMENT_S else None
