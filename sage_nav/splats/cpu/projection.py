"""From Gaussians in the map to splats, their ellipses in the image, 16 at a time."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array, Intrinsics, invert
from sage_nav.splats.cpu.chunks import GROUPS_PER_CHUNK, LOG2_MIN_ALPHA, SHAPE_FIELDS, Chunks
from sage_nav.splats.cpu.lanes import (
    LANES,
    Lanes,
    bits_above,
    inlined,
    kernel,
    load,
    lowest_bit,
    maximum,
    minimum,
    sqrt,
    store,
)
from sage_nav.splats.gaussians import SH_C0
from sage_nav.splats.rendering import BLUR_PX2, NEAR_M, VIEW_MARGIN

# The columns of a splat. At an offset (dx, dy) from (U, V), the base 2 logarithm of its alpha is
# LOG2_OPACITY - (XX dx + XY dy)^2 - (YY dy)^2. The pixels LEFT..RIGHT by TOP..BOTTOM enclose it.
U, V, XX, XY, YY, LOG2_OPACITY, RED, GREEN, BLUE, DEPTH, LEFT, RIGHT, TOP, BOTTOM = range(14)
SPLAT_COLUMNS = 16  # one cache line

_HALF_LOG2_E = 0.5 / math.log(2)


class Slab(NamedTuple):
    """The Gaussians whose depths are above `near_m`, up to and with `far_m`."""

    near_m: float
    far_m: float


class View(NamedTuple):
    camera_from_map: Array  # [4, 4]
    position: Array  # [3]
    focal: tuple[float, float]
    center: tuple[float, float]
    size: tuple[int, int]
    slopes: Array  # [2, 2] least and greatest x / z, then y / z, at which perspective is linearised


def make_view(map_from_camera: Array, intrinsics: Intrinsics) -> View:
    fx, fy, cx, cy = map(float, intrinsics[:4])
    size = int(intrinsics.width), int(intrinsics.height)
    edges_px = np.outer(size, (-VIEW_MARGIN, 1 + VIEW_MARGIN)) - 0.5
    slopes = (edges_px - [[cx], [cy]]) / [[fx], [fy]]
    return View(invert(map_from_camera), map_from_camera[:3, 3].copy(), (fx, fy), (cx, cy), size, slopes)


@kernel
def project(chunks: Chunks, chosen: Array, view: View, slab: Slab, splats: Array, rows: Array) -> int:
    """Fill `splats` and their `rows` with what the chosen chunks put in the image. Returns how many."""
    columns = np.zeros((SPLAT_COLUMNS, LANES), np.float32)
    count = 0
    for chunk in chosen:
        for group in range(chunk * GROUPS_PER_CHUNK, (chunk + 1) * GROUPS_PER_CHUNK):
            visible = _project_group(chunks.shapes, group, view, slab, columns)
            if visible:
                _shade_group(chunks, group, view.position, columns)
            while visible:
                lane = lowest_bit(visible)
                visible &= visible - 1
                for column in range(BOTTOM + 1):
                    splats[count, column] = columns[column, lane]
                rows[count] = chunks.rows[group * LANES + lane]
                count += 1
    return count


@inlined
def _project_group(shapes: Array, group: int, view: View, slab: Slab, columns: Array) -> int:
    """Write the ellipses of one group into `columns`. Returns a bit for each that is in the image."""
    first = group * SHAPE_FIELDS
    offset = _offsets(shapes, group, view.position)
    pose = view.camera_from_map
    depth = _dot(_axis(pose, 2), offset)
    nearness = 1 / maximum(depth, NEAR_M)
    u, du = _pixel_and_gradient(view, 0, offset, nearness)
    v, dv = _pixel_and_gradient(view, 1, offset, nearness)

    xx, xy, xz = load(shapes, first + 3), load(shapes, first + 4), load(shapes, first + 5)
    yy, yz, zz = load(shapes, first + 6), load(shapes, first + 7), load(shapes, first + 8)
    covariance = (xx, xy, xz), (xy, yy, yz), (xz, yz, zz)
    spread_v = _times(covariance, dv)
    var_u = maximum(_dot(du, _times(covariance, du)), 0) + BLUR_PX2
    var_v = maximum(_dot(dv, spread_v), 0) + BLUR_PX2
    cov_uv = _dot(du, spread_v)

    # A sum of squares, unlike the usual inverse matrix, stays positive for needles in float32.
    lean = cov_uv / var_v
    across = sqrt(_HALF_LOG2_E / maximum(var_u - lean * cov_uv, BLUR_PX2))
    log2_opacity = load(shapes, first + 9)
    reach2 = maximum(log2_opacity - LOG2_MIN_ALPHA, 0) * (1 / _HALF_LOG2_E)
    store(columns, U, u)
    store(columns, V, v)
    store(columns, XX, across)
    store(columns, XY, 0 - across * lean)
    store(columns, YY, sqrt(_HALF_LOG2_E / var_v))
    store(columns, LOG2_OPACITY, log2_opacity)
    store(columns, DEPTH, depth)
    in_columns = _store_span(columns, LEFT, u, sqrt(reach2 * var_u), view.size[0])
    in_rows = _store_span(columns, TOP, v, sqrt(reach2 * var_v), view.size[1])
    return in_columns & in_rows & bits_above(depth, slab.near_m) & ~bits_above(depth, slab.far_m)


@inlined
def _pixel_and_gradient(view: View, axis: int, offset: Lanes, nearness: Lanes) -> tuple[Lanes, Lanes]:
    """One image coordinate, and its derivatives by x, y and z in the map."""
    side, forward = _axis(view.camera_from_map, axis), _axis(view.camera_from_map, 2)
    slope = _dot(side, offset) * nearness
    held = minimum(maximum(slope, view.slopes[axis, 0]), view.slopes[axis, 1])
    scale = view.focal[axis] * nearness
    return view.focal[axis] * slope + view.center[axis], (
        scale * (side[0] - held * forward[0]),
        scale * (side[1] - held * forward[1]),
        scale * (side[2] - held * forward[2]),
    )


@inlined
def _store_span(columns: Array, column: int, middle: Lanes, reach: Lanes, size: int) -> int:
    """The first and last pixel, once truncated to integers. Returns the lanes that meet the image."""
    low, high = maximum(middle - reach, 0), minimum(middle + reach, size - 0.5)
    store(columns, column, minimum(low + 0.999, high))
    store(columns, column + 1, high)
    return bits_above(high, low)


@inlined
def _shade_group(chunks: Chunks, group: int, position: Array, columns: Array) -> None:
    sh, fields = chunks.sh, chunks.sh.shape[1]
    for channel in range(3):
        store(columns, RED + channel, 0.5 + SH_C0 * load(sh, group * fields + channel))
    if fields > 3:
        offset = _offsets(chunks.shapes, group, position)
        scale = 1 / sqrt(maximum(_dot(offset, offset), NEAR_M**2))
        basis = _higher_harmonics(offset[0] * scale, offset[1] * scale, offset[2] * scale)
        for k in range(1, fields // 3):
            for channel in range(3):
                term = basis[k - 1] * load(sh, group * fields + 3 * k + channel)
                store(columns, RED + channel, load(columns, RED + channel) + term)
    for channel in range(3):
        store(columns, RED + channel, maximum(load(columns, RED + channel), 0))


@inlined
def _higher_harmonics(x: Lanes, y: Lanes, z: Lanes) -> tuple[Lanes, ...]:
    """Real spherical harmonics of degrees 1 to 3, in the order and with the signs of 3DGS."""
    xx, yy, zz = x * x, y * y, z * z
    return (
        -0.4886025 * y,
        0.4886025 * z,
        -0.4886025 * x,
        1.0925484 * x * y,
        -1.0925484 * y * z,
        0.3153916 * (3 * zz - 1),
        -1.0925484 * x * z,
        0.5462742 * (xx - yy),
        -0.5900436 * y * (3 * xx - yy),
        2.8906114 * x * y * z,
        -0.4570458 * y * (5 * zz - 1),
        0.3731763 * z * (5 * zz - 3),
        -0.4570458 * x * (5 * zz - 1),
        1.4453057 * z * (xx - yy),
        -0.5900436 * x * (xx - 3 * yy),
    )


@inlined
def _offsets(shapes: Array, group: int, position: Array) -> tuple[Lanes, Lanes, Lanes]:
    """From the camera to each mean, along the map's axes."""
    first = group * SHAPE_FIELDS
    x, y, z = load(shapes, first), load(shapes, first + 1), load(shapes, first + 2)
    return x - position[0], y - position[1], z - position[2]


@inlined
def _axis(camera_from_map: Array, axis: int) -> tuple[float, float, float]:
    return camera_from_map[axis, 0], camera_from_map[axis, 1], camera_from_map[axis, 2]


@inlined
def _dot(a: Lanes, b: Lanes) -> Lanes:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _times(matrix: Lanes, vector: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    return _dot(matrix[0], vector), _dot(matrix[1], vector), _dot(matrix[2], vector)
