"""The frames as an optimiser needs them: decoded once, kept on disk, and sampled on a shifting lattice.

A lattice of single pixels costs as little as a small image. Unlike a small image, it leads to Gaussians that
are right at the full size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np
import torch
from torch import Tensor

from sage_nav.geometry import Array, Frame, Intrinsics
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.refinement.schedule import Schedule
from sage_nav.mapping.surface.depth import MAX_RANGE_M, fill_pinholes
from sage_nav.splats import Gaussians, make_renderer
from sage_nav.splats.rendering import BLUR_PX2

_SAME_SURFACE_M = 0.05
_FEATURE_PX = 4  # features are far smoother than colour


class Target(NamedTuple):
    rgb: Tensor  # [H, W, 3] in [0, 1]
    depth_m: Tensor  # [H, W]; 0 is no reading
    features: Tensor | None  # [H, W, F]; zeros where nothing is known
    intrinsics: Intrinsics  # of the lattice
    blur_px2: float
    map_from_camera: Array


class Targets:
    def __init__(
        self,
        frames: Sequence[Frame],
        lifted: Gaussians,
        schedule: Schedule,
        scratch: IO[bytes],
        progress: Progress | None,
    ) -> None:
        self._scratch, self._device, self._views = scratch, schedule.device, []
        renderer = make_renderer(lifted, schedule.device) if schedule.semantic_weight else None
        for frame in tracked(frames, "preparing views", progress):
            camera = frame.intrinsics
            stride = max(round(math.sqrt(camera.width * camera.height / schedule.samples)), 1)
            kept = max(stride // 2, 1)  # of the pixels, as many are stored as four lattices need
            depth_m = fill_pinholes(frame.depth_m)
            depth_m[depth_m > MAX_RANGE_M] = 0
            self._views.append((scratch.tell(), camera, frame.world_from_camera, kept, min(stride, 2)))
            np.save(scratch, frame.rgb[::kept, ::kept].copy())
            np.save(scratch, depth_m[::kept, ::kept].astype(np.float16))
            if renderer:
                coarse = kept * _FEATURE_PX
                view = renderer.render(frame.world_from_camera, _lattice(camera, coarse, 0, 0), features=True)
                agrees = np.abs(view.depth_m - depth_m[::coarse, ::coarse]) < _SAME_SURFACE_M
                np.save(scratch, (view.features * agrees[..., None]).astype(np.float16))
        self._with_features = renderer is not None

    def __len__(self) -> int:
        return len(self._views)

    def sample(self, index: int, visit: int) -> Target:
        position, camera, map_from_camera, kept, stride = self._views[index]
        top, left = divmod((visit + index) % stride**2, stride)
        self._scratch.seek(position)
        rgb, depth_m = (self._next()[top::stride, left::stride].float() for _ in range(2))
        features = None
        if self._with_features:
            coarse = self._next()
            rows, cols = (
                (torch.arange(count, device=self._device) * stride + first + _FEATURE_PX // 2) // _FEATURE_PX
                for count, first in zip(depth_m.shape, (top, left), strict=True)
            )
            features = coarse[rows.clamp(max=len(coarse) - 1)][:, cols.clamp(max=coarse.shape[1] - 1)].float()
        lattice = _lattice(camera, kept * stride, kept * left, kept * top)
        return Target(rgb / 255, depth_m, features, lattice, BLUR_PX2 / (kept * stride) ** 2, map_from_camera)

    def _next(self) -> Tensor:
        return torch.from_numpy(np.load(self._scratch)).to(self._device)


def _lattice(camera: Intrinsics, stride: int, left: int, top: int) -> Intrinsics:
    """The camera whose image is `image[top::stride, left::stride]`."""
    fx, fy, cx, cy, width, height = camera
    size = len(range(left, width, stride)), len(range(top, height, stride))
    return Intrinsics(fx / stride, fy / stride, (cx - left) / stride, (cy - top) / stride, *size)
