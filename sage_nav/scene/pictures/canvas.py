"""A sheet to draw a floor plan on."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from sage_nav.geometry import Array, GridFrame
from sage_nav.scene.pictures.backdrop import PAPER

Color = tuple[int, int, int]
INK, WHITE = (28, 32, 40), (255, 255, 255)
ROUTE_COLORS = [(226, 44, 60), (0, 112, 255), (0, 160, 84), (240, 136, 0), (160, 64, 220)]
_LONG_SIDE_PX = 1400
_OVERSAMPLE = 2  # Pillow draws lines without anti-aliasing
_FOOTER_ROW_PX = 34
_DIAGONALS = ((0.8, -1), (-0.8, -1), (0.8, 1), (-0.8, 1))
_LABEL_PLACES = ((0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), *_DIAGONALS, (0, -2), (0, 2))  # in half labels


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size_px * _OVERSAMPLE)


class Canvas:
    """Takes positions in metres, and sizes in pixels of the finished picture."""

    def __init__(self, points_xy: Array, footer_rows: int) -> None:
        low, high = (points_xy.min(axis=0), points_xy.max(axis=0)) if len(points_xy) else (np.zeros(2),) * 2
        long_side_m = max((high - low).max(), 5.0) * 1.1
        size_m = np.maximum(high - low + long_side_m / 11, (long_side_m * 0.6, long_side_m * 0.3))
        pixel_m = long_side_m / _LONG_SIDE_PX
        cols, rows = np.ceil(size_m / pixel_m).astype(int).tolist()
        left, bottom = (low + high - size_m) / 2
        self.view = GridFrame(left, bottom, pixel_m, rows, cols)
        height_px = rows + (footer_rows + 1) * _FOOTER_ROW_PX
        self.image = Image.new("RGB", (cols * _OVERSAMPLE, height_px * _OVERSAMPLE), PAPER)
        self._draw = ImageDraw.Draw(self.image, "RGBA")
        self._taken: list[tuple[float, float, float, float]] = []  # boxes that no label may cover

    def finished(self) -> Image.Image:
        return self.image.reduce(_OVERSAMPLE)

    def paste(self, rgba: Array, frame: GridFrame) -> None:
        top_m = frame.origin_y + frame.rows * frame.resolution_m
        [(left, top)] = self._pixels((frame.origin_x, top_m))
        step = self.view.resolution_m / _OVERSAMPLE / frame.resolution_m
        source, shrink = Image.fromarray(rgba[::-1]), max(int(step), 1)  # thin walls survive shrinking
        matrix = np.array([1, 0, -left, 0, 1, -top]) * step / shrink
        layer = source.reduce(shrink).transform(
            self.image.size, Image.Transform.AFFINE, matrix.tolist(), Image.Resampling.BILINEAR
        )
        self.image.paste(layer, mask=layer)

    def polygon(
        self, corners: ArrayLike, fill: tuple[int, ...], edge: tuple[int, ...], width_px: int
    ) -> None:
        pixels = self._pixels(corners)
        if len(pixels) >= 3:
            self._draw.polygon(pixels, fill)
            self._draw.line([*pixels, pixels[0]], edge, width_px * _OVERSAMPLE)

    def line(self, points_xy: ArrayLike, color: tuple[int, ...], width_px: int) -> None:
        self._draw.line(self._pixels(points_xy), color, width_px * _OVERSAMPLE, joint="curve")

    def dot(self, at: ArrayLike, radius_px: float, fill: Color, ring: Color, ring_px: int) -> None:
        [(x, y)], radius = self._pixels(at), (radius_px + ring_px) * _OVERSAMPLE
        box = (x - radius, y - radius, x + radius, y + radius)
        self._draw.ellipse(box, fill, ring, ring_px * _OVERSAMPLE)
        self._taken.append(box)

    def route(self, path_xy: Array, color: Color) -> None:
        """From a ring at the start to a disc at the end."""
        pixels = self._pixels(path_xy)
        for width_px, paint in ((9, WHITE), (5, color)):
            self.line(path_xy, paint, width_px)
        self._taken += [(x - 6, y - 6, x + 6, y + 6) for x, y in pixels[:: len(pixels) // 300 + 1]]
        self.dot(path_xy[0], 5, WHITE, color, ring_px=3)
        self.dot(path_xy[-1], 9, color, WHITE, ring_px=3)

    def label(self, text: str, at: ArrayLike, size_px: int, ink: Color, fill: tuple[int, ...]) -> None:
        """Write at or beside a point, in the first place that is still clear, if there is one."""
        text, font = text[:40], _font(size_px)
        half = np.array([font.getlength(text) / 2 + 4 * _OVERSAMPLE, 0.68 * size_px * _OVERSAMPLE])
        taken = np.reshape(self._taken, (-1, 4))
        for middle in self._pixels(at) + np.multiply(_LABEL_PLACES, half + 4 * _OVERSAMPLE):
            low, high = middle - half, middle + half
            covers = ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any()
            if not covers and (low >= 0).all() and high[0] < self.image.width:
                self._taken.append((*low, *high))
                self._draw.rounded_rectangle(self._taken[-1], 4 * _OVERSAMPLE, fill)
                self._draw.text(tuple(middle), text, ink, font, anchor="mm")
                return

    def footer(self, captions: Iterable[str]) -> None:
        """A key to the routes on the left, and a scale bar on the right."""
        row, width = _FOOTER_ROW_PX * _OVERSAMPLE, self.image.width
        top = self.view.rows * _OVERSAMPLE
        self._draw.rectangle((0, top, width, self.image.height), WHITE)
        for line, (caption, color) in enumerate(zip(captions, cycle(ROUTE_COLORS)), start=1):
            y = top + line * row
            self._draw.line((row, y, 2 * row, y), color, 5 * _OVERSAMPLE)
            text = textwrap.shorten(caption, self.view.cols // 13, placeholder="...")
            self._draw.text((2.4 * row, y), text, INK, _font(18), anchor="lm")
        longest_m = self.view.cols * self.view.resolution_m / 8
        decade = 10 ** math.floor(math.log10(longest_m))
        bar_m = max(step * decade for step in (1, 2, 5) if step * decade <= longest_m)
        left, y = width - row - bar_m / self.view.resolution_m * _OVERSAMPLE, top + row
        right, tip, foot = width - row, y - row / 6, y + row / 8
        corners = [(left, tip), (left, foot), (right, foot), (right, tip)]
        self._draw.line(corners, INK, 2 * _OVERSAMPLE)
        self._draw.text(((left + right) / 2, y), f"{bar_m:g} m", INK, _font(15), anchor="ms")

    def _pixels(self, points_xy: ArrayLike) -> list[Any]:
        offsets = (np.reshape(points_xy, (-1, 2)) - self.view[:2]) / self.view.resolution_m
        return [(x * _OVERSAMPLE, (self.view.rows - y) * _OVERSAMPLE) for x, y in offsets.tolist()]
