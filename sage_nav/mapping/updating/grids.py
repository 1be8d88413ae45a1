"""One floor's grid from an old one and a new one. An obstacle goes only where it was seen to be gone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.mapping.changes.aligning import corners_of_grid
from sage_nav.scene import FloorGrid
from sage_nav.scene.regridding import regridded

_MARGIN_M = 0.1  # what two maps of one place may differ by
_HIDDEN_M = 0.6  # how far a new thing may reach behind the side of it that was seen
_IN_THE_WAY_M = 1.8


def merged_grid(old: FloorGrid, new: FloorGrid) -> FloorGrid:
    frame = _holding(old.frame, new.frame)
    old, new = (regridded(grid, frame, Pose2D(0.0, 0.0)) for grid in (old, new))
    has_floor = ~np.isnan(new.floor_z)
    emptied = has_floor & (new.clear_m > old.obstacle_m + _MARGIN_M)
    obstacle_m = np.where(emptied, new.obstacle_m, np.minimum(old.obstacle_m, new.obstacle_m))
    outdated = _under_new_things(old, new)
    clear_m = np.maximum(np.where(outdated, 0, old.clear_m), new.clear_m)
    drops = [grid.drop for grid in (old, new) if grid.drop is not None]
    return FloorGrid(
        frame,
        floor_z=np.where(has_floor, new.floor_z, old.floor_z),
        clear_m=np.minimum(clear_m, obstacle_m),
        obstacle_m=obstacle_m,
        wall=new.wall | (old.wall & ~emptied),
        drop=np.logical_or.reduce(drops) if drops else None,
    )


def in_empty_air(points: Array, floors: Sequence[FloorGrid]) -> Array:
    """[N] whether each point [N, 3] lies well within the space that was seen to be empty."""
    empty = np.zeros(len(points), bool)
    for grid in floors:
        clear_m = ndimage.minimum_filter(np.where(np.isnan(grid.floor_z), 0, grid.clear_m), 3)
        heights_m = points[:, 2] - grid.frame.values_at(np.nan_to_num(grid.floor_z), points[:, :2])
        ceiling_m = grid.frame.values_at(np.minimum(clear_m, 1e3), points[:, :2])
        empty |= (heights_m > _MARGIN_M / 2) & (heights_m < ceiling_m - _MARGIN_M / 2)
    return empty


def _under_new_things(old: FloorGrid, new: FloorGrid) -> Array:
    """Where the old free space no longer counts: under a new thing, and where it may go on unseen."""
    cells = round(_MARGIN_M / old.frame.resolution_m) + 1
    lowest_near_m = ndimage.minimum_filter(old.obstacle_m, 2 * cells + 1)
    appeared = new.obstacle_m < np.minimum(lowest_near_m - _MARGIN_M, _IN_THE_WAY_M)
    unseen = np.isnan(new.floor_z) & (old.obstacle_m > _IN_THE_WAY_M)
    steps = max(round(_HIDDEN_M / old.frame.resolution_m), 1)
    return ndimage.binary_dilation(appeared, iterations=steps, mask=unseen)


def _holding(old: GridFrame, new: GridFrame) -> GridFrame:
    """The old grid, with as many more cells as the new one needs."""
    cells = old.cell_of(np.vstack([corners_of_grid(old), corners_of_grid(new)]))
    low, high = cells.min(axis=0), cells.max(axis=0) + 1
    x, y = (old[:2] + low[::-1] * old.resolution_m).tolist()
    return GridFrame(x, y, old.resolution_m, *(high - low).tolist())
