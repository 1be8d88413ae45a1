"""Procedural textures. Those of floors and walls tile, and span `TILE_M`."""

from __future__ import annotations

import colorsys

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from sage_nav.geometry import Array

TILE_M = 2.0
_PX = 256
_WOODS = ((205, 170, 120), (170, 122, 78), (128, 88, 58), (214, 196, 165))


def planks(rng: np.random.Generator) -> Image.Image:
    rows, columns = np.indices((_PX, _PX))
    strip = rows // 16
    along = (columns + rng.integers(_PX, size=_PX // 16)[strip]) % _PX
    shade = rng.normal(1, 0.05, (_PX // 16, 2))[strip, along // (_PX // 2)] + 0.04 * _noise((0.6, 12), rng)
    shade[(rows % 16 == 0) | (along % (_PX // 2) == 0)] *= 0.75
    return _image(shade, np.array(_WOODS[rng.integers(len(_WOODS))]))


def tiles(rng: np.random.Generator) -> Image.Image:
    side = rng.choice([32, 64])
    rows, columns = np.indices((_PX, _PX))
    shade = 1 + 0.015 * _noise((4, 4), rng) - rng.choice([0, 0.15]) * ((rows // side + columns // side) % 2)
    shade[(rows % side == 0) | (columns % side == 0)] = 0.65
    return _image(shade, _color(rng, saturation=(0.02, 0.15), value=(0.7, 0.9)))


def carpet(rng: np.random.Generator) -> Image.Image:
    return _image(1 + 0.05 * _noise((0.7, 0.7), rng), _color(rng, saturation=(0.08, 0.25), value=(0.5, 0.7)))


def plaster(rng: np.random.Generator) -> Image.Image:
    """Plain or striped."""
    stripes = rng.choice([0, 0, 0.04]) * (np.arange(_PX) // 16 % 2)
    return _image(
        1 - stripes + 0.006 * _noise((2, 2), rng), _color(rng, saturation=(0.03, 0.18), value=(0.9, 0.97))
    )


FLOORS = {"planks": planks, "tiles": tiles, "carpet": carpet}


def picture(rng: np.random.Generator) -> Image.Image:
    """Hills under a sun, in a frame."""
    image = Image.new("RGB", (_PX, _PX), _ink(_color(rng, saturation=(0.2, 0.4), value=(0.9, 1))))
    draw = ImageDraw.Draw(image)
    x = int(rng.integers(40, 180))
    draw.ellipse((x, 45, x + 32, 88), fill=(255, 225, 120))
    for ridge in (120, 155, 190):
        skyline = [(x, ridge + int(rng.integers(-25, 25))) for x in range(0, _PX + 1, 32)]
        draw.polygon([*skyline, (_PX, _PX), (0, _PX)], fill=_ink(_color(rng, (0.4, 0.7), (0.35, 0.75))))
    draw.rectangle((0, 0, _PX - 1, _PX - 1), outline=(245, 242, 235), width=24)
    draw.rectangle((0, 0, _PX - 1, _PX - 1), outline=(60, 42, 30), width=11)
    return image


def window(rng: np.random.Generator) -> Image.Image:
    """Panes with sky and trees behind them."""
    rows = np.arange(_PX)[:, None]
    sky = np.array([150, 195, 245]) + rows[..., None] / _PX * (100, 60, 10)
    trees = rows + 10 * _noise((6, 6), rng) > 190
    leaves = (1 + 0.15 * _noise((2, 2), rng))[..., None] * (105, 150, 90)
    image = Image.fromarray(np.where(trees[..., None], leaves, sky).clip(0, 255).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    for x, y in np.ndindex(2, 2):
        draw.rectangle((x * 128, y * 128, x * 128 + 127, y * 128 + 127), outline=(248, 248, 248), width=5)
    draw.rectangle((0, 0, _PX - 1, _PX - 1), outline=(248, 248, 248), width=14)
    return image


def door(rng: np.random.Generator) -> Image.Image:
    """Panelled wood with a handle."""
    image = _image(1 + 0.04 * _noise((14, 1), rng), np.array(_WOODS[2]))
    draw = ImageDraw.Draw(image)
    for panel in ((50, 22, 206, 115), (50, 150, 206, 234), (0, 0, _PX - 1, _PX + 8)):
        draw.rectangle(panel, outline=(82, 54, 34), width=5)
    draw.rounded_rectangle((196, 129, 240, 134), 2, fill=(215, 215, 220))
    return image


PANELS = {"picture": picture, "window": window, "door": door}


def _noise(blur_px: tuple[float, float], rng: np.random.Generator) -> Array:
    noise = ndimage.gaussian_filter(rng.normal(size=(_PX, _PX)), blur_px, mode="wrap")
    return noise / noise.std()


def _color(rng: np.random.Generator, saturation: tuple[float, float], value: tuple[float, float]) -> Array:
    return 255 * np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value)))


def _ink(color: Array) -> tuple[int, ...]:
    return tuple(map(int, color))


def _image(shade: Array, color: Array) -> Image.Image:
    return Image.fromarray((shade[..., None] * color).clip(0, 255).astype(np.uint8))
