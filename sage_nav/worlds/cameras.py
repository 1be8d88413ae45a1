"""Camera poses that cover a building.

The candidates are those of SAGE-3D: sweeps along the walls in three tiers, and six views at each point of a
Poisson-disk sample of the volume, all clear of surfaces. SAGE-3D renders thousands. Here a few hundred are
picked from them, each in turn the one that shows most of what has been seen least.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics, camera_pose
from sage_nav.geometry.choosing import best_cover, spread_out
from sage_nav.worlds.interior import (
    EYE_HEIGHT_M,
    LARGEST_SOLID_M2,
    LEVEL_DIRECTIONS,
    SPACING_M,
    find_interior,
)
from sage_nav.worlds.raycast import RayCaster
from sage_nav.worlds.world import World

VIEW = Intrinsics.from_fov(320, 240, math.pi / 2)
CLEARANCE_M = 0.3
MAX_FLOOR_M2 = 5000
_RANGE_M = (0.5, 3.0)  # a surface counts as seen between these distances
_GRAZING_COS = 0.25
_TARGET_SPACING_M = 0.15
_TIERS = ((0.35, 30), (1.25, 0), (2.0, -30))  # height in metres, pitch in degrees
_SIX_VIEWS = ((0, -25), (90, -10), (180, -25), (270, -10), (45, -65), (225, 45))  # yaw, pitch in degrees


class _Station(NamedTuple):
    position: Array
    yaws_and_pitches_rad: Array  # [K, 2]


def place_cameras(
    world: World, intrinsics: Intrinsics = VIEW, *, views_per_m2: float = 3.0, seed: int = 0
) -> list[Array]:
    """`world_from_camera` poses on each storey and its stairs. Uses no names."""
    rng = np.random.default_rng(seed)
    caster = RayCaster(world)
    interior = find_interior(caster)
    floor_m2 = len(interior) * SPACING_M**2
    if floor_m2 > MAX_FLOOR_M2:
        raise BadInput(f"the floor covers {floor_m2:.0f} m2, over the limit of {MAX_FLOOR_M2}; check --scale")
    points, normals = world.sample_surfaces(_TARGET_SPACING_M / 3, rng)
    surfaces = KDTree(points, balanced_tree=False)
    stations = [
        *_wall_sweeps(caster, surfaces, interior, rng),
        *_volume_samples(caster, surfaces, interior, rng),
    ]
    if not stations:
        raise BadInput(f"no place in the world is {CLEARANCE_M} m clear of surfaces; check --scale")
    targets, normals = _thin(points, normals)
    poses, seen = zip(*_views(caster, stations, intrinsics, targets, normals), strict=True)
    worth = _worth(_heights_m(targets, interior))
    chosen = best_cover([(shown, 1.0) for shown in seen], worth, math.ceil(views_per_m2 * floor_m2))
    return [poses[index] for index in chosen]


def _wall_sweeps(
    caster: RayCaster, surfaces: KDTree, interior: Array, rng: np.random.Generator
) -> list[_Station]:
    """Along the walls, looking away from them: left, straight on and right."""
    ranges_m = caster.cast(interior[:, None], LEVEL_DIRECTIONS)
    beside = np.flatnonzero(np.abs(ranges_m.min(axis=1) - CLEARANCE_M - SPACING_M) < SPACING_M * 0.7)
    beside = beside[_poisson_disk(interior[beside], 1.0, rng)]
    away = -LEVEL_DIRECTIONS[ranges_m[beside].argmin(axis=1)]
    inward_rad = np.arctan2(away[:, 1], away[:, 0])
    stations = []
    for height_m, pitch_deg in _TIERS:
        positions, clear = _move_to_height(caster, surfaces, interior[beside], height_m)
        turns_rad = np.radians([(-50, pitch_deg), (0, pitch_deg), (50, pitch_deg)])
        stations += [
            _Station(p, turns_rad + np.array([yaw, 0]))
            for p, yaw in zip(positions[clear], inward_rad[clear], strict=True)
        ]
    return stations


def _volume_samples(
    caster: RayCaster, surfaces: KDTree, interior: Array, rng: np.random.Generator
) -> list[_Station]:
    heights_m = rng.uniform(_TIERS[0][0], _TIERS[-1][0], len(interior))
    positions, clear = _move_to_height(caster, surfaces, interior, heights_m)
    positions = positions[clear][_poisson_disk(positions[clear], 0.7, rng)]
    turns_deg = _SIX_VIEWS + rng.uniform(-8, 8, (len(positions), 6, 2))
    turns_deg[..., 0] += rng.uniform(0, 360, (len(positions), 1))
    return list(map(_Station, positions, np.radians(turns_deg)))


def _move_to_height(
    caster: RayCaster, surfaces: KDTree, eyes: Array, height_m: Array | float
) -> tuple[Array, Array]:
    """The moved points, and which of them are clear of surfaces and passed through none on the way."""
    rise_m = np.broadcast_to(height_m - EYE_HEIGHT_M, len(eyes))
    positions = eyes + np.outer(rise_m, (0, 0, 1))
    unblocked = caster.cast(eyes, np.outer(np.copysign(1, rise_m), (0, 0, 1))) > np.abs(rise_m)
    return positions, unblocked & np.isinf(surfaces.query(positions, distance_upper_bound=CLEARANCE_M)[0])


def _poisson_disk(points: Array, radius_m: float, rng: np.random.Generator) -> Array:
    """Indices, in order, of a random maximal subset in which no two points are within the radius."""
    return np.array(spread_out(KDTree(points), rng.permutation(len(points)), radius_m), int)


def _thin(points: Array, normals: Array) -> tuple[Array, Array]:
    """One point for each voxel and facing, so that detail counts for no more than plain surface."""
    voxels = ((points - points.min(axis=0)) / _TARGET_SPACING_M).astype(int)
    facing = 2 * np.abs(normals).argmax(axis=1) + (normals.max(axis=1) > -normals.min(axis=1))
    keys = 6 * np.ravel_multi_index(tuple(voxels.T), voxels.max(axis=0) + 1) + facing
    kept = np.unique(keys, return_index=True)[1]
    return points[kept], normals[kept]


def _heights_m(points: Array, interior: Array) -> Array:
    """Over the floor or tread that a point is part of, and for any other point over its storey."""
    feet = interior - (0, 0, EYE_HEIGHT_M)
    levels_z, counts = np.unique(feet[:, 2], return_counts=True)
    storeys_z = levels_z[(counts * SPACING_M**2 > LARGEST_SOLID_M2) | (levels_z == levels_z[0])]
    heights_m = points[:, 2] - storeys_z[np.searchsorted(storeys_z[1:], points[:, 2] + 0.05)]
    treads = KDTree(feet[~np.isin(feet[:, 2], storeys_z)] * (1, 1, 3))
    return np.where(treads.query(points * (1, 1, 3))[0] < SPACING_M, 0.0, heights_m)


def _worth(heights_m: Array) -> Array:
    """Unseen floor is closed to a robot, so it matters most; what is overhead matters least."""
    return np.select([np.abs(heights_m) < 0.05, heights_m < 2.0], [5.0, 1.0], 0.3)


def _views(
    caster: RayCaster, stations: list[_Station], intrinsics: Intrinsics, targets: Array, normals: Array
) -> Iterator[tuple[Array, Array]]:
    """Each candidate's pose, and the indices of the targets that it shows well."""
    tree = KDTree(targets)
    half_view = np.array([intrinsics.width / intrinsics.fx, intrinsics.height / intrinsics.fy]) / 2
    for position, turns_rad in stations:
        near = np.array(tree.query_ball_point(position, _RANGE_M[1]), np.int32)
        offsets = targets[near] - position
        distances_m = np.linalg.norm(offsets, axis=1)
        square_on = np.abs(np.einsum("nd,nd->n", offsets, normals[near])) > _GRAZING_COS * distances_m
        good = np.flatnonzero(square_on & (distances_m > _RANGE_M[0]))
        good = good[
            caster.cast(position, offsets[good] / distances_m[good, None]) > distances_m[good] - 0.005
        ]
        for yaw, pitch in turns_rad:
            pose = camera_pose(position, yaw, pitch)
            in_camera = offsets[good] @ pose[:3, :3]
            yield pose, near[good[(np.abs(in_camera[:, :2]) < half_view * in_camera[:, 2:]).all(axis=1)]]
