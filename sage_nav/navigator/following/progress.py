"""How far along a path the robot has come."""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array, Pose2D, path_length, resample

_SPACING_M = 0.01
_WINDOW_M = 1.0  # looking no farther keeps a path that returns to its start from seeming done


class PathProgress:
    """Tracks the nearest point of a path, which only ever moves forwards."""

    def __init__(self, path: Array) -> None:
        self._points = resample(path, _SPACING_M)
        self._spacing_m = path_length(path) / max(len(self._points) - 1, 1)
        self._index = 0
        self.offset_m = 0.0  # from the robot to that point

    def advance(self, pose: Pose2D) -> None:
        window = self.ahead(_WINDOW_M)
        distances_m = np.hypot(window[:, 0] - pose.x, window[:, 1] - pose.y)
        nearest = int(distances_m.argmin())
        self._index += nearest
        self.offset_m = float(distances_m[nearest])

    def ahead(self, distance_m: float) -> Array:
        """[K, 2] the path from the nearest point on, for about this far or to its end, a centimetre apart."""
        return self._points[self._index : self._index + round(distance_m / _SPACING_M) + 1]

    @property
    def done_m(self) -> float:
        return self._index * self._spacing_m

    @property
    def left_m(self) -> float:
        return (len(self._points) - 1 - self._index) * self._spacing_m
