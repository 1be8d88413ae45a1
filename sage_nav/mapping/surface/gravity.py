"""Finds up and the floor in a capture."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame
from sage_nav.geometry.groups import unit, voxel_groups
from sage_nav.mapping.surface.depth import oriented_points

_FRAMES = 60
_SAMPLE_SPACING_M = 0.05
_MIN_FLOOR_M2 = 0.3
_FAR_M = 1000.0


def find_map_from_source(frames: Sequence[Frame]) -> Array:
    """The least rotation that makes z point up, and the shift that puts the lowest floor at z = 0.

    A world whose origin is far away, as UTM's is, gets one among the cameras: Gaussians are 32-bit floats.
    """
    sample = [frames[i] for i in np.unique(np.linspace(0, len(frames) - 1, _FRAMES).astype(int))]
    near_from_source = _near_from_source(np.array([frame.world_from_camera[:3, 3] for frame in sample]))
    sample = [replace(f, world_from_camera=near_from_source @ f.world_from_camera) for f in sample]
    points, normals = _even_sample(sample)
    poses = np.array([frame.world_from_camera for frame in sample])
    up = _commonest_normal(normals, near=_up_by_cameras(poses, normals))
    level = points[normals @ up > math.cos(math.radians(15))]
    height = _lowest_large_plane(level @ up, below=float(np.median(poses[:, :3, 3] @ up)))
    for band_m in (0.1, 0.05, 0.03):
        up, height = _fit_plane(level[np.abs(level @ up - height) < band_m], up)
    map_from_source = np.eye(4)
    map_from_source[:3, :3] = Rotation.align_vectors([[0, 0, 1]], [up])[0].as_matrix()
    map_from_source[2, 3] = -height
    return map_from_source @ near_from_source


def _near_from_source(eyes: Array) -> Array:
    shift, middle = np.eye(4), np.median(eyes, axis=0)
    if np.linalg.norm(middle) > _FAR_M:
        shift[:3, 3] = -middle.round()
    return shift


def _even_sample(frames: list[Frame]) -> tuple[Array, Array]:
    """Points and normals, one a voxel, so that their count measures area and not time spent looking."""
    both = np.concatenate([np.dstack(oriented_points(frame))[::4, ::4].reshape(-1, 6) for frame in frames])
    both = both[both[:, 3:].any(axis=1)].astype(np.float64)
    if not len(both):
        raise BadInput("the capture has no depth readings within range")
    _, first = np.unique(voxel_groups(both[:, :3], _SAMPLE_SPACING_M), return_index=True)
    return both[first, :3], both[first, 3:]


def _up_by_cameras(poses: Array, normals: Array) -> Array:
    """The top of the picture is roughly up, unless the camera was held on its side."""
    right, down = poses[:, :3, 0].mean(axis=0), poses[:, :3, 1].mean(axis=0)
    if np.linalg.norm(right) < np.linalg.norm(down) + 0.2:
        return unit(-down)
    # People film more floor than ceiling.
    return max(unit(right), unit(-right), key=lambda axis: int((normals @ axis > 0.9).sum()))


def _commonest_normal(normals: Array, near: Array) -> Array:
    facing = normals[normals @ near > 0.4]
    if not len(facing):
        raise BadInput("no floor is visible in the capture: record with the floor in view")
    facing = facing[:: len(facing) // 20_000 + 1]
    seeds = facing[:: len(facing) // 200 + 1]
    support = (seeds @ facing.T > math.cos(math.radians(10))).sum(axis=1) * (seeds @ near)
    up = seeds[support.argmax()]
    for cone_deg in (15, 10, 10):
        up = unit(facing[facing @ up > math.cos(math.radians(cone_deg))].mean(axis=0))
    return up


def _lowest_large_plane(heights: Array, below: float) -> float:
    heights = heights[heights < below]
    if len(heights) * _SAMPLE_SPACING_M**2 < _MIN_FLOOR_M2:
        raise BadInput("no floor is visible in the capture: record with the floor in view")
    counts, edges = np.histogram(heights, np.arange(heights.min() - 0.1, below + 0.1, 0.02))
    area = ndimage.gaussian_filter1d(counts.astype(float), 1.5)
    peaks = (area == ndimage.maximum_filter1d(area, 15)) & (area > 0.15 * area.max())
    return float(edges[peaks.argmax()] + 0.01)


def _fit_plane(points: Array, up: Array) -> tuple[Array, float]:
    """The plane through floor points; a patch too narrow to fix a tilt keeps the normals' answer."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    if variances[1] > 0.25**2:
        up = axes[:, 0] * np.sign(axes[:, 0] @ up)
    return up, float(np.median(points @ up))
