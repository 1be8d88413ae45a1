"""The least rectangle round a shape."""

from __future__ import annotations

import math

import numpy as np
import shapely

from sage_nav.geometry.poses import Array


def least_rectangle(shape: shapely.Polygon) -> tuple[Array, Array, float]:
    """[2] its middle, [2] its long and its short side, and the long one's yaw, within a quarter turn."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape))[:4]
    along, across = sorted(np.diff(corners[:3], axis=0), key=lambda side: -np.linalg.norm(side))
    yaw = round((math.atan2(along[1], along[0]) + math.pi / 2) % math.pi - math.pi / 2, 4)
    return corners.mean(axis=0), np.linalg.norm([along, across], axis=1), yaw
