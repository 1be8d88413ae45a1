"""Finds up and the floor among points that have no unit and no normals.

A bare floor shows only where things stand on it, so this looks for the direction along which heights crowd.
"""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, transform_points
from sage_nav.geometry.groups import unit, voxel_groups
from sage_nav.mapping.video.views import Views

_VIEWS, _POINTS = 120, 30_000
_GRAIN = 0.012  # of the usual depth: about 3 cm in a room
_STEPS_RAD = np.radians([3, 0.75, 0.2])
_NO_FLOOR = (
    "the floor cannot be made out in the footage: tilt the camera down, so that the floor and the foot of "
    "the furniture fill the lower half of the picture, and film in good light"
)


def find_level_from_world(views: Views, depths: Array) -> Array:
    """[4, 4] z is up and 0 on the floor. The first view stands over the origin, and looks along x."""
    points, grain = _even_sample(views, depths)
    up = _rough_up(views.world_from_camera)
    for step_rad in _STEPS_RAD:
        up = _most_layered(points, up, step_rad, grain)
    first = views.world_from_camera[0]
    level_from_world = np.eye(4)
    turn = Rotation.align_vectors([(0, 0, 1), (1, 0, 0)], [up, first[:3, 2]], weights=(np.inf, 1))[0]
    level_from_world[:3, :3] = turn.as_matrix()
    level_from_world[:2, 3] = -turn.apply(first[:3, 3])[:2]
    eye = float(np.median(views.world_from_camera[:, :3, 3] @ up))
    level_from_world[2, 3] = -_floor_height(points @ up, eye, grain)
    return level_from_world


def _even_sample(views: Views, depths: Array) -> tuple[Array, float]:
    """Points [N, 3], one a voxel, and the size of their errors."""
    chosen, rays = (
        np.unique(np.linspace(0, len(views) - 1, _VIEWS).astype(int)),
        views.camera.rays()[::3, ::3],
    )
    sample = np.asarray(depths[chosen, ::3, ::3])
    if np.count_nonzero(sample) < 500:
        raise BadInput(_NO_FLOOR)
    usual = float(np.median(sample[sample > 0]))
    points = np.concatenate(
        [
            transform_points(pose, (rays * depth[..., None])[(depth > 0) & (depth < 2 * usual)])
            for pose, depth in zip(views.world_from_camera[chosen], sample, strict=True)
        ]
    )
    _, first = np.unique(voxel_groups(points, 2 * _GRAIN * usual), return_index=True)
    return points[first[:: len(first) // _POINTS + 1]], _GRAIN * usual


def _rough_up(poses: Array) -> Array:
    """People walk on the level and keep the picture's rows level; or its columns, if it lies on its side."""
    right, down, ahead = np.moveaxis(poses[:, :3, :3], 2, 0)
    on_its_side = np.linalg.norm(right.mean(axis=0)) > np.linalg.norm(down.mean(axis=0)) + 0.2
    path = poses[:, :3, 3] - poses[:, :3, 3].mean(axis=0)
    level = np.vstack(
        [down if on_its_side else right, 0.5 * path / np.linalg.norm(path.std(axis=0)), 0.1 * ahead]
    )
    up = np.linalg.eigh(level.T @ level)[1][:, 0]
    return -up * np.sign((ahead if on_its_side else down).mean(axis=0) @ up)


def _most_layered(points: Array, near: Array, step_rad: float, grain: float) -> Array:
    tilts = step_rad * np.mgrid[-4:5, -4:5].reshape(2, -1).T
    ups = unit(near + tilts @ np.linalg.svd(near[None])[2][1:])
    layer = max(grain, 0.5 * step_rad * float(np.linalg.norm(points.std(axis=0))))
    return max(ups, key=lambda up: float((_layers(points @ up, layer) ** 2).sum()))


def _layers(heights: Array, layer: float) -> Array:
    """How many points lie about each height, in steps of half a layer from the lowest."""
    counts = np.bincount((2 * (heights - heights.min()) / layer).astype(int))
    return ndimage.gaussian_filter1d(counts.astype(float), 1.0, mode="constant")


def _floor_height(heights: Array, eye: float, grain: float) -> float:
    """The lowest crowded layer, with little under it: a glossy floor mirrors a few things."""
    heights = heights[heights < eye]
    if len(heights) < 100:
        raise BadInput(_NO_FLOOR)
    counts = _layers(heights, grain)
    peaks = (counts == ndimage.maximum_filter1d(counts, 13)) & (counts > 0.2 * counts.max())
    peak = int(peaks.argmax())
    floor = heights.min() + (peak + 0.5) * grain / 2
    stands_out = counts[peak] > 1.3 * np.median(counts[peak : peak + 20])
    if not stands_out or np.mean(heights < floor - 0.15 * (eye - floor)) > 0.1:
        raise BadInput(_NO_FLOOR)
    return float(np.median(heights[np.abs(heights - floor) < 1.5 * grain]))
