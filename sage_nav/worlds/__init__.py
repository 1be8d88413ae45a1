"""Mesh worlds: read, generated and ray-cast. Z-up, metres."""

from sage_nav.worlds.cameras import VIEW, place_cameras
from sage_nav.worlds.raycast import RayCaster
from sage_nav.worlds.reading import WORLD_SUFFIXES, read_world
from sage_nav.worlds.world import Instance, Surface, World

__all__ = [
    "VIEW",
    "WORLD_SUFFIXES",
    "Instance",
    "RayCaster",
    "Surface",
    "World",
    "place_cameras",
    "read_world",
]
