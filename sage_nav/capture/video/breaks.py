"""Where the poses of a video disagree with the corners that were followed through it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sage_nav.capture.video.stills import Still
from sage_nav.geometry import Array
from sage_nav.geometry.groups import unit

_FEWEST_CORNERS = 30
_TIGHTEST_PX, _USUAL_MISSES = 1.0, 2.0
_FEWEST_FITTING = 0.15  # a half is usual: many corners lie on an edge, or on two things at once


def find_breaks(stills: Sequence[Still], world_from_camera: Array, lenses: Array) -> list[int]:
    """The stills in which hardly a corner is where the stills on both sides put it.

    Two views agree at any size, so it takes three to show a jump in size. `lenses` [N, 5] are a Placement's.
    """
    misses_px = {}
    for at in range(1, len(stills) - 1):
        three = slice(at - 1, at + 2)
        if stills[at - 1].stream == stills[at + 1].stream and np.isfinite(world_from_camera[three]).all():
            pixels = _followed_through(stills[three])
            if pixels.shape[1] >= _FEWEST_CORNERS:
                misses_px[at] = _misses_px(pixels, world_from_camera[three], lenses[at])
    if not misses_px:
        return []
    allowed_px = max(_TIGHTEST_PX, _USUAL_MISSES * np.median([np.median(own) for own in misses_px.values()]))
    return [at for at, own in misses_px.items() if np.mean(own < allowed_px) < _FEWEST_FITTING]


def _followed_through(stills: Sequence[Still]) -> Array:
    """[3, M, 2] pixels."""
    shared = set.intersection(*(set(still.corners.ids.tolist()) for still in stills))
    places = [still.corners.places[np.isin(still.corners.ids, list(shared))] for still in stills]
    return np.array(places) * stills[0].lens.intrinsics[4:] - 0.5


def _misses_px(pixels: Array, world_from_camera: Array, lens: Array) -> Array:
    """[M] by how much the worst of each corner's rays misses the point that is nearest to all."""
    flat = seen = (pixels - lens[2:4]) / lens[:2]
    for _ in range(3):
        flat = seen / (1 + lens[4] * (flat**2).sum(axis=2, keepdims=True))
    rays = unit(np.insert(flat, 2, 1, axis=2) @ world_from_camera[:, :3, :3].transpose(0, 2, 1))
    across, eyes = np.eye(3) - rays[..., None] * rays[..., None, :], world_from_camera[:, None, :3, 3]
    points = np.linalg.solve(across.sum(axis=0) + 1e-12 * np.eye(3), (across @ eyes[..., None]).sum(axis=0))
    return lens[0] * np.linalg.norm(np.cross(rays, unit(points[..., 0] - eyes)), axis=2).max(axis=0)
