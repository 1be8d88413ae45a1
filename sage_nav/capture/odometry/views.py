"""The little that is kept of a frame to match it with others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_nav.capture.features import find_features
from sage_nav.errors import require
from sage_nav.geometry import Array, Frame, Intrinsics

_FEATURES = 700
_IMAGE_PX, _DEPTH_PX = 640, 135  # on the longer side


@dataclass(frozen=True)
class View:
    rays: Array  # [K, 3] of the features, with z = 1
    depths_m: Array  # [K] 0 where there is no reading, or an edge
    descriptors: Array  # [K, 128] uint8
    pixel_rad: float  # the angle that one pixel spans
    depth_m: Array  # [h, w] coarse
    camera: Intrinsics  # of the coarse depth

    def points(self) -> Array:
        """[h, w, 3]"""
        return self.camera.rays() * self.depth_m[..., None]


def make_view(frame: Frame) -> View:
    cv2 = require("cv2", "mapping")
    camera, coarse = _at_most(frame.intrinsics, _IMAGE_PX), _at_most(frame.intrinsics, _DEPTH_PX)
    grey = cv2.resize(cv2.cvtColor(frame.rgb, cv2.COLOR_RGB2GRAY), camera[4:], interpolation=cv2.INTER_AREA)
    pixels, descriptors = find_features(grey, _FEATURES)
    rays = np.column_stack([(pixels - camera[2:4]) / camera[:2], np.ones(len(pixels))])
    depths_m, coarse_depth_m = _depth_along(rays, frame), _depth_along(coarse.rays(), frame)
    return View(rays, depths_m, descriptors, 1 / camera.fx, coarse_depth_m, coarse)


def _at_most(camera: Intrinsics, side_px: int) -> Intrinsics:
    scale = min(side_px / max(camera.width, camera.height), 1.0)
    return camera.resized(round(camera.width * scale), round(camera.height * scale))


def _depth_along(rays: Array, frame: Frame) -> Array:
    """[...] the mean of the readings around each ray, or 0 if they do not lie on one surface."""
    cols, rows = np.moveaxis(np.rint(frame.intrinsics.project(rays)).astype(int), -1, 0)
    padded_m = np.pad(frame.depth_m, 2)
    around_m = np.stack([padded_m[rows + 1 + dv, cols + 1 + du] for dv in range(3) for du in range(3)])
    mean_m = around_m.sum(axis=0) / np.maximum(np.count_nonzero(around_m, axis=0), 1)
    return np.where(around_m.max(axis=0) < 1.04 * mean_m, mean_m, 0).astype(np.float32)
