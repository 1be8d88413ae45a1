"""Tells a named world's walls, floors and ceilings from its things, by shape where a name leaves doubt."""

from __future__ import annotations

import numpy as np

from sage_nav.language import is_structure, label_from_name, vocabulary
from sage_nav.scene import SceneObject
from sage_nav.worlds import Instance

_LOWEST_WALL_M = 1.8
_SHORTEST_WALL_M = 0.8
_THICKEST_WALL_M = 0.35
_SMALLEST_FLOOR_M2 = 2.0
_IN_WALLS = ("door", "window", "divider")  # "wall_door_left" is the wall to the left of a door


def is_building(instance: Instance) -> bool:
    """A "wall_seg3" or a "floor_tile" is part of the building if it is large. A "wall_sconce" is not."""
    label = label_from_name(instance.name)
    words = label.split()
    if is_structure(label):
        return True
    if not any(map(is_structure, words)) or (_is_known(label) and words[-1] not in _IN_WALLS):
        return False
    x_m, y_m, height_m = np.ptp(instance.bounds, axis=0)
    return bool(height_m >= _LOWEST_WALL_M or x_m * y_m >= _SMALLEST_FLOOR_M2)


def is_nameless_wall(item: SceneObject) -> bool:
    """A "Cube.001" in the shape of a wall stays an object, but parts rooms and blocks sight."""
    length_m, thickness_m, height_m = item.size
    is_slab = length_m >= _SHORTEST_WALL_M and thickness_m <= _THICKEST_WALL_M and height_m >= _LOWEST_WALL_M
    return is_slab and not _is_known(item.label)


def _is_known(label: str) -> bool:
    return vocabulary().is_thing(label) or vocabulary().is_thing(label.split()[-1])
