"""Mesh worlds: read, generated and ray-cast. Z-up, metres.

Each name loads its module on first use, so that a command which reads no world pays for none of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sage_nav.worlds.cameras import VIEW, place_cameras
    from sage_nav.worlds.houses.house import House, generate_house
    from sage_nav.worlds.raycast import RayCaster
    from sage_nav.worlds.reading import WORLD_SUFFIXES, read_world
    from sage_nav.worlds.world import Instance, Surface, World

__all__ = [
    "VIEW",
    "WORLD_SUFFIXES",
    "House",
    "Instance",
    "RayCaster",
    "Surface",
    "World",
    "generate_house",
    "place_cameras",
    "read_world",
]
_MODULES = ("world", "reading", "raycast", "cameras", "houses.house")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
