"""Takes out of stereo depth what lies where the camera was carried: whoever filmed has walked there.

A plane that is carried across a plain wall can close a doorway low down, where few views see through it.
No cell becomes free by this alone; that still takes views of its floor and of the air above it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import ndimage

from sage_nav.capture.video.stills import Still
from sage_nav.geometry import Array, Frame, GridFrame
from sage_nav.mapping.surface.depth import oriented_points

_CELL_M, _BODY_M = 0.05, 0.3
_LONGEST_STEP_M = 1.0  # past this, the way between two frames may have been any
_HIGHEST_EYE_M = 2.5  # above this, the walk is upstairs, and says nothing of what stands below
_ON_FLOOR_M, _LOWEST_TOP_M, _OVERHEAD_M = 0.03, 0.1, 0.2
_LEVEL, _VIEWS_OF_A_TOP, _BESIDE_TOP_M = 0.9, 2, 0.25


class Trodden:
    def __init__(self, stills: Sequence[Still], eyes: Array, frames: Iterable[Frame]) -> None:
        """`eyes` [N, 3] and the frames are in metres, with the floor at z = 0.

        A camera may be held out over a table, so the ground round any raised top stays as it was seen.
        """
        self._grid = grid = GridFrame.covering(eyes[:, :2], _CELL_M, 1.0)
        self._ceiling_z = np.percentile(eyes[:, 2], 10) + _OVERHEAD_M
        is_off, sightings = np.ones(grid.shape, bool), np.zeros(grid.shape, int)
        for (before, after), ends in zip(itertools.pairwise(stills), itertools.pairwise(eyes), strict=True):
            follows = (before.stream, before.face) == (after.stream, after.face)
            follows &= before.frame + 1 == after.frame
            is_step = np.linalg.norm(ends[1] - ends[0]) < _LONGEST_STEP_M and ends[1][2] < _HIGHEST_EYE_M
            if follows and after.is_filmed and is_step:
                is_off[tuple(grid.cell_of(np.linspace(*ends, 25)[:, :2]).T)] = False
        for frame in frames:
            points, normals = oriented_points(frame)
            cells = grid.cell_of(points[(normals[..., 2] > _LEVEL) & (points[..., 2] > _LOWEST_TOP_M), :2])
            sightings[tuple(cells[((cells >= 0) & (cells < grid.shape)).all(axis=1)].T)] += 1
        tops = ndimage.binary_opening(sightings >= _VIEWS_OF_A_TOP, np.ones((4, 4)))
        self._is_trodden = _within(~is_off, _BODY_M) & ~_within(tops, _BESIDE_TOP_M)

    def cleared(self, frame: Frame) -> Array:
        """[H, W] its depth, with 0 for what stood in the way."""
        points = oriented_points(frame)[0]
        is_in_reach = (points[..., 2] > _ON_FLOOR_M) & (points[..., 2] < self._ceiling_z)
        return frame.depth_m * ~(is_in_reach & self._grid.values_at(self._is_trodden, points[..., :2]))


def _within(cells: Array, reach_m: float) -> Array:
    return cells.any() & (ndimage.distance_transform_edt(~cells, _CELL_M) < reach_m)
