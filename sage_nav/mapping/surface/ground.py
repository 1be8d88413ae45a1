"""The level of the ground in each cell of each storey."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame
from sage_nav.mapping.surface.footholds import LEVEL_NORMAL_Z, find_footholds
from sage_nav.mapping.surface.storeys import LEVEL_BAND_M, find_storeys
from sage_nav.mapping.surface.surfels import Surfels

CELL_M = 0.05
MAX_CELLS = 50_000_000
_EXACT_M = 0.015  # the tolerance of depth with no noise
_REACH_M = 1.5  # furniture and walls stand this far from the floor that was seen
_DEEPEST_STEP_M = 1.2  # what lies deeper may be under a floor


class Storey(NamedTuple):
    """Each is [rows, cols]."""

    z: Array  # carried on under furniture and walls from the nearest ground that was seen
    seen: Array
    sunken: Array  # a lower surface was seen in its place
    covers: Array  # the ground is here or near


class Ground:
    """`floor_z` is the level of the lowest large floor."""

    def __init__(self, surfels: Surfels, tolerance_m: float, floor_z: float = 0.0) -> None:
        self.roughness_m = min(3 * tolerance_m, 0.1)  # lower things are lost in the noise of the floor
        self.is_noisy = tolerance_m > _EXACT_M
        self.frame = GridFrame.covering(surfels.points[:, :2], CELL_M, margin_m=0.2)
        if self.frame.rows * self.frame.cols > MAX_CELLS:
            raise BadInput(f"the scene spans more than {MAX_CELLS * CELL_M**2:,.0f} m2; is it in metres?")
        level = surfels.points[surfels.normals[:, 2] > LEVEL_NORMAL_Z]
        if not (np.abs(level[:, 2] - floor_z) < LEVEL_BAND_M).any():
            raise BadInput("no floor was seen: record with the floor in view")
        self.footholds = find_footholds(surfels)
        self.storeys = [self._storey(level, sure, floor_z) for sure in find_storeys(self.footholds, floor_z)]

    def flat_cells(self, points: Array) -> Array:
        return np.ravel_multi_index(tuple(self.frame.cell_of(points[:, :2]).T), self.frame.shape, mode="clip")

    def count(self, flat_cells: Array, weights: Array | None = None) -> Array:
        return np.bincount(flat_cells, weights, self.frame.rows * self.frame.cols).reshape(self.frame.shape)

    def heights_m(self, points: Array) -> Array:
        """[N] over the ground of the storey that each point belongs to."""
        cells = self.flat_cells(points)
        heights_m = points[:, 2] - self.storeys[0].z.ravel()[cells]
        for storey in self.storeys[1:]:
            over_m = points[:, 2] - storey.z.ravel()[cells]
            heights_m = np.where(
                storey.covers.ravel()[cells] & (over_m > -self.roughness_m), over_m, heights_m
            )
        return heights_m

    def _storey(self, level: Array, sure: Array, floor_z: float) -> Storey:
        """The sure ground gives a rough level, and the level surfels close to that give the fine one."""
        band_m = self.roughness_m
        if not len(sure):  # too little was seen for any patch to stand out
            sure, band_m = np.array([[*level[0, :2], floor_z]]), LEVEL_BAND_M
        rough_z = np.full(self.frame.shape, -np.inf, np.float32)
        np.maximum.at(rough_z.ravel(), self.flat_cells(sure), sure[:, 2].astype(np.float32))
        cells = self.flat_cells(level)
        heights_m = level[:, 2] - spread(rough_z, np.isfinite(rough_z))[0].ravel()[cells]
        on_ground = np.abs(heights_m) < band_m
        counts = self.count(cells[on_ground])
        sums = self.count(cells[on_ground], level[on_ground, 2])
        z, distance_m = spread(sums / np.maximum(counts, 1), counts > 0)
        sunken = self.count(cells[(heights_m < -band_m) & (heights_m > -_DEEPEST_STEP_M)]) > counts
        return Storey(
            ndimage.median_filter(z, 3).astype(np.float32), counts > 0, sunken, distance_m < _REACH_M
        )


def spread(values: Array, known: Array) -> tuple[Array, Array]:
    """For each cell, the nearest known value and the metres to it."""
    distances_m, nearest = ndimage.distance_transform_edt(~known, CELL_M, return_indices=True)
    return values[tuple(nearest)], distances_m
