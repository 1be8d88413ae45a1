"""Where the poses of a stream disagree with what ties each of its frames to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from sage_nav.capture.video.matching import Matches
from sage_nav.capture.video.stills import Still
from sage_nav.geometry import Array
from sage_nav.geometry.groups import unit

_OFF_LINE_RAD = 0.01  # generous, for a tracker's poses
_FEWEST_MATCHES, _FEWEST_ON_LINES = 60, 0.35
_FEWEST_CORNERS = 30
_TIGHTEST_PX, _USUAL_MISSES = 1.0, 2.0
_FEWEST_FITTING = 0.15  # a half is usual: many corners lie on an edge, or on two things at once


def find_breaks(
    stills: Sequence[Still], matches: Matches, world_from_camera: Array, lenses: Array
) -> list[int]:
    """Stills at which the track is broken. `lenses` [N, 5] are a Placement's."""
    return _among_corners(stills, world_from_camera, lenses) + _among_panoramas(
        stills, matches, world_from_camera
    )


def on_lines(stills: Sequence[Still], matches: Matches, poses: Array) -> Iterator[tuple[int, int, Array]]:
    """For each pair with poses: whether the two rays of each match lie in one plane with the two cameras."""
    rays = [
        np.insert(pixels, 2, 1, axis=1) @ (pose[:3, :3] @ np.linalg.inv(still.lens.intrinsics.matrix())).T
        for still, pose, pixels in zip(stills, poses, matches.pixels_by_still(), strict=True)
    ]
    for a, b, features in matches.by_pair():
        normals = np.cross(poses[b, :3, 3] - poses[a, :3, 3], rays[a][features[:, 0]])
        if np.isfinite(normals).all():
            offsets = np.abs((normals * rays[b][features[:, 1]]).sum(axis=1))
            yield a, b, offsets <= _OFF_LINE_RAD * np.linalg.norm(normals, axis=1)


def _among_panoramas(stills: Sequence[Still], matches: Matches, poses: Array) -> list[int]:
    """Those whose matches with the next one, on all sides together, mostly miss their lines."""
    if all(still.face is None for still in stills):
        return []
    steps: dict[tuple[int, int], tuple[int, list[bool]]] = {}
    for a, b, fits in on_lines(stills, matches, poses):
        before, after = stills[a], stills[b]
        if before.face is not None and (before.stream, before.frame + 1) == (after.stream, after.frame):
            steps.setdefault((before.stream, before.frame), (a, []))[1].extend(fits.tolist())
    return [
        at for at, fits in steps.values() if len(fits) >= _FEWEST_MATCHES and np.mean(fits) < _FEWEST_ON_LINES
    ]


def _among_corners(stills: Sequence[Still], world_from_camera: Array, lenses: Array) -> list[int]:
    """Those in which hardly a corner is where the stills on both sides put it.

    Two views agree at any size, so it takes three to show a jump in size.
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
