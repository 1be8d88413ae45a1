"""Between outlines in metres and the cells of a grid."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely.geometry.base import BaseGeometry

from sage_nav.geometry import Array, GridFrame
from sage_nav.geometry.grid import runs_of


def outline_of(mask: Array, box: tuple[slice, slice], frame: GridFrame) -> shapely.Polygon:
    """Of the largest piece of a mask that fills this box of the grid, without its holes."""
    rows, starts, ends = (runs_of(mask) + np.array([box[0].start, box[1].start, box[1].start])).T
    runs = shapely.union_all(shapely.box(starts, rows, ends, rows + 1))
    # The middles of the cells' sides lie along a wall at any angle; their corners zigzag.
    corners = shapely.get_coordinates(largest_piece(runs).exterior.segmentize(1.001))
    smooth = shapely.Polygon((corners[1:] + corners[:-1]) / 2).simplify(0.6)
    return shapely.transform(smooth, lambda cells: cells * frame.resolution_m + frame[:2])


def largest_piece(shape: BaseGeometry) -> shapely.Polygon:
    """Without its holes. Empty if the shape has no area."""
    pieces = [part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon)]
    return shapely.Polygon(max(pieces, key=lambda part: part.area).exterior) if pieces else shapely.Polygon()


def closed(shape: BaseGeometry, gap_m: float) -> BaseGeometry:
    """With its narrower gaps filled, and its corners kept sharp."""
    return shape.buffer(gap_m / 2, join_style="mitre").buffer(-gap_m / 2, join_style="mitre")


def corners_of(shape: shapely.Polygon) -> list[list[float]]:
    """To the millimetre, and still a valid outline."""
    return shapely.get_coordinates(largest_piece(shapely.set_precision(shape, 0.001)))[:-1].round(3).tolist()


def owners_of(shapes: Sequence[shapely.Polygon], passable: Array, frame: GridFrame) -> Array:
    """[rows, cols] the number, from 1, of the shape that the fewest steps over passable cells lead to."""
    owners, whole = Image.new("I", (frame.cols, frame.rows)), frame.center_of([(0, 0), frame.shape])
    for number, shape in sorted(enumerate(shapes, 1), key=lambda pair: -pair[1].area):
        # The margin keeps an outline drawn along a thin wall from claiming cells beyond it.
        core = shape.buffer(-2 * frame.resolution_m, join_style="mitre")
        for part in shapely.get_parts(core.intersection(shapely.box(*whole.flat))):
            if part.area:
                corners = frame.cell_of(shapely.get_coordinates(part))[:, ::-1]
                ImageDraw.Draw(owners).polygon(corners.ravel().tolist(), number)
    padded = np.pad(np.where(passable, np.asarray(owners), -1), 1, constant_values=-1)
    flat, stride = padded.ravel(), padded.shape[1]
    front = np.flatnonzero(flat > 0)
    while front.size:
        reached = []
        for step in (1, -1, stride, -stride):
            sources = front[flat[front + step] == 0]
            flat[sources + step] = flat[sources]
            reached.append(sources + step)
        front = np.concatenate(reached)
    return padded[1:-1, 1:-1]


def cells_in(shape: BaseGeometry, frame: GridFrame) -> Array:
    """[N, 2] those whose centres lie in it."""
    if shape.is_empty:
        return np.zeros((0, 2), int)
    first, last = frame.cell_of(np.reshape(shape.bounds, (2, 2)))
    low, high = np.clip([first, last + 1], 0, frame.shape)
    cells = np.argwhere(np.ones(high - low, bool)) + low
    return cells[shapely.contains_xy(shape, frame.center_of(cells))]
