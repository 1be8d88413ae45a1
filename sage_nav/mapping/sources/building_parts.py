"""Tells a named world's walls, floors and ceilings from its things, by shape where a name leaves doubt."""

from __future__ import annotations

import logging
from dataclasses import replace

import numpy as np

from sage_nav.language import is_structure, label_from_name, vocabulary
from sage_nav.scene import SceneObject
from sage_nav.worlds import Instance, Surface, World
from sage_nav.worlds.world import normals_and_areas

_LOWEST_WALL_M = 1.8
_SHORTEST_WALL_M = 0.8
_THICKEST_WALL_M = 0.35
_SMALLEST_FLOOR_M2 = 2.0
_IN_WALLS = ("door", "window", "divider")  # "wall_door_left" is the wall to the left of a door
_LEAST_FLOOR_SHARE = 0.15  # of the plan; the undersides of walls cover less
_ROUGHEST_FLOOR_M = 0.4
_log = logging.getLogger(__name__)


def with_floor(world: World) -> World:
    """A world of walls and furniture alone gets a floor under them."""
    low, high = world.bounds
    bare = World(tuple(instance for instance in world.instances if not _is_furnishing(instance, world)))
    if bare.instances:
        normals, areas_m2 = normals_and_areas(bare.triangles)
        is_low = bare.triangles[..., 2].mean(axis=1) < world.ground_z + _ROUGHEST_FLOOR_M
        level_m2 = areas_m2[is_low & (np.abs(normals[:, 2]) > 0.7)].sum()
        if level_m2 >= _LEAST_FLOOR_SHARE * np.prod((high - low)[:2]):
            return world
    _log.warning("the world has no floor, so a level one is assumed at its lowest point")
    corners = np.array([(x, y, low[2]) for y in (low[1], high[1]) for x in (low[0], high[0])])
    floor = Instance("floor", (Surface(corners, np.array([(0, 1, 3), (0, 3, 2)])),))
    return replace(world, instances=(*world.instances, floor))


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


def _is_furnishing(instance: Instance, world: World) -> bool:
    """What spans half the plan, such as a scan or a fitted carpet, is none, whatever its name."""
    plan_m2, own_m2 = (np.ptp(bounds[:, :2], axis=0).prod() for bounds in (world.bounds, instance.bounds))
    return own_m2 < plan_m2 / 2 and _is_known(label_from_name(instance.name)) and not is_building(instance)


def _is_known(label: str) -> bool:
    return vocabulary().is_thing(label) or vocabulary().is_thing(label.split()[-1])
