"""What a renderer returns, and the image model that every back end follows.

The model is that of 3D Gaussian Splatting: each Gaussian is projected to an ellipse, and the ellipses are
blended front to back, in the order of their centres' depths.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics
from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians

NEAR_M, FAR_M = 0.05, 1e10  # centres at other depths are not drawn
BLUR_PX2 = 0.3  # variance added to each ellipse, so that none falls between pixels
VIEW_MARGIN = 0.15  # of the image's size: past it, perspective stretches an ellipse no further
MIN_ALPHA = 1 / 255  # where an ellipse ends
MAX_OPACITY = 0.99  # gsplat drops a Gaussian that would close a pixel completely
SURFACE_ALPHA = 0.5  # a pixel that is covered less has no depth and no object
MAX_IMAGE_SIDE = 4096


@dataclass(frozen=True)
class Rendering:
    rgb: Array  # [H, W, 3] float32 in [0, 1], over black
    depth_m: Array  # [H, W] float32, the weighted mean along the optical axis; 0 where there is no surface
    alpha: Array  # [H, W] float32 in [0, 1]
    features: Array | None = None  # [H, W, F] float32, blended as colour is, over zeros
    object_ids: Array | None = None  # [H, W] int32, of the Gaussian that brings alpha to one half; else -1


class Renderer(ABC):
    """Draws one fixed set of Gaussians. Several threads may render at once."""

    device: Literal["cpu", "cuda"]

    def __init__(self, gaussians: Gaussians) -> None:
        """Each back end keeps its own copy of the shapes, so that those of `gaussians` can be freed."""
        self._count = len(gaussians)
        self._given_features, self._given_ids = gaussians.features, gaussians.object_ids

    def render(
        self,
        map_from_camera: Array,
        intrinsics: Intrinsics,
        *,
        features: bool = False,
        object_ids: bool = False,
    ) -> Rendering:
        return self.render_batch([map_from_camera], intrinsics, features=features, object_ids=object_ids)[0]

    def render_batch(
        self,
        map_from_cameras: Array | Sequence[Array],
        intrinsics: Intrinsics,
        *,
        features: bool = False,
        object_ids: bool = False,
    ) -> list[Rendering]:
        """From poses [C, 4, 4]. A GPU draws several at once."""
        poses = [np.asarray(pose, np.float64) for pose in map_from_cameras]
        for pose in poses:
            _check_camera(pose, intrinsics)
        if features and getattr(self._given_features, "shape", None) != (self._count, FEATURE_SIZE):
            raise BadInput(f"cannot render features: these Gaussians do not have {FEATURE_SIZE} each")
        if object_ids and getattr(self._given_ids, "shape", None) != (self._count,):
            raise BadInput("cannot render object ids: these Gaussians do not have one each")
        return self._draw_batch(poses, intrinsics, features, object_ids)

    @abstractmethod
    def _draw_batch(
        self, poses: list[Array], intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> list[Rendering]: ...


def _check_camera(map_from_camera: Array, intrinsics: Intrinsics) -> None:
    if map_from_camera.shape != (4, 4) or not np.isfinite(map_from_camera).all():
        raise BadInput("a camera pose must be a 4x4 matrix of finite numbers")
    rotation = map_from_camera[:3, :3]
    if np.abs(rotation @ rotation.T - np.eye(3)).max() > 0.01 or np.linalg.det(rotation) < 0:
        raise BadInput("the camera pose is not rigid: it scales, shears or mirrors")
    if not all(0 < side <= MAX_IMAGE_SIDE for side in (intrinsics.width, intrinsics.height)):
        raise BadInput(
            f"an image has 1 to {MAX_IMAGE_SIDE} pixels a side, not {intrinsics.width}x{intrinsics.height}"
        )
    if not np.isfinite(intrinsics).all() or min(intrinsics.fx, intrinsics.fy) <= 0:
        raise BadInput(f"intrinsics must be finite, with positive focal lengths: {intrinsics}")
