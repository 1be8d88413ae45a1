"""A top-down picture of a map, with its labels and any routes."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from sage_nav.geometry import Array, GridFrame
from sage_nav.scene.backdrop import PAPER, gaussians_from_above, grid_from_above, walls_from_above
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Region, SceneObject

_Color = tuple[int, int, int]
_LONG_SIDE_PX = 1400
_OVERSAMPLE = 2  # Pillow draws lines without anti-aliasing
_SURE_ENOUGH = 0.35  # a weaker label is a guess at a fragment; the object can still be asked for
_MOST_LABELS = 300
_FOOTER_ROW_PX = 34
_INK, _WHITE = (28, 32, 40), (255, 255, 255)
_REGION_COLORS = [(37, 99, 178), (190, 96, 20), (30, 128, 88), (134, 74, 172), (176, 52, 92), (16, 122, 142)]
_ROUTE_COLORS = [(226, 44, 60), (0, 112, 255), (0, 160, 84), (240, 136, 0), (160, 64, 220)]


class Route(NamedTuple):
    path: Array  # rows that start with x and y
    caption: str = ""


def draw_map(scene: SceneMap, routes: Sequence[Route] = (), floor: int = 0) -> Image.Image:
    objects = [
        item for item in scene.objects if item.floor == floor and (item.confidence or 1) >= _SURE_ENOUGH
    ]
    regions = [region for region in scene.regions if region.floor == floor]
    grid = scene.floors[floor] if floor < len(scene.floors) else None
    outlines = [item.outline() for item in objects]
    shown = [
        *outlines,
        *(np.array(region.polygon) for region in regions),
        *(path[:, :2] for path, _ in routes),
    ]
    if grid:
        shown.append(grid.frame.center_of(np.argwhere(grid.wall | ~np.isnan(grid.floor_z))))
    canvas = _Canvas(np.concatenate([np.empty((0, 2)), *shown]), footer_rows=max(len(routes), 1))

    if grid:
        canvas.paste(grid_from_above(grid), grid.frame)
    if scene.gaussians:
        canvas.paste(*gaussians_from_above(scene.gaussians, grid.level_z if grid else 0.0, canvas.view))
    for region, color in zip(regions, cycle(_REGION_COLORS)):
        canvas.polygon(region.polygon, (*color, 0 if scene.gaussians else 30), (*color, 190), width_px=2)
    if grid:
        canvas.paste(walls_from_above(grid), grid.frame)
    for item, outline in zip(objects, outlines, strict=True):
        canvas.polygon(
            outline, (*(item.color or _INK), 0 if scene.gaussians else 50), (*_INK, 130), width_px=1
        )
    # The last goes first, so that where one route starts from another's end, that end shows.
    for (path, _), color in reversed(list(zip(routes, cycle(_ROUTE_COLORS)))):
        canvas.route(path[:, :2], color)
    _label_regions(canvas, regions)
    _label_objects(canvas, objects)
    canvas.footer([caption for _, caption in routes])
    return canvas.image.reduce(_OVERSAMPLE)


def _label_regions(canvas: _Canvas, regions: list[Region]) -> None:
    for region, color in zip(regions[:_MOST_LABELS], cycle(_REGION_COLORS)):
        shape = shapely.Polygon(region.polygon)
        middle = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
        canvas.label(region.label.upper(), middle.coords[0], 17, _WHITE, (*color, 235))


def _label_objects(canvas: _Canvas, objects: list[SceneObject]) -> None:
    """The largest come first, since a label is left out where no room is left for it."""
    for item in sorted(objects, key=lambda item: -math.hypot(*item.size))[:_MOST_LABELS]:
        canvas.dot(item.center[:2], 2.5, _INK, _WHITE, ring_px=1)
        canvas.label(item.label, item.center[:2], 13, _INK, (*_WHITE, 215))


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size_px * _OVERSAMPLE)


class _Canvas:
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

    def dot(self, at: ArrayLike, radius_px: float, fill: _Color, ring: _Color, ring_px: int) -> None:
        [(x, y)], radius = self._pixels(at), (radius_px + ring_px) * _OVERSAMPLE
        box = (x - radius, y - radius, x + radius, y + radius)
        self._draw.ellipse(box, fill, ring, ring_px * _OVERSAMPLE)
        self._taken.append(box)

    def route(self, path_xy: Array, color: _Color) -> None:
        """From a ring at the start to a disc at the end."""
        pixels = self._pixels(path_xy)
        for width_px, paint in ((9, _WHITE), (5, color)):
            self._draw.line(pixels, paint, width_px * _OVERSAMPLE, joint="curve")
        self._taken += [(x - 6, y - 6, x + 6, y + 6) for x, y in pixels[:: len(pixels) // 300 + 1]]
        self.dot(path_xy[0], 5, _WHITE, color, ring_px=3)
        self.dot(path_xy[-1], 9, color, _WHITE, ring_px=3)

    def label(self, text: str, at: ArrayLike, size_px: int, ink: _Color, fill: tuple[int, ...]) -> None:
        """Write at or beside a point, in the first place that is still clear, if there is one."""
        text, font = text[:40], _font(size_px)
        half = np.array([font.getlength(text) / 2 + 4 * _OVERSAMPLE, 0.68 * size_px * _OVERSAMPLE])
        sides = [
            (0, 0),
            (0, -1),
            (0, 1),
            (1, 0),
            (-1, 0),
            (0.8, -1),
            (-0.8, -1),
            (0.8, 1),
            (-0.8, 1),
            (0, -2),
            (0, 2),
        ]
        taken = np.reshape(self._taken, (-1, 4))
        for middle in self._pixels(at) + np.multiply(sides, half + 4 * _OVERSAMPLE):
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
        self._draw.rectangle((0, top, width, self.image.height), _WHITE)
        for line, (caption, color) in enumerate(zip(captions, cycle(_ROUTE_COLORS)), start=1):
            y = top + line * row
            self._draw.line((row, y, 2 * row, y), color, 5 * _OVERSAMPLE)
            text = textwrap.shorten(caption, self.view.cols // 13, placeholder="...")
            self._draw.text((2.4 * row, y), text, _INK, _font(18), anchor="lm")
        longest_m = self.view.cols * self.view.resolution_m / 8
        decade = 10 ** math.floor(math.log10(longest_m))
        bar_m = max(step * decade for step in (1, 2, 5) if step * decade <= longest_m)
        left, y = width - row - bar_m / self.view.resolution_m * _OVERSAMPLE, top + row
        corners = [
            (left, y - row / 6),
            (left, y + row / 8),
            (width - row, y + row / 8),
            (width - row, y - row / 6),
        ]
        self._draw.line(corners, _INK, 2 * _OVERSAMPLE)
        self._draw.text(((left + width - row) / 2, y), f"{bar_m:g} m", _INK, _font(15), anchor="ms")

    def _pixels(self, points_xy: ArrayLike) -> list[Any]:
        offsets = (np.reshape(points_xy, (-1, 2)) - self.view[:2]) / self.view.resolution_m
        return [(x * _OVERSAMPLE, (self.view.rows - y) * _OVERSAMPLE) for x, y in offsets.tolist()]
