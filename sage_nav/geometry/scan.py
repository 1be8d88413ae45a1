"""One sweep of a planar scanner."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sage_nav.geometry.poses import Array


def beam_angles(beams: int) -> Array:
    """[beams] evenly spaced bearings all round, from straight behind, anticlockwise."""
    return np.linspace(-math.pi, math.pi, beams, endpoint=False)


@dataclass(frozen=True)
class Scan:
    stamp_s: float
    angles_rad: Array  # [N] bearings from the base's centre; 0 is straight ahead
    ranges_m: Array  # [N] as in REP 117: inf is no return, -inf too close to measure, NaN invalid

    @cached_property
    def points(self) -> Array:
        """[K, 2] the measured returns, in the base frame."""
        hit = np.isfinite(self.ranges_m) & (self.ranges_m > 0)
        angles_rad, ranges_m = self.angles_rad[hit], self.ranges_m[hit]
        return np.column_stack([ranges_m * np.cos(angles_rad), ranges_m * np.sin(angles_rad)])
