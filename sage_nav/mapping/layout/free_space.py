"""The floor grids: where the ground is, how much space above it was seen to be empty, and where it drops."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, Frame
from sage_nav.mapping.layout.airspace import LAYER_M, LAYERS, find_empty
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.surface.footholds import LEVEL_NORMAL_Z
from sage_nav.mapping.surface.ground import CELL_M, Ground, Storey, spread
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.scene import FloorGrid

_SQUARE = np.ones((3, 3), bool)
_LARGEST_CHINK_M2 = 0.15
_SMALLEST_DROP_M2 = 0.1
_BRINK_M = 0.5  # the strip that a brink hides from view
_HAZE_SHARE = 0.15
_LOWEST_THING_M = 0.04
_MOST_STRAYS = 4  # surfels; a surface across a cell has more
_WAIST_LAYER = 10
_HIGHEST_LOW_LAYER = 15  # what ends lower is no wall anywhere
_SOLID_LAYERS = 16  # a face this tall is a wall, whatever hangs on it
_DEEPEST_FURNITURE_M = 1.1  # from its wall; an open door reaches as far


def survey_floors(
    ground: Ground,
    surfels: Surfels,
    is_structure: Array,
    frames: Sequence[Frame],
    progress: Progress | None = None,
) -> list[FloorGrid]:
    empties = find_empty(ground, frames, progress)
    return [
        floor_grid(ground, storey, empty, surfels, is_structure)
        for storey, empty in zip(ground.storeys, empties, strict=True)
    ]


def floor_grid(
    ground: Ground, storey: Storey, empty: Array, surfels: Surfels, is_structure: Array
) -> FloorGrid:
    cells = ground.flat_cells(surfels.points)
    heights_m = (surfels.points[:, 2] - storey.z.ravel()[cells]).astype(np.float32)
    raised = np.flatnonzero(heights_m > ground.roughness_m)
    # All that is higher than the layers counts to the last.
    voxels = cells[raised] * LAYERS + np.rint(heights_m[raised] / LAYER_M).clip(1, LAYERS - 1).astype(int)
    if ground.is_noisy:
        real = ~_is_stray(voxels, np.abs(surfels.normals[raised, 2]) > LEVEL_NORMAL_Z, empty)
        raised, voxels = raised[real], voxels[real]
    obstacle_m = np.full(ground.frame.shape, np.inf, np.float32)
    np.minimum.at(obstacle_m.ravel(), cells[raised], heights_m[raised])
    # Within the floor's noise, what lies on it still shows by its sides.
    is_upright = np.abs(surfels.normals[:, 2]) < 0.5
    low = (heights_m > _LOWEST_THING_M) & (heights_m <= ground.roughness_m) & is_upright
    obstacle_m[ground.count(cells[low]) > _MOST_STRAYS] = ground.roughness_m
    obstacle_m = _with_chinks_filled(obstacle_m)
    empty_layers = np.logical_and.accumulate(empty[..., 1:], axis=2).sum(axis=2)
    clear_m = np.minimum(np.where(empty_layers, (empty_layers + 0.5) * LAYER_M, 0), obstacle_m)

    lower = storey.sunken | empty[..., 0]
    # Depth sensors leave specks in a glossy floor; a gap of up to 10 cm is no drop.
    seen = storey.seen | (ndimage.binary_closing(storey.seen, _SQUARE) & ~lower)
    floor_z = np.where(seen, storey.z, np.nan).astype(np.float32)

    facing_up, within = surfels.normals[raised, 2], heights_m[raised] < LAYERS * LAYER_M
    upright = is_upright[raised] & (heights_m[raised] > 0.2) & within
    faces, wall_faces, tops = (
        _count(voxels[chosen], empty)
        for chosen in (upright, upright & is_structure[raised], (facing_up > LEVEL_NORMAL_Z) & within)
    )
    wall = _walls(faces > 1, wall_faces, tops > 2, empty)
    drop = _drops(lower & storey.covers, ~seen & ~wall & (obstacle_m > 1))
    return FloorGrid(ground.frame, floor_z, clear_m.astype(np.float32), obstacle_m, wall, drop=drop)


def _count(voxels: Array, like: Array) -> Array:
    counts = np.zeros(like.shape, np.int16)
    filled, numbers = np.unique(voxels, return_counts=True)
    counts.ravel()[filled] = numbers.clip(max=2**9)  # so that sums of a few do not overflow
    return counts


def _is_stray(voxels: Array, is_level: Array, empty: Array) -> Array:
    """[N] surfels in voxels that were seen through, and are the haze of a face beside them or of the floor.

    A thin leg is seen through too, but nothing beside it is denser, and it rises out of the lowest layer.
    """
    counts = _count(voxels, empty)
    haze = counts < _HAZE_SHARE * ndimage.maximum_filter(counts, (5, 5, 1))
    haze &= ndimage.convolve1d(_count(voxels[is_level], empty), [1, 1, 1]) < _MOST_STRAYS  # a table's top
    specks = np.zeros_like(empty)
    specks[..., 1] = ndimage.convolve(counts[..., 1:3].sum(axis=2), _SQUARE.astype(int)) <= _MOST_STRAYS
    return (empty & (haze | specks)).ravel()[voxels]


def _with_chinks_filled(obstacle_m: Array) -> Array:
    """The inside of a bin, or a slit between two slats, counts to the nearest surface."""
    clear = obstacle_m >= _WAIST_LAYER * LAYER_M
    patches, _ = ndimage.label(ndimage.binary_opening(clear, np.ones((2, 2))))
    is_wide = (patches > 0) & (np.bincount(patches.ravel()) * CELL_M**2 > _LARGEST_CHINK_M2)[patches]
    return np.where(is_wide, obstacle_m, spread(obstacle_m, ~clear)[0])


def _drops(lower: Array, unknown: Array) -> Array:
    """Where no floor is, and one sees down past its level; with the strip up to the brink."""
    patches, _ = ndimage.label(lower & unknown, _SQUARE)
    large = (np.bincount(patches.ravel()) * CELL_M**2 > _SMALLEST_DROP_M2)[patches] & (patches > 0)
    hole = ndimage.binary_dilation(large, _SQUARE, round(_BRINK_M / CELL_M), unknown)
    return ndimage.binary_dilation(hole, _SQUARE)  # the last cell with any floor in it overhangs


def _walls(solid: Array, wall_faces: Array, tops: Array, empty: Array) -> Array:
    """From [rows, cols, LAYERS] what is upright, how much of that looks like wall, and what faces up."""
    wall = (wall_faces.sum(axis=2) > 3) | (solid.sum(axis=2) >= _SOLID_LAYERS)
    # A wall may show only over furniture, but one sees under a lintel or a lamp.
    wall &= (empty & ~solid)[..., 2:_WAIST_LAYER].mean(axis=2) < 0.7

    # The side of a bed or a wardrobe looks like a wall, but has a top, or open air above it.
    near_face = ndimage.maximum_filter(solid, (3, 3, 1))
    # A ceiling's noise gives a layer or two that look upright.
    under_face = near_face | (np.cumsum(near_face[..., ::-1], axis=2, dtype=np.int8)[..., ::-1] > 2)
    air = ndimage.maximum_filter(ndimage.minimum_filter(empty, (3, 3, 2)), (3, 3, 1))
    over_top = np.roll(ndimage.maximum_filter(tops, (7, 7, 3)), 1, axis=2)
    open_air = (air | over_top) & ~under_face
    wall &= ~open_air[..., 2:_HIGHEST_LOW_LAYER].any(axis=2)
    # A tall thing with air above is a partition if it reaches out into the room.
    tall = wall & open_air[..., _HIGHEST_LOW_LAYER:].any(axis=2)
    pieces, count = ndimage.label(tall, _SQUARE)
    out = ndimage.distance_transform_edt(~wall | tall, CELL_M) > _DEEPEST_FURNITURE_M
    return wall & (~tall | (np.bincount(pieces[out], minlength=count + 1) > 0)[pieces])
