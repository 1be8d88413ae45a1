"""The part of a floor's grid that says where a camera can be. A large building's other layers are let go."""

from __future__ import annotations

from typing import NamedTuple

from sage_nav.geometry import Array, GridFrame
from sage_nav.scene import FloorGrid


class Terrain(NamedTuple):
    """The fields are those of `FloorGrid`."""

    frame: GridFrame
    floor_z: Array
    wall: Array
    level_z: float

    @classmethod
    def of(cls, grid: FloorGrid) -> Terrain:
        return cls(grid.frame, grid.floor_z, grid.wall, grid.level_z)
