"""The level surfaces of a scan as a graph: where one could set a foot, and step on from there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph, csr_array

from sage_nav.geometry import Array, GridFrame
from sage_nav.geometry.groups import components
from sage_nav.mapping.surface.surfels import Surfels

FOOTHOLD_M = 0.1
LEVEL_NORMAL_Z = 0.8
_LAYER_M = 0.04
_FEWEST_SURFELS = 4
_SMOOTH_M = 0.035  # from one foothold to the next; a steep ramp rises less
_HIGHEST_RISER_M = 0.24
_BODY_M = (0.3, 1.4)  # the heights that must be clear; the next tread is lower
_AROUND = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])


@dataclass(frozen=True)
class Footholds:
    points: Array  # [N, 3] one for each surface in each cell
    sheets: Array  # [N] numbers of smooth pieces: a floor with its ramps, a tread, a table top
    steps: Array  # [S, 2] neighbours that one can step between, away from any edge; each way once
    margins_m: Array  # [N] to the nearest edge, wall or low ceiling

    @property
    def z(self) -> Array:
        return self.points[:, 2]


def find_footholds(surfels: Surfels) -> Footholds:
    columns = _Columns(surfels.points)
    points = _level_spots(surfels.points[surfels.normals[:, 2] > LEVEL_NORMAL_Z], columns)
    cells, z = columns.frame.cell_of(points[:, :2]), points[:, 2]
    keys = columns.keys(cells, z)
    neighbours = np.empty((len(points), len(_AROUND)), np.int64)
    for way, offset in enumerate(_AROUND):
        near, far = (_nearest(keys, columns.keys(cells + n * offset, z)) for n in (1, 2))
        # Seen from above, each step hides the back of the next.
        neighbours[:, way] = np.where((near < 0) & columns.is_clear(cells + offset, z), far, near)
    links = np.column_stack([np.nonzero(neighbours >= 0)[0], neighbours[neighbours >= 0]])
    sheets = components(links[np.abs(np.diff(z[links])[:, 0]) <= _SMOOTH_M], len(points))

    roomy = columns.is_clear(cells, z)
    inner = roomy & np.append(roomy, False)[neighbours].all(axis=1)
    edges = np.flatnonzero(~inner)
    margins_m = (
        csgraph.dijkstra(link_lengths(points, links), False, edges, min_only=True) if len(edges) else z
    )
    return Footholds(points, sheets, links[inner[links].all(axis=1)], margins_m)


def link_lengths(points: Array, links: Array, weights: Array | float = 1.0) -> csr_array:
    """[N, N] on the floor plan, times the weights."""
    lengths_m = np.linalg.norm(points[links[:, 0], :2] - points[links[:, 1], :2], axis=1)
    return csr_array((lengths_m * weights, tuple(links.T.astype(np.int32))), (len(points),) * 2)


class _Columns:
    """Gives each place a number that rises with z within its cell, so that a search finds what is over it."""

    def __init__(self, points: Array) -> None:
        self.frame = GridFrame.covering(points[:, :2], FOOTHOLD_M, margin_m=3 * FOOTHOLD_M)
        self._bottom_z = float(points[:, 2].min()) - 1
        self._height_m = float(np.ceil(points[:, 2].max() - self._bottom_z)) + 2
        self._solid = np.sort(self.keys(self.frame.cell_of(points[::2, :2]), points[::2, 2]))

    def keys(self, cells: Array, z: Array) -> Array:
        return cells @ (self.frame.cols, 1) * self._height_m + (z.astype(float) - self._bottom_z)

    def places(self, keys: Array) -> Array:
        """[N, 3] with x and y at the middle of the cell."""
        flat, above_m = np.divmod(keys, self._height_m)
        xy = self.frame.center_of(np.column_stack(np.divmod(flat, self.frame.cols)))
        return np.column_stack([xy, above_m + self._bottom_z])

    def is_clear(self, cells: Array, z: Array) -> Array:
        first, last = np.searchsorted(self._solid, np.add.outer(_BODY_M, self.keys(cells, z)))
        return last - first < 2


def _level_spots(points: Array, columns: _Columns) -> Array:
    """[N, 3] the heights at which points crowd in each cell, in the order of their keys."""
    keys = columns.keys(columns.frame.cell_of(points[:, :2]), points[:, 2])
    layers, layer_of_point, counts = np.unique(keys // _LAYER_M, return_inverse=True, return_counts=True)
    own = np.column_stack([counts, np.bincount(layer_of_point, keys)])
    below, above = np.zeros((2, *own.shape))
    touching = np.diff(layers)[:, None] == 1
    below[1:], above[:-1] = own[:-1] * touching, own[1:] * touching
    total = below + own + above
    peaks = (counts > below[:, 0]) & (counts >= above[:, 0]) & (total[:, 0] >= _FEWEST_SURFELS)
    return columns.places(total[peaks, 1] / total[peaks, 0])


def _nearest(keys: Array, wanted: Array) -> Array:
    """[N] the index of the nearest key, or -1 where none is within a step."""
    after = np.searchsorted(keys, wanted)
    pair = np.stack([after - 1, after]).clip(0, len(keys) - 1)
    gaps_m = np.abs(keys[pair] - wanted)
    return np.where(gaps_m.min(axis=0) <= _HIGHEST_RISER_M, np.where(gaps_m[0] < gaps_m[1], *pair), -1)
