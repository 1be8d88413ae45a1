"""The surfaces of a map that a planar scanner can see, laid out for matching."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.scene import FloorGrid

_SMOOTHING_CELLS = 1.5  # so that the stair steps of a slanted wall do not read as corners
_FARTHEST_WALL_M = 12.0
_PULL_BACK_M = 0.08  # a return is looked up this far short of its end, on the near side of a thin wall


def stops_beams(grid: FloorGrid, scanner_height_m: float) -> Array:
    """[rows, cols] cells that a level beam may hit. It passes under table tops.

    The grid does not say how high a thing reaches, so low things that the beam clears are among them.
    """
    return grid.wall | (grid.obstacle_m <= scanner_height_m)


class Matches(NamedTuple):
    """For each of N returns, the nearest surface."""

    normals: Array  # [N, 2] unit, out of the surface; zero where the map has nothing to say
    gaps_m: Array  # [N] from the surface to the return, along the normal
    in_open: Array  # [N] whether the map saw the return's cell empty at the scanner's height


class SurfaceField:
    """Each cell holds its distance to the nearest surface, and that surface's normal."""

    def __init__(self, grid: FloorGrid, scanner_height_m: float) -> None:
        solid = stops_beams(grid, scanner_height_m)
        self._frame, self._wall = grid.frame, grid.wall
        self._open = ~solid & ~np.isnan(grid.floor_z)
        self._distance_m = _signed_distance_cells(solid) * np.float32(grid.frame.resolution_m)
        slopes = [ndimage.gaussian_filter(self._distance_m, _SMOOTHING_CELLS, o) for o in ((0, 1), (1, 0))]
        lengths = np.maximum(np.hypot(*slopes), 1e-6)
        self._normals = np.stack([slope / lengths for slope in slopes], axis=-1, dtype=np.float16)

    def match(self, points_xy: Array, beams_xy: Array) -> Matches:
        """The surfaces nearest to returns [N, 2] that were seen along unit directions [N, 2]."""
        cells = self._frame.cell_of(points_xy - _PULL_BACK_M * beams_xy)
        on_map = self._frame.contains(cells)
        rows, cols = (cells * on_map[:, None]).T
        normals = self._normals[rows, cols].astype(np.float32)
        offsets_m = np.einsum("ij,ij->i", normals, points_xy - self._frame.center_of(cells))
        facing = on_map & (np.einsum("ij,ij->i", normals, beams_xy) < 0)
        gaps_m = self._distance_m[rows, cols] + offsets_m
        return Matches(normals * facing[:, None], gaps_m, on_map & self._open[rows, cols])

    def meets_wall(self, origin_xy: ArrayLike, beams_xy: Array, lengths_m: Array) -> Array:
        """[N] whether a wall lies within that length along each unit direction [N, 2]."""
        steps_m = np.arange(
            _PULL_BACK_M, min(lengths_m.max(initial=0), _FARTHEST_WALL_M), self._frame.resolution_m
        )
        beams, steps = np.nonzero(steps_m < lengths_m[:, None])
        in_wall = self._frame.values_at(self._wall, beams_xy[beams] * steps_m[steps, None] + origin_xy)
        return np.bincount(beams, in_wall, len(beams_xy)) > 0


def _signed_distance_cells(solid: Array) -> Array:
    """[rows, cols] from each cell's centre to the edge of the solid cells; negative inside them."""
    if not solid.any():
        return np.zeros(solid.shape, np.float32)
    outside, inside = ndimage.distance_transform_edt(~solid), ndimage.distance_transform_edt(solid)
    return np.where(solid, 0.5 - inside, outside - 0.5).astype(np.float32)
