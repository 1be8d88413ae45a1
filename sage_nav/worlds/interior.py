"""Finds the inside of a building's ground storey from geometry alone."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame
from sage_nav.worlds.raycast import RayCaster
from sage_nav.worlds.world import normals_and_areas

SPACING_M = 0.15
EYE_HEIGHT_M = 1.3  # above tables and beds, below lamps and lintels
_KNEE_HEIGHT_M = 0.4
_NARROWEST_ROOM_M = 0.85  # a closed space that is narrower is a cupboard or the inside of a wall
_LARGEST_SOLID_M2 = 6.0  # a larger space is a room even if its walls face outwards
_ANGLES = (np.arange(16) + 0.5) * np.pi / 8
LEVEL_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(16)])


def find_interior(caster: RayCaster) -> Array:
    """[N, 3] points at eye height, on a grid, that lie in rooms: not outdoors, nor in walls or furniture."""
    spaces = [space for space in _wide_spaces(caster) if not _is_in_solid(caster, space)]
    if not spaces:
        raise BadInput("the world has no floor with room above it; check --up and --scale")
    rooms = []
    for space in spaces:
        shelter = _shelter(caster, space)
        # A space that is mostly open is the outdoors, with any rooms behind an open front door.
        rooms.append(space if shelter.mean() > 0.65 else space[shelter > 0.8])
    has_walls = sum(map(len, rooms)) * SPACING_M**2 > _LARGEST_SOLID_M2 / 2
    return np.concatenate(rooms if has_walls else spaces)


def _wide_spaces(caster: RayCaster) -> list[Array]:
    """The sets of grid points over the floor between which one can pass at eye height."""
    grid = GridFrame.covering(caster.world.bounds[:, :2], SPACING_M)
    xy = grid.center_of(np.indices(grid.shape).transpose(1, 2, 0)) + 1e-3  # off walls at round coordinates
    points = np.dstack([xy, np.full(grid.shape, caster.world.ground_z + EYE_HEIGHT_M)])
    # A lattice of twice the size, with the points at even places and the passages between them at odd.
    lattice = np.zeros((2 * grid.rows, 2 * grid.cols), bool)
    lattice[::2, ::2] = over_floor = caster.cast(points, (0, 0, -1)) < EYE_HEIGHT_M + 0.3
    lattice[::2, 1::2] = caster.cast(points, (1, 0, 0)) > SPACING_M
    lattice[1::2, ::2] = caster.cast(points, (0, 1, 0)) > SPACING_M
    numbers = ndimage.label(lattice)[0][::2, ::2] * over_floor
    spaces = []
    for number, box in enumerate(ndimage.find_objects(numbers), start=1):
        if box is not None:
            cells = numbers[box] == number
            if (
                2 * ndimage.distance_transform_edt(np.pad(cells, 1)).max()
            ) * SPACING_M > _NARROWEST_ROOM_M + SPACING_M:
                spaces.append(points[box][cells])
    return spaces


def _is_in_solid(caster: RayCaster, space: Array) -> bool:
    """From inside a solid, one sees the backs of its triangles."""
    if len(space) * SPACING_M**2 > _LARGEST_SOLID_M2:
        return False
    triangles = caster.intersect(space[:, None], LEVEL_DIRECTIONS).triangles
    normals, _ = normals_and_areas(caster.world.triangles[triangles])
    backs = (normals * np.tile(LEVEL_DIRECTIONS, (len(space), 1))).sum(axis=1) > 0
    return bool((backs & (triangles >= 0)).mean() > 0.5)


def _shelter(caster: RayCaster, points: Array) -> Array:
    """[N] 1 under a roof, and otherwise the share of directions in which something stands."""
    shelter = np.isfinite(caster.cast(points, (0, 0, 1))).astype(float)
    unroofed = points[shelter == 0]
    knees = unroofed - (0, 0, EYE_HEIGHT_M - _KNEE_HEIGHT_M)
    walled = [
        np.isfinite(np.minimum(caster.cast(unroofed, d), caster.cast(knees, d))) for d in LEVEL_DIRECTIONS
    ]
    shelter[shelter == 0] = np.mean(walled, axis=0)
    return shelter
