"""Tells floors from table tops, and sorts them into storeys."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, group_members
from sage_nav.mapping.surface.footholds import FOOTHOLD_M, Footholds

LOWEST_STOREY_M = 1.8
LEVEL_BAND_M = 0.12  # rugs, sills and drift; a stair is higher
_SMALLEST_PATCH_M2 = 1.0  # a smaller one may be a thing that lies on the floor
_SMALLEST_LEVEL_M2 = 6.0  # larger than a bed
_LEAST_MARGIN_M = 0.35  # wider than a shelf or a counter
_SAG_M = 0.3  # how far one floor may stray from its level


def find_storeys(footholds: Footholds, floor_z: float) -> list[Array]:
    """From the lowest up, the points [N, 3] that are surely each storey's ground. One lies at `floor_z`."""
    sheets = [
        members
        for members in group_members(footholds.sheets, footholds.sheets.max(initial=-1) + 1)
        if _area_m2(members) >= _SMALLEST_PATCH_M2
    ]
    sheets.sort(key=len, reverse=True)
    floors, levels_z = _floor_sheets(footholds, sheets, floor_z)
    storeys = []
    for levels in _by_storey(levels_z):
        # Rooms behind shut doors, and patches that a scan leaves apart. Seats may be level with a platform.
        patches = [s for s in sheets if abs(np.median(footholds.z[s]) - levels[0]) < LEVEL_BAND_M]
        points = footholds.points[np.unique(np.concatenate([np.zeros(0, int), *floors, *patches]))]
        storeys.append(points[(points[:, 2] > levels[0] - _SAG_M) & (points[:, 2] < levels[-1] + _SAG_M)])
    return storeys


def _floor_sheets(
    footholds: Footholds, sheets: list[Array], floor_z: float
) -> tuple[list[Array], list[float]]:
    """A large sheet is a floor if it is the main one, has steps to a floor, or is a storey above the rest."""
    parts = components(footholds.steps, len(footholds.points))
    floors = [s for s in sheets if (np.abs(footholds.z[s] - floor_z) < LEVEL_BAND_M).any()]
    levels_z = [floor_z, *(z for sheet in floors for z in _levels_z(footholds.z[sheet]))]
    others = [
        sheet
        for sheet in sheets
        if _area_m2(sheet) >= _SMALLEST_LEVEL_M2 and footholds.margins_m[sheet].max() >= _LEAST_MARGIN_M
        if not any(sheet is floor for floor in floors)
    ]
    while others:
        reached = parts[np.concatenate([np.zeros(0, int), *floors])]
        joined = (i for i, sheet in enumerate(others) if np.isin(parts[sheet], reached).any())
        index = next(joined, None)
        sheet = others.pop(index or 0)
        own_z = _levels_z(footholds.z[sheet]) or [float(np.median(footholds.z[sheet]))]
        is_apart = np.abs(np.subtract.outer(own_z, levels_z)).min() >= LOWEST_STOREY_M
        is_main = len(sheet) > sum(map(len, floors))
        # What lies below with no steps to it is the street, or a reflection in the floor.
        if index is not None or (own_z[0] > floor_z and (is_apart or is_main)):
            floors.append(sheet)
            levels_z += own_z
    return floors, levels_z


def _levels_z(z: Array) -> list[float]:
    """The heights at which a sheet has wide level parts. Ramps may join several."""
    bin_m = LEVEL_BAND_M / 3
    counts, edges = np.histogram(z, np.arange(z.min() - 8 * bin_m, z.max() + 9 * bin_m, bin_m))
    areas_m2 = np.convolve(counts, np.ones(3), "same") * FOOTHOLD_M**2
    beside_m2 = np.minimum(np.roll(areas_m2, 5), np.roll(areas_m2, -5))
    peaks = (areas_m2 == ndimage.maximum_filter1d(areas_m2, 7)) & (areas_m2 > 2.5 * beside_m2)
    middles_z = edges[:-1][peaks & (areas_m2 >= _SMALLEST_LEVEL_M2 / 2) & (counts > 0)] + bin_m / 2
    return [float(np.median(z[np.abs(z - middle_z) < 2 * bin_m])) for middle_z in middles_z]


def _by_storey(levels_z: list[float]) -> list[list[float]]:
    storeys: list[list[float]] = []
    for z in sorted(levels_z):
        if not storeys or z >= storeys[-1][0] + LOWEST_STOREY_M:
            storeys.append([])
        storeys[-1].append(z)
    return storeys


def _area_m2(members: Array) -> float:
    return len(members) * FOOTHOLD_M**2
