"""Finds rooms in a floor's grid: open spaces between walls, parted where they narrow to a doorway.

The distance to the nearest wall peaks in the middle of each space and has a saddle in each doorway.
Cells climb to their peak, and peaks join unless the saddle between them is shaped like a doorway.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

from sage_nav.geometry import Array
from sage_nav.mapping.layout.bites import without_bites
from sage_nav.mapping.layout.outlines import largest_piece, outline_of
from sage_nav.mapping.layout.walls import WIDEST_DOOR_M, close_gaps, line_cells, mended_walls, thresholds
from sage_nav.scene import FloorGrid

_UNSEEN_GAP_M = 1.5  # narrower unseen patches belong to the room around them
_WIDEST_OPENING_M = 2.0
_NARROWEST_ROOM_M = 0.85
_SMALLEST_ROOM_M2 = 1.8
_LEAST_SEEN_FLOOR_M2 = 0.7
_LARGEST_GLIMPSE_M2 = 4.0
_LARGEST_SPECK_M2 = 0.25
_INTO_WALL_CELLS = 0.6


def find_rooms(grid: FloorGrid, partitions: Sequence[shapely.LineString] = ()) -> list[shapely.Polygon]:
    """The outline of each room, largest first. Only walls and partitions part rooms."""
    cell_m = grid.frame.resolution_m
    floor = ~np.isnan(grid.floor_z) & ~grid.wall
    seen = floor | grid.wall | np.isfinite(grid.obstacle_m) | (grid.drop is not None and grid.drop)
    walls = mended_walls(_with_partitions(grid, partitions), cell_m)
    width_m = _free_width(walls | thresholds(walls, seen, cell_m)) * cell_m
    indoors = _indoors(seen, floor, cell_m)
    basins, peaks_m = _climb(width_m, indoors & ~walls)

    frontier = indoors & ~ndimage.binary_erosion(indoors)
    tallies = [np.bincount(basins[mask], minlength=len(peaks_m)) for mask in (indoors, floor, frontier)]
    measures = np.column_stack([peaks_m, *tallies]) * (1, cell_m**2, cell_m**2, cell_m)
    spaces = [_Space(*row) for row in measures.tolist()]
    saddles = [(a, b, float(width_m.flat[cell])) for a, b, cell in highest_contacts(basins, width_m)]
    rooms = _join_spaces(spaces, saddles)[basins]

    boxes = enumerate(ndimage.find_objects(rooms), start=1)
    outlines = [outline_of(rooms[box] == room, box, grid.frame) for room, box in boxes if box]
    shapes = list(_up_to_walls(outlines, cell_m))
    # Heights have told furniture from walls already.
    return sorted(shapes if grid.has_heights else without_bites(shapes), key=lambda shape: -shape.area)


def _up_to_walls(outlines: list[shapely.Polygon], cell_m: float) -> Iterator[shapely.Polygon]:
    """A wall's face lies within the cells that it blocks. Rooms that meet keep their common border."""
    tree = shapely.STRtree(outlines)
    for index, outline in enumerate(outlines):
        grown = outline.buffer(_INTO_WALL_CELLS * cell_m, join_style="mitre", mitre_limit=1.5)
        others = [outlines[other] for other in tree.query(grown) if other != index]
        yield largest_piece(grown.difference(shapely.union_all(others)))


def _free_width(blocked: Array) -> Array:
    """In cells, the diameter of the clear disc around each cell."""
    return 2 * ndimage.distance_transform_edt(np.pad(~blocked, 1))[1:-1, 1:-1] - 1


def _indoors(seen: Array, floor: Array, cell_m: float) -> Array:
    """What was seen and the gaps in it, without the specks that a sensor catches through windows."""
    patches, _ = ndimage.label(seen, np.ones((3, 3)))
    kept = np.bincount(patches.ravel(), floor.ravel()) > 0
    kept |= np.bincount(patches.ravel()) * cell_m**2 > _LARGEST_SPECK_M2
    return ndimage.binary_fill_holes(close_gaps(seen & kept[patches], _UNSEEN_GAP_M / cell_m))


def _with_partitions(grid: FloorGrid, partitions: Sequence[shapely.LineString]) -> Array:
    wall, frame = grid.wall.copy(), grid.frame
    on_grid = shapely.clip_by_rect(partitions, *frame.center_of([(-1, -1), frame.shape]).flat)
    for line in on_grid[~shapely.is_empty(on_grid)]:
        cells = line_cells(*frame.cell_of(line.coords))
        wall[tuple(cells[frame.contains(cells)].T)] = True
    return wall


def _climb(height: Array, inside: Array) -> tuple[Array, Array]:
    """Number each inside cell, from 1, by the peak that it climbs to. Also gives the peaks' heights."""
    padded = np.pad(np.where(inside, height, -np.inf), 1, constant_values=-np.inf).ravel()
    stride = height.shape[1] + 2
    cells = np.flatnonzero(padded > -np.inf)
    uphill, steepest, here = np.arange(padded.size), np.zeros(len(cells)), padded[cells]
    for row, col in np.argwhere(np.ones((3, 3))) - 1:
        step = row * stride + col
        # The tiny tilt leads each level ridge to one end.
        slope = (padded[cells + step] - here) / (math.hypot(row, col) or 1) + 1e-12 * step
        steeper = slope > steepest
        uphill[cells[steeper]], steepest[steeper] = cells[steeper] + step, slope[steeper]
    while not np.array_equal(further := uphill[uphill[cells]], uphill[cells]):
        uphill[cells] = further
    peaks, basin_of_cell = np.unique(uphill[cells], return_inverse=True)
    basins = np.zeros(height.shape, np.int64)
    basins[inside] = basin_of_cell + 1
    return basins, np.concatenate([[0.0], padded[peaks]])


def highest_contacts(labels: Array, height: Array) -> list[tuple[int, int, int]]:
    """Each two positive labels that touch, and the flat index of their highest contact; highest first."""
    index = np.arange(labels.size).reshape(labels.shape)
    contacts = []
    for near, far in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        touch = (labels[near] != labels[far]) & (labels[near] > 0) & (labels[far] > 0)
        contacts.append(np.column_stack([index[near][touch], index[far][touch]]))
    cells = np.concatenate(contacts)
    cells = cells[np.argsort(-height.ravel()[cells].min(axis=1), kind="stable")]
    lower = np.take_along_axis(cells, height.ravel()[cells].argmin(axis=1)[:, None], axis=1)
    pairs = np.sort(labels.ravel()[cells], axis=1)
    first = np.sort(np.unique(pairs, axis=0, return_index=True)[1])
    return [(a, b, cell) for a, b, cell in np.hstack([pairs, lower])[first].tolist()]


class _Space(NamedTuple):
    widest_m: float
    area_m2: float
    floor_m2: float  # that was seen
    frontier_m: float  # of its edge where the scan ends, with no wall

    def joined(self, other: _Space) -> _Space:
        return _Space(max(self.widest_m, other.widest_m), *map(operator.add, self[1:], other[1:]))

    def is_annex(self) -> bool:
        """Whether this is a nook, or a glimpse past a room's end, and so no room by itself."""
        glimpsed = self.area_m2 < _LARGEST_GLIMPSE_M2 and self.frontier_m > math.sqrt(self.area_m2)
        return glimpsed or self.area_m2 < _SMALLEST_ROOM_M2 or self.widest_m < _NARROWEST_ROOM_M


def _join_spaces(spaces: list[_Space], saddles: list[tuple[int, int, float]]) -> Array:
    """Each space's room number, or 0. Wide saddles go first, so a doorway is judged between whole spaces."""
    groups, whole = DisjointSet(range(len(spaces))), list(spaces)
    for annexing in (False, True):
        for first, second, saddle_m in saddles:
            a, b = whole[groups[first]], whole[groups[second]]
            if annexing:  # but not what lies beyond a window, where no floor is seen
                join = any(space.is_annex() for space in (a, b)) and min(a.floor_m2, b.floor_m2) > 0
            else:
                join = not _is_doorway(saddle_m, *sorted((a.widest_m, b.widest_m)))
            if join and groups.merge(first, second):
                whole[groups[first]] = a.joined(b)
    is_room = [s.floor_m2 >= _LEAST_SEEN_FLOOR_M2 and s.widest_m >= _NARROWEST_ROOM_M for s in whole]
    return np.array([groups[space] * is_room[groups[space]] for space in range(len(spaces))])


def _is_doorway(gap_m: float, narrower_side_m: float, wider_side_m: float) -> bool:
    """A door needs only to be narrower than both sides; a wider opening must be clearly so."""
    if gap_m <= WIDEST_DOOR_M:
        return gap_m < 0.88 * narrower_side_m and gap_m < 0.7 * wider_side_m
    return gap_m <= _WIDEST_OPENING_M and gap_m < 0.88 * narrower_side_m and gap_m < 0.55 * wider_side_m
