"""Pinhole cameras, in the optical frame: x right, y down, z forward."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sage_nav.geometry.poses import Array


class Intrinsics(NamedTuple):
    """In pixels. The centre of the top-left pixel is (0, 0), as in OpenCV and ROS."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int

    @classmethod
    def from_fov(cls, width: int, height: int, horizontal_fov_rad: float) -> Intrinsics:
        focal = width / 2 / math.tan(horizontal_fov_rad / 2)
        return cls(focal, focal, (width - 1) / 2, (height - 1) / 2, width, height)

    def resized(self, width: int, height: int) -> Intrinsics:
        """The same view on another number of pixels."""
        sx, sy = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * sx - 0.5, (self.cy + 0.5) * sy - 0.5
        return Intrinsics(self.fx * sx, self.fy * sy, cx, cy, width, height)

    def matrix(self) -> Array:
        return np.array([[self.fx, 0.0, self.cx], [0.0, self.fy, self.cy], [0.0, 0.0, 1.0]])

    def rays(self) -> Array:
        """[H, W, 3] directions with z = 1, so that a ray times its depth is the point seen."""
        rays = np.ones((self.height, self.width, 3), np.float32)
        rays[..., 0] = (np.arange(self.width) - self.cx) / self.fx
        rays[..., 1] = (np.arange(self.height)[:, None] - self.cy) / self.fy
        return rays

    def project(self, points_camera: Array) -> Array:
        """Pixels [..., 2] (column, row) of points [..., 3] in front of the camera."""
        return points_camera[..., :2] / points_camera[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)


@dataclass(frozen=True)
class Frame:
    """One posed RGB-D view."""

    rgb: Array  # [H, W, 3] uint8
    depth_m: Array  # [H, W] float32 along the optical axis; 0 is no reading
    intrinsics: Intrinsics
    world_from_camera: Array  # [4, 4]
    instance_ids: Array | None = None  # [H, W] int16, if the source knows what each pixel shows; -1 is none


class View(NamedTuple):
    """One undistorted image from a robot's camera. The base frame is level and on the floor."""

    rgb: Array  # [H, W, 3] uint8
    depth_m: Array | None  # [H, W] float32, registered to the colour; 0 is no reading
    intrinsics: Intrinsics
    base_from_camera: Array  # [4, 4]
    stamp_s: float
