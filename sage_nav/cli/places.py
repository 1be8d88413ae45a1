"""Names and places as they are typed after the options of `edit`."""

from __future__ import annotations

import re

import numpy as np
import shapely

from sage_nav.errors import BadInput
from sage_nav.mapping.changes.aligning import corners_of_grid
from sage_nav.scene import SceneMap

_LONGEST_NAME, _FARTHEST_M = 200, 1e7


def read_label(text: str) -> str:
    label = " ".join(text.split())
    if len(label) > _LONGEST_NAME or not label.isprintable() or not any(map(str.isalnum, label)):
        raise BadInput(f"a name is up to {_LONGEST_NAME} printable characters with a word, not {text!r:.60}")
    return label


def read_place(text: str, scene: SceneMap, floor: int) -> shapely.Point | shapely.Polygon:
    """A point, two opposite corners of a rectangle, or three or more corners."""
    try:
        numbers = [float(part) for part in re.findall(r"[^][(),;\s]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) < 2 or (len(numbers) % 2 and len(numbers) > 3) or not np.abs(numbers).max() < _FARTHEST_M:
        raise BadInput(f"write a place as X,Y[,Z] or as corners 'X,Y X,Y ...', not {text!r:.60}")
    if len(numbers) <= 3:
        place = shapely.Point(numbers)
    else:
        place = shapely.box(*numbers) if len(numbers) == 4 else shapely.Polygon(np.reshape(numbers, (-1, 2)))
        if not place.is_valid or place.area < 1e-4:
            raise BadInput(
                f"the outline {text!r:.60} crosses itself or has no area; give its corners in order"
            )
    if scene.floors:
        extent = shapely.MultiPoint(corners_of_grid(scene.floors[floor].frame)).envelope
        if not extent.intersects(place):
            span = "from {:.1f},{:.1f} to {:.1f},{:.1f}".format(*extent.bounds)
            raise BadInput(f"{text!r:.60} lies outside the map, which runs {span}")
    return place
