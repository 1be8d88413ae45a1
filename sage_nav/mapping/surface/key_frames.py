"""Thins a long recording, so that the work follows the area filmed and not the time spent filming."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.geometry import Array
from sage_nav.geometry.choosing import spread_out

_FEWEST, _FRAMES_PER_M2 = 300, 4
_LOOK_M = 1.5  # a turn changes a view as much as the step that moves what lies this far ahead
_SPACINGS_M = np.geomspace(0.02, 2, 42)


def choose_key_frames(map_from_camera: Array) -> list[int]:
    """Indices, in order. Every other frame has one of them near it, and looking the same way."""
    eyes, looks = map_from_camera[:, :3, 3], _LOOK_M * map_from_camera[:, :3, 2]
    most = max(_FEWEST, _FRAMES_PER_M2 * _area_m2(eyes, looks))
    chosen = list(range(len(eyes)))
    if len(chosen) <= most:
        return chosen
    views = np.hstack([eyes, looks])
    steadiest_first = np.argsort(np.linalg.norm(np.gradient(views, axis=0), axis=1), kind="stable")
    tree = cKDTree(views)
    for spacing_m in _SPACINGS_M:
        chosen = spread_out(tree, steadiest_first, spacing_m)
        if len(chosen) <= most:
            break
    return chosen


def _area_m2(eyes: Array, looks: Array) -> int:
    """The square metres that the camera passed or looked into, on each storey."""
    spots = np.concatenate([eyes + share * looks * (1, 1, 0) for share in (0, 0.7, 1.4)])
    spots[:, 2] = (spots[:, 2] - eyes[:, 2].min()) / 2.5
    return len(np.unique(np.floor(spots), axis=0))
