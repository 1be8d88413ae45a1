"""A camera's image at the few small sizes at which it is compared with the map."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics
from sage_nav.splats.cpu.lanes import inlined, kernel

LEVELS = 4
BRIGHTNESS, REDNESS, BLUENESS, NEARNESS = range(4)  # nearness is 1 / depth, and 0 without a reading
_FINEST_PIXELS = 20_000  # a map's discs hold no more detail than this
_SHORTEST_SIDE_PX = 48
_DEPTH_RANGE_M = (0.1, 8.0)
_BLUR_PX = 0.8  # of the coarsest level, which widens the range from which a pose is found
_DARK = 0.1  # of full scale; below it, noise would swamp ratios


class Level(NamedTuple):
    pixels: Array  # [H, W, 4] float32
    intrinsics: Intrinsics


def make_pyramid(rgb: Array, depth_m: Array | None, intrinsics: Intrinsics) -> list[Level]:
    """Finest first; each level is half as wide as the one before."""
    factor = max(round(math.sqrt(intrinsics.width * intrinsics.height / _FINEST_PIXELS)), 1)
    _check(rgb, depth_m, intrinsics, factor)
    readings_m = np.zeros(rgb.shape[:2]) if depth_m is None else depth_m
    sums = _sum_readings(
        np.array(rgb, order="C"), np.fmax(readings_m, 0, dtype=np.float32, order="C"), factor
    )
    levels = []
    for level in range(LEVELS):
        levels.append(Level(_describe(sums), _shrunk(intrinsics, factor << level)))
        sums = halve(sums)
    coarsest = levels[-1].pixels[..., :NEARNESS]
    coarsest[:] = ndimage.gaussian_filter(coarsest, (_BLUR_PX, _BLUR_PX, 0))
    return levels


def _check(rgb: Array, depth_m: Array | None, lens: Intrinsics, factor: int) -> None:
    size = f"{lens.width}x{lens.height}"
    if rgb.shape != (lens.height, lens.width, 3) or rgb.dtype != np.uint8:
        raise BadInput(f"the colour image must be {size} with three 8-bit channels")
    if depth_m is not None and depth_m.shape != rgb.shape[:2]:
        raise BadInput(f"the depth image must be registered to the colour image, and {size} like it")
    if min(lens.width, lens.height) < _SHORTEST_SIDE_PX * factor:
        raise BadInput(f"an image of {size} is too small or too narrow to find a pose from")
    centered = 0 < lens.cx < lens.width and 0 < lens.cy < lens.height
    if not (centered and all(0.1 < focal / lens.width < 10 for focal in lens[:2])):
        raise BadInput(f"the intrinsics {lens[:4]} are not those of a {size} image, in pixels")


def _shrunk(intrinsics: Intrinsics, factor: int) -> Intrinsics:
    """Of an image whose pixels are whole blocks of the original's; what is left over is cut off."""
    width, height = intrinsics.width // factor, intrinsics.height // factor
    fx, fy, cx, cy = (float(value) for value in intrinsics[:4])
    return Intrinsics(fx, fy, cx, cy, width * factor, height * factor).resized(width, height)


@inlined
def tones(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """Brightness, to which a change of exposure adds a constant, and two hues that it leaves alone."""
    light = (red + green + blue) / 3 + _DARK
    return math.log(light), (red - green) / light, (blue - (red + green) / 2) / light


@kernel
def halve(sums: Array) -> Array:
    """[H, W, C] summed over blocks of 2 x 2."""
    halved = np.empty((sums.shape[0] // 2, sums.shape[1] // 2, sums.shape[2]), np.float32)
    for v in range(halved.shape[0]):
        for u in range(halved.shape[1]):
            for c in range(halved.shape[2]):
                upper = sums[2 * v, 2 * u, c] + sums[2 * v, 2 * u + 1, c]
                halved[v, u, c] = upper + sums[2 * v + 1, 2 * u, c] + sums[2 * v + 1, 2 * u + 1, c]
    return halved


@kernel
def _sum_readings(rgb: Array, depth_m: Array, factor: int) -> Array:
    """[h, w, 6] over each block: red, green, blue, count of pixels, nearness, count of depth readings."""
    sums = np.empty((rgb.shape[0] // factor, rgb.shape[1] // factor, 6), np.float32)
    for row in range(sums.shape[0]):
        for col in range(sums.shape[1]):
            red = green = blue = readings = 0
            nearness = np.float32(0)
            for v in range(row * factor, (row + 1) * factor):
                for u in range(col * factor, (col + 1) * factor):
                    red, green, blue = red + rgb[v, u, 0], green + rgb[v, u, 1], blue + rgb[v, u, 2]
                    if _DEPTH_RANGE_M[0] < depth_m[v, u] < _DEPTH_RANGE_M[1]:
                        nearness, readings = nearness + np.float32(1) / depth_m[v, u], readings + 1
            sums[row, col, 0], sums[row, col, 1], sums[row, col, 2] = red / 255, green / 255, blue / 255
            sums[row, col, 3], sums[row, col, 4], sums[row, col, 5] = factor * factor, nearness, readings
    return sums


@kernel
def _describe(sums: Array) -> Array:
    pixels = np.zeros((sums.shape[0], sums.shape[1], 4), np.float32)
    for v in range(sums.shape[0]):
        for u in range(sums.shape[1]):
            count, readings = sums[v, u, 3], sums[v, u, 5]
            tone = tones(sums[v, u, 0] / count, sums[v, u, 1] / count, sums[v, u, 2] / count)
            pixels[v, u, BRIGHTNESS], pixels[v, u, REDNESS], pixels[v, u, BLUENESS] = tone
            if readings > 0.3 * count:
                pixels[v, u, NEARNESS] = sums[v, u, 4] / readings
    return pixels
