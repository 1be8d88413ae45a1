"""What lies under the drawing in a map's picture: its Gaussians from above, or its grid."""

from __future__ import annotations

import numpy as np
import scipy

from sage_nav.geometry import Array, GridFrame
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.scene.floor_grid import FREE, OCCUPIED, FloorGrid
from sage_nav.splats import Gaussians

PAPER = (236, 238, 241)
_FREE, _FURNITURE, _WALL = (255, 255, 255), (158, 165, 176), (43, 48, 58)
_DROP = (206, 176, 232)
_CUT_HEIGHT_M = 1.7  # under door lintels and ceiling lamps
_UNDER_M = 0.15  # over the ceiling of the storey below
_SKIN_M = 0.04
_WIDEST_GAP_M = 0.14  # between the large discs of a plain surface


def grid_from_above(grid: FloorGrid, robot: RobotProfile | None = None) -> Array:
    """[rows, cols, 4] RGBA, transparent where nothing was seen."""
    cells = grid.cells(robot or load_robot())
    rgba = np.full((*cells.shape, 4), (*PAPER, 0), np.uint8)
    rgba[cells == FREE] = (*_FREE, 255)
    rgba[cells == OCCUPIED] = (*_FURNITURE, 255)
    if grid.drop is not None:
        rgba[grid.drop] = (*_DROP, 255)
    return rgba


def walls_from_above(grid: FloorGrid) -> Array:
    """[rows, cols, 4] RGBA, transparent but for the walls."""
    rgba = np.full((*grid.frame.shape, 4), (*_WALL, 0), np.uint8)
    between_faces = scipy.ndimage.grey_closing(grid.wall, size=5) & (grid.cells(load_robot()) != FREE)
    rgba[grid.wall | between_faces, 3] = 255
    return rgba


def under_the_cut(gaussians: Gaussians, floor_z: float) -> Array:
    """[N] whether each belongs to the storey of that floor, with its ceiling cut away."""
    heights_m = gaussians.means[:, 2] - floor_z
    return (heights_m > -_UNDER_M) & (heights_m < _CUT_HEIGHT_M)


def gaussians_from_above(gaussians: Gaussians, floor_z: float, view: GridFrame) -> tuple[Array, GridFrame]:
    """RGBA of the topmost surface under the cut, on a grid as fine as the Gaussians allow, and that grid."""
    spacing_m = 1.5 * float(np.median(gaussians.scales_m.max(axis=1)))
    cell_m = max(spacing_m, view.resolution_m)
    rows, cols = (int(np.ceil(n * view.resolution_m / cell_m)) for n in view.shape)
    frame = GridFrame(view.origin_x, view.origin_y, cell_m, rows, cols)

    cells, heights = frame.cell_of(gaussians.means[:, :2]), gaussians.means[:, 2] - floor_z
    shown = frame.contains(cells) & (gaussians.opacities > 0.3) & under_the_cut(gaussians, floor_z)
    index, heights = np.ravel_multi_index(tuple(cells[shown].T), frame.shape), heights[shown]
    gap_cells = max(round(_WIDEST_GAP_M / cell_m) | 1, 5)
    top = np.full(rows * cols, -1.0, heights.dtype)
    np.maximum.at(top, index, heights)
    # Where a surface's Gaussians miss a cell, what lies under it must not show through.
    top = scipy.ndimage.grey_closing(top.reshape(frame.shape), size=gap_cells).ravel()
    on_top = heights > top[index] - _SKIN_M
    counts = np.bincount(index[on_top], minlength=top.size)
    sums = [
        np.bincount(index[on_top], channel, top.size) for channel in gaussians.base_colors[shown][on_top].T
    ]
    colors = (np.column_stack(sums) / counts.clip(1)[:, None]).reshape(rows, cols, 3)

    # Cells between Gaussians take the nearest colour; shade beside tall things gives the picture depth.
    hit, surface = counts.reshape(frame.shape) > 0, top.reshape(frame.shape) > -1
    nearest = tuple(scipy.ndimage.distance_transform_edt(~hit, return_distances=False, return_indices=True))
    relief = top.reshape(frame.shape)[nearest]
    shade = 1 - (scipy.ndimage.gaussian_filter(relief, 0.07 / cell_m) - relief).clip(0, 0.35)
    covered = scipy.ndimage.grey_closing(surface, size=gap_cells)
    return (np.dstack([colors[nearest] * shade[..., None], covered]) * 255).astype(np.uint8), frame
