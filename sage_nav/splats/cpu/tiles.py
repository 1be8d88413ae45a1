"""Lists the splats that touch each tile of the image, front to back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.splats.cpu.lanes import inlined, kernel
from sage_nav.splats.cpu.projection import BOTTOM, DEPTH, LEFT, RIGHT, TOP, View

BLOCK_PX = 4
TILE_SHIFT = 5
TILE_PX = 1 << TILE_SHIFT
SPLAT_MASK = 2**32 - 1  # a key is a depth's bits above a splat's index; positive floats sort as their bits
_DIGIT_BITS = 8


class Splats(NamedTuple):
    table: Array  # [S, SPLAT_COLUMNS]
    rows: Array  # [S] index of each splat's Gaussian
    keys: Array  # each thread's list, one after the other
    starts: Array  # [threads, tiles + 1] where in `keys` each tile's part of each list starts


def tile_counts(view: View) -> tuple[int, int]:
    """Across and down."""
    return -(-view.size[0] // TILE_PX), -(-view.size[1] // TILE_PX)


@kernel
def list_by_tile(splats: Array, first: int, count: int, across: int, down: int) -> tuple[Array, Array]:
    """Keys of `splats[first : first + count]`, grouped by tile, and where each tile starts [tiles + 1]."""
    starts = np.zeros(across * down + 2, np.int64)
    for splat in range(first, first + count):
        left, right, top, bottom = _tile_box(splats, splat)
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                starts[y * across + x + 2] += 1
    for tile in range(2, len(starts)):
        starts[tile] += starts[tile - 1]

    keys = np.empty(starts[-1], np.int64)
    for splat in range(first, first + count):
        key = np.int64(np.float32(splats[splat, DEPTH]).view(np.int32)) << 32 | splat
        left, right, top, bottom = _tile_box(splats, splat)
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                keys[starts[y * across + x + 1]] = key
                starts[y * across + x + 1] += 1
    return keys, starts[:-1]


@inlined
def _tile_box(splats: Array, splat: int) -> tuple[int, int, int, int]:
    return (
        int(splats[splat, LEFT]) >> TILE_SHIFT,
        int(splats[splat, RIGHT]) >> TILE_SHIFT,
        int(splats[splat, TOP]) >> TILE_SHIFT,
        int(splats[splat, BOTTOM]) >> TILE_SHIFT,
    )


@kernel
def sorted_keys(splats: Splats, tile: int) -> Array:
    """One tile's keys from every thread's list, by a stable radix sort."""
    keys, starts = splats.keys, splats.starts
    count = 0
    for part in range(len(starts)):
        count += starts[part, tile + 1] - starts[part, tile]
    source, target = np.empty(count, np.int64), np.empty(count, np.int64)
    count, nearest, farthest = 0, 2**31, 0
    for part in range(len(starts)):
        for key in keys[starts[part, tile] : starts[part, tile + 1]]:
            source[count] = key
            count += 1
            nearest, farthest = min(nearest, key >> 32), max(farthest, key >> 32)

    places = np.empty(1 << _DIGIT_BITS, np.uint32)
    shift = 0
    while (farthest - nearest) >> shift > 0:
        places[:] = 0
        for key in source:
            places[_digit(key, nearest, shift)] += 1
        total = 0
        for digit in range(len(places)):
            places[digit], total = total, total + places[digit]
        for key in source:
            digit = _digit(key, nearest, shift)
            target[places[digit]] = key
            places[digit] += 1
        source, target = target, source
        shift += _DIGIT_BITS
    return source


@inlined
def _digit(key: int, nearest: int, shift: int) -> int:
    return ((key >> 32) - nearest) >> shift & (1 << _DIGIT_BITS) - 1
