"""Drops the depth of planes wherever any view sees through it.

Neighbouring views share a plane's faults. Seen along a wall, a door's jamb is taken for more wall; only a
view that faces the doorway shows that it is not.
"""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, transform_points
from sage_nav.mapping.video.confirming import votes_on
from sage_nav.mapping.video.views import Views

_MOST_WITNESSES, _NEAREST_VIEWS = 48, 500
_OUTVOTES = 8  # one view that sees through, so many that agree
_NARROWEST_PX = 7  # a thin leg is often missed by other views, and is no less there


def nearest_depth(depth: Array) -> Array:
    """[H, W] so that no view sees through a surface by missing its edge by a pixel."""
    return ndimage.minimum_filter(depth, 3)


def uncontested_depth(views: Views, depths: Array, nearest: Array, own: int) -> Array:
    """[H, W]. `nearest` [N, H, W] are the `nearest_depth` of each view."""
    depth = np.asarray(depths[own])
    agree, through, _ = votes_on(views, own, depth, nearest, _witnesses(views, depth, own))
    nearness = np.divide(1, depth, out=np.zeros_like(depth), where=depth > 0)
    is_wide = nearness < 1.05 * ndimage.grey_opening(nearness, _NARROWEST_PX)
    return depth * ~(is_wide & (_OUTVOTES * through > agree))


def _witnesses(views: Views, depth: Array, own: int) -> list[int]:
    """Views that face some of what this one shows, from all along the walk."""
    poses, camera, sample = views.world_from_camera, views.camera, np.s_[::24, ::24]
    points = transform_points(
        poses[own], (camera.rays()[sample] * depth[sample][..., None])[depth[sample] > 0]
    )
    near = np.sort(np.argsort(np.linalg.norm(poses[:, :3, 3] - poses[own, :3, 3], axis=1))[:_NEAREST_VIEWS])
    seen = (points - poses[near, None, :3, 3]) @ poses[near, :3, :3]
    half_view = np.divide(camera[4:], camera[:2]) / 2
    shown = (np.abs(seen[..., :2]) < half_view * seen[..., 2:]).all(axis=2).sum(axis=1)
    facing = near[(shown > 0.05 * len(points)) & (near != own)]
    return facing[:: len(facing) // _MOST_WITNESSES + 1].tolist()
