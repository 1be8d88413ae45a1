"""Blends splats into the image, a tile at a time.

A tile is 8 x 8 blocks, so a set of its blocks is one 64-bit integer. A block is 4 x 4 pixels, one in
each lane. A splat is drawn on those blocks that it touches and that still let light through.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.splats.cpu import projection as column
from sage_nav.splats.cpu.chunks import LOG2_MIN_ALPHA
from sage_nav.splats.cpu.lanes import (
    LANES,
    Lanes,
    bits_above,
    inlined,
    kernel,
    load,
    lowest_bit,
    maximum,
    store,
    take_ticket,
    where_above,
)
from sage_nav.splats.cpu.projection import Slab
from sage_nav.splats.cpu.tiles import BLOCK_PX, SPLAT_MASK, TILE_PX, sorted_keys
from sage_nav.splats.gaussians import FEATURE_SIZE
from sage_nav.splats.rendering import FAR_M, NEAR_M, SURFACE_ALPHA

_MIN_TRANSMITTANCE = 1 / 512  # what lies behind a darker pixel could not change its 8-bit colour
_BATCH = 64  # splats between two looks at which blocks are still open
_BLOCKS = 64
_LIGHT, _RED, _GREEN, _BLUE, _DEPTH, _OBJECT, _WEIGHT, _LAYERS = range(8)
_FEATURE_ROWS = FEATURE_SIZE // LANES

# [block, lane] places in the tile, and the same for the blocks' centres, 16 to a row.
_PIXEL_X = np.add.outer(np.arange(_BLOCKS) % 8 * 4, np.arange(LANES) % 4).astype(np.float32)
_PIXEL_Y = np.add.outer(np.arange(_BLOCKS) // 8 * 4, np.arange(LANES) // 4).astype(np.float32)
_CENTER_X, _CENTER_Y = _PIXEL_X.mean(axis=1), _PIXEL_Y.mean(axis=1)
_HALF_BLOCK_PX = 1.5

# A polynomial for the fourth root of 2^x, which is smoother than 2^x, over the x that are ever drawn.
_ROOT = np.polynomial.Chebyshev.interpolate(lambda x: 2 ** (x / 4), 4, (LOG2_MIN_ALPHA, 0))
_C0, _C1, _C2, _C3, _C4 = _ROOT.convert(kind=np.polynomial.Polynomial).coef


class Splats(NamedTuple):
    table: Array  # [S, SPLAT_COLUMNS]
    rows: Array  # [S] index of each splat's Gaussian
    keys: Array  # see tiles.py
    starts: Array


class Extras(NamedTuple):
    """What each Gaussian carries beside colour; an array is empty unless it is to be drawn."""

    features: Array  # [N, FEATURE_SIZE] float32
    object_ids: Array  # [N] int32


class Images(NamedTuple):
    """As in a Rendering. `features` starts as zeros."""

    rgb: Array
    depth_m: Array
    alpha: Array
    features: Array
    object_ids: Array


class Canvas(NamedTuple):
    """The state of the image between two slabs."""

    layers: Array  # [tiles, blocks, layers, 16]
    is_open: Array  # [block rows, block columns] bool: whether light still comes through


@kernel
def make_canvas(across: int, down: int) -> Canvas:
    """Numba aligns what it allocates for vector loads; NumPy does not."""
    layers = np.empty((across * down, _BLOCKS, _LAYERS, LANES), np.float32)
    return Canvas(layers, np.ones((down * 8, across * 8), np.bool_))


@kernel
def blend_tiles(
    splats: Splats, slab: Slab, extras: Extras, canvas: Canvas, images: Images, next_tile: Array
) -> None:
    """Draw a slab on tiles until none is left; threads share `next_tile`. The last slab fills `images`."""
    height, width = images.alpha.shape
    across = canvas.is_open.shape[1] // 8
    touched = np.empty(_BATCH, np.int64)
    while True:
        tile = take_ticket(next_tile)
        if tile >= len(canvas.layers):
            return
        layers, left, top = canvas.layers[tile], tile % across * TILE_PX, tile // across * TILE_PX
        if slab.near_m <= NEAR_M:
            _clear(layers, width - left, height - top)
        keys = sorted_keys(splats.keys, splats.starts, tile)
        open_blocks = _open_blocks(layers)
        for start in range(0, len(keys), _BATCH):
            if not open_blocks:
                break
            # Finding a batch's blocks first lets its cache misses overlap, and settles branches early.
            count = min(_BATCH, len(keys) - start)
            for i in range(count):
                touched[i] = open_blocks & _touched_blocks(
                    splats.table, keys[start + i] & SPLAT_MASK, left, top
                )
            for i in range(count):
                _blend_splat(
                    splats,
                    keys[start + i] & SPLAT_MASK,
                    touched[i],
                    extras,
                    layers,
                    images.features,
                    left,
                    top,
                )
            open_blocks = _open_blocks(layers)
        if slab.far_m >= FAR_M:
            _develop(layers, images, left, top)
        else:
            for block in range(_BLOCKS):
                canvas.is_open[top // BLOCK_PX + block // 8, left // BLOCK_PX + block % 8] = (
                    open_blocks >> block & 1
                )


@inlined
def _clear(canvas: Array, width: int, height: int) -> None:
    """Pixels past the image's edge start dark, so that they never keep a block open."""
    for block in range(_BLOCKS):
        inside = where_above(
            width, load(_PIXEL_X, block), where_above(height, load(_PIXEL_Y, block), 1, 0), 0
        )
        store(canvas, block * _LAYERS + _LIGHT, inside)
        for layer in range(_RED, _LAYERS):
            store(canvas, block * _LAYERS + layer, 0)


@inlined
def _open_blocks(canvas: Array) -> int:
    blocks = 0
    for block in range(_BLOCKS):
        blocks |= (bits_above(load(canvas, block * _LAYERS + _LIGHT), _MIN_TRANSMITTANCE) != 0) << block
    return blocks


@inlined
def _blend_splat(
    splats: Splats,
    splat: int,
    blocks: int,
    extras: Extras,
    canvas: Array,
    features: Array,
    left: int,
    top: int,
) -> None:
    table = splats.table
    ellipse, log2_opacity = _ellipse(table, splat, left, top), table[splat, column.LOG2_OPACITY]
    red, green, blue = table[splat, column.RED], table[splat, column.GREEN], table[splat, column.BLUE]
    depth = table[splat, column.DEPTH]
    object_id = extras.object_ids[splats.rows[splat]] if len(extras.object_ids) else 0
    while blocks:
        block = lowest_bit(blocks)
        blocks &= blocks - 1
        first = block * _LAYERS
        across, down = _whiten(ellipse, load(_PIXEL_X, block), load(_PIXEL_Y, block))
        alpha = _exp2(log2_opacity - down * down - across * across)
        light = load(canvas, first + _LIGHT)
        weight = where_above(light, _MIN_TRANSMITTANCE, light, 0) * alpha
        store(canvas, first + _LIGHT, light - weight)
        _add(canvas, first + _RED, weight * red)
        _add(canvas, first + _GREEN, weight * green)
        _add(canvas, first + _BLUE, weight * blue)
        _add(canvas, first + _DEPTH, weight * depth)
        if len(extras.object_ids):
            reached = where_above(light - weight, 1 - SURFACE_ALPHA, 0, object_id)
            _add(canvas, first + _OBJECT, where_above(light, 1 - SURFACE_ALPHA, reached, 0))  # once a pixel
        if len(extras.features):
            store(canvas, first + _WEIGHT, weight)
            _blend_features(extras.features, splats.rows[splat], canvas, block, features, left, top)


@inlined
def _blend_features(
    source: Array, row: int, canvas: Array, block: int, image: Array, left: int, top: int
) -> None:
    """Straight into the image, with a pixel's features, and not a block's pixels, in the lanes."""
    width = image.shape[1]
    corner = (top + (block >> 3) * 4) * width + left + (block & 7) * 4
    lanes = bits_above(load(canvas, block * _LAYERS + _WEIGHT), 0)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        pixel, weight = corner + (lane >> 2) * width + (lane & 3), canvas[block, _WEIGHT, lane]
        for part in range(_FEATURE_ROWS):
            _add(image, pixel * _FEATURE_ROWS + part, weight * load(source, row * _FEATURE_ROWS + part))


@inlined
def _touched_blocks(table: Array, splat: int, left: int, top: int) -> int:
    """Where the ellipse is a circle, a block is a sheared box: test the upright box around that."""
    ellipse, log2_opacity = _ellipse(table, splat, left, top), table[splat, column.LOG2_OPACITY]
    xx, xy, _, yy, _ = ellipse
    half_across, half_down = np.float32(_HALF_BLOCK_PX) * (xx + abs(xy)), np.float32(_HALF_BLOCK_PX) * yy
    blocks = 0
    for row in range(_BLOCKS // LANES):
        across, down = _whiten(ellipse, load(_CENTER_X, row), load(_CENTER_Y, row))
        across = maximum(maximum(across, 0 - across) - half_across, 0)
        down = maximum(maximum(down, 0 - down) - half_down, 0)
        blocks |= bits_above(log2_opacity - down * down - across * across, LOG2_MIN_ALPHA) << row * LANES
    return blocks


@inlined
def _ellipse(table: Array, splat: int, left: int, top: int) -> tuple[float, ...]:
    """The affine map from a place in the tile to the plane in which the splat is a circle about zero."""
    xx, xy, yy = table[splat, column.XX], table[splat, column.XY], table[splat, column.YY]
    dx, dy = np.float32(left) - table[splat, column.U], np.float32(top) - table[splat, column.V]
    return xx, xy, xx * dx + xy * dy, yy, yy * dy


@inlined
def _whiten(ellipse: tuple[float, ...], x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    xx, xy, across_at_corner, yy, down_at_corner = ellipse
    return xx * x + (xy * y + across_at_corner), yy * y + down_at_corner


@inlined
def _exp2(x: Lanes) -> Lanes:
    """2^x within 0.0003 for x <= 0, and 0 where that is below the least alpha."""
    root = (((_C4 * x + _C3) * x + _C2) * x + _C1) * x + _C0
    square = root * root
    return where_above(x, LOG2_MIN_ALPHA, square * square, 0)


@inlined
def _add(array: Array, row: int, lanes: Lanes) -> None:
    store(array, row, load(array, row) + lanes)


@inlined
def _develop(canvas: Array, images: Images, left: int, top: int) -> None:
    height, width = images.alpha.shape
    for y in range(min(TILE_PX, height - top)):
        for x in range(min(TILE_PX, width - left)):
            block, lane = (y >> 2) * 8 + (x >> 2), (y & 3) * 4 + (x & 3)
            row, col = np.uint64(top + y), np.uint64(left + x)
            alpha = np.float32(1) - canvas[block, _LIGHT, lane]
            solid = canvas[block, _LIGHT, lane] <= 1 - SURFACE_ALPHA
            images.alpha[row, col] = alpha
            images.depth_m[row, col] = canvas[block, _DEPTH, lane] / alpha if solid else 0
            for channel in range(3):
                images.rgb[row, col, channel] = min(canvas[block, _RED + channel, lane], np.float32(1))
            if images.object_ids.size:
                images.object_ids[row, col] = canvas[block, _OBJECT, lane] if solid else -1
