"""A floor's grid on other cells, without the loss of an obstacle."""

from __future__ import annotations

import math

import numpy as np
import scipy

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.scene.floor_grid import FloorGrid


def regridded(grid: FloorGrid, frame: GridFrame, new_from_old: Pose2D) -> FloorGrid:
    """Each new cell takes the worst of the old cell under its centre and the old centres within it."""
    old_from_new = new_from_old.inverse()
    centers_xy = old_from_new.apply(frame.center_of([(0, 0), (1, 0), (0, 1)]))
    first, below, beside = (centers_xy - grid.frame[:2])[:, ::-1] / grid.frame.resolution_m  # in old cells
    steps = np.column_stack([below - first, beside - first])

    def carried(layer: Array, outside: float, worse: np.ufunc, matters: Array) -> Array:
        new = scipy.ndimage.affine_transform(
            layer, steps, first - 0.5, frame.shape, order=0, mode="grid-constant", cval=outside
        )
        cells = frame.cell_of(new_from_old.apply(grid.frame.center_of(np.argwhere(matters))))
        inside = frame.contains(cells)
        worse.at(new, tuple(cells[inside].T), layer[matters][inside])
        return new

    masks = {name: mask for name in ("wall", "drop", "shut") if (mask := getattr(grid, name)) is not None}
    seen = ~np.isnan(grid.floor_z)
    return FloorGrid(
        frame,
        floor_z=carried(grid.floor_z, math.nan, np.maximum, np.zeros_like(seen)),
        clear_m=carried(grid.clear_m, 0, np.minimum, seen),
        obstacle_m=carried(grid.obstacle_m, math.inf, np.minimum, np.isfinite(grid.obstacle_m)),
        **{name: carried(mask, False, np.maximum, mask) for name, mask in masks.items()},
    )
