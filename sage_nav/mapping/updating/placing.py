"""Finds where in the old map a new one lies."""

from __future__ import annotations

import math

from sage_nav.geometry import Pose2D, invert
from sage_nav.localization import NoFit, Occupancy, grids_agree, register_grid
from sage_nav.mapping.changes.aligning import moved_map
from sage_nav.scene import FloorGrid, SceneMap

_SAME_LEVEL_M, _SAME_UP = 0.15, math.cos(math.radians(2))


def place(new: SceneMap, old: SceneMap) -> tuple[SceneMap, int]:
    """`new` in the frame of `old`, and the floor there that is its floor 0. Raises NoFit if in doubt."""
    fits, causes = [], []
    for floor, grid in enumerate(old.floors):
        try:
            fits.append((register_grid(new.floors[0], _as_seen(grid)), floor))
        except NoFit as error:
            causes.append(str(error))
    if len(fits) == 1:
        [(old_from_new, floor)] = fits
        return moved_map(new, old_from_new, old.floors[floor].level_z - new.floors[0].level_z), floor
    if placed := _by_shared_source(new, old):
        return placed
    raise NoFit(f"cannot place the capture in the map: {'several floors fit' if fits else causes[0]}")


def _by_shared_source(new: SceneMap, old: SceneMap) -> tuple[SceneMap, int] | None:
    """A robot that localises on one map records both captures in one frame. That settles like rooms."""
    guess = old.map_from_source @ invert(new.map_from_source)
    if not _SAME_UP < guess[2, 2] < 2 - _SAME_UP:
        return None
    old_from_new = Pose2D.from_matrix(guess)
    for floor, grid in enumerate(old.floors):
        rise_m = grid.level_z - new.floors[0].level_z
        if abs(rise_m - guess[2, 3]) < _SAME_LEVEL_M:
            placed = moved_map(new, old_from_new, rise_m)
            return (placed, floor) if grids_agree(placed.floors[0], _as_seen(grid)) else None
    return None


def _as_seen(grid: FloorGrid) -> Occupancy | FloorGrid:
    """A Nav2 map shows only what a scanner met."""
    return grid if grid.has_heights else Occupancy.of(grid)
