"""Small pieces of surface, each with its own look: where to search for what did not become an object."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D, transform_points
from sage_nav.scene.things import SceneObject, shape_of

_REACH_M = 0.5  # the surface beside a thing takes on its look


class Glimpses(NamedTuple):
    centers: Array  # [G, 3] of their boxes
    sizes: Array  # [G, 3]
    yaws: Array  # [G]
    colors: Array  # [G, 3] sRGB, from 0 to 255
    looks: Array  # [G, D] embeddings, as those of objects

    def where(self, kept: Array) -> Glimpses:
        return Glimpses(*(column[kept] for column in self))

    def joined(self, other: Glimpses) -> Glimpses:
        return Glimpses(*map(np.concatenate, zip(self, other, strict=True)))

    def moved(self, new_from_old: Array) -> Glimpses:
        """`new_from_old` [4, 4] shifts, and turns about z."""
        turn_rad = Pose2D.from_matrix(new_from_old).yaw
        return self._replace(centers=transform_points(new_from_old, self.centers), yaws=self.yaws + turn_rad)

    def away_from(self, objects: Iterable[SceneObject]) -> Glimpses:
        """Without those that would bring back objects which have gone, or which a person has corrected."""
        kept = np.ones(len(self.centers), bool)
        for item in objects:
            around = shape_of(item).buffer(_REACH_M)
            is_level = np.abs(self.centers[:, 2] - item.center[2]) < item.size[2] / 2 + _REACH_M
            kept &= ~(is_level & shapely.contains_xy(around, self.centers[:, :2]))
        return self.where(kept)
