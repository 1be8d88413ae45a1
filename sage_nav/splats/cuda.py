"""The CUDA renderer: gsplat's stages, called one by one on data that stays on the GPU."""

from __future__ import annotations

import contextlib
import math
import sys
from functools import cached_property
from typing import NamedTuple

import gsplat
import numpy as np
import torch
from torch import Tensor

from sage_nav.errors import MissingDependency
from sage_nav.geometry import Array, Intrinsics, invert
from sage_nav.splats.gaussians import SH_C0, Gaussians
from sage_nav.splats.rendering import BLUR_PX2, MAX_OPACITY, NEAR_M, SURFACE_ALPHA, Renderer, Rendering

_DEVICE = "cuda"
_BATCH_BYTES = 2**30
_SMALL_IMAGE_PIXELS = 100_000
_GSPLAT_MIN_TRANSMITTANCE = 1e-4


class _Splats(NamedTuple):
    """Projected Gaussians and their lists by tile, for C cameras, under gsplat's argument names."""

    means2d: Tensor  # [C, N, 2]
    conics: Tensor  # [C, N, 3]
    opacities: Tensor  # [C, N]
    image_width: int
    image_height: int
    tile_size: int
    isect_offsets: Tensor  # [C, tile rows, tile columns]
    flatten_ids: Tensor  # [overlaps of a Gaussian and a tile]


class CudaRenderer(Renderer):
    device = "cuda"

    def __init__(self, gaussians: Gaussians) -> None:
        _load_kernels()
        super().__init__(gaussians)
        self._means = _upload(gaussians.means)
        self._quats_wxyz = _upload(gaussians.quats_wxyz)
        self._scales_m = _upload(gaussians.scales_m)
        self._opacities = _upload(gaussians.opacities).clamp(max=MAX_OPACITY)
        self._sh, self._sh_degree = _upload(gaussians.sh), gaussians.sh_degree
        self._base_colors = (0.5 + SH_C0 * self._sh[:, 0]).clamp(min=0)

    @cached_property
    def _features(self) -> Tensor:
        return torch.tensor(self._given_features, dtype=torch.float32, device=_DEVICE)

    @cached_property
    def _object_ids(self) -> Tensor:
        return torch.tensor(self._given_ids, dtype=torch.int32, device=_DEVICE)

    def _draw_batch(
        self, poses: list[Array], intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> list[Rendering]:
        size = _views_at_once(len(self._means), intrinsics.width * intrinsics.height, features, object_ids)
        images = []
        for start in range(0, len(poses), size):
            images += self._draw_together(
                np.array(poses[start : start + size]), intrinsics, features, object_ids
            )
        return images

    @torch.inference_mode()
    def _draw_together(
        self, poses: Array, intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> list[Rendering]:
        splats, depths_m = self._project(poses, intrinsics)
        rgbd, alpha = _blend(splats, torch.cat([self._colors(poses[:, :3, 3]), depths_m[..., None]], dim=2))
        images = {
            "rgb": rgbd[..., :3].clamp(max=1),
            "depth_m": torch.where(alpha >= SURFACE_ALPHA, rgbd[..., 3] / alpha, 0),
            "alpha": alpha,
        }
        if features:
            images["features"] = _blend(splats, self._features.expand(len(poses), -1, -1))[0]
        if object_ids:
            ids = _surface_ids(splats, self._object_ids)
            images["object_ids"] = ids.masked_fill(alpha < SURFACE_ALPHA, -1)
        arrays = _download(images)
        return [Rendering(**{name: each[row] for name, each in arrays.items()}) for row in range(len(poses))]

    def _project(self, poses: Array, intrinsics: Intrinsics) -> tuple[_Splats, Tensor]:
        (fx, fy, cx, cy, width, height), count = intrinsics, len(poses)
        pinhole = [fx, 0, cx + 0.5, 0, fy, cy + 0.5, 0, 0, 1]  # gsplat's pixel centres are at +0.5
        cameras = _upload(np.append([invert(pose) for pose in poses], pinhole * count))
        radii, means2d, depths_m, conics, _ = gsplat.fully_fused_projection(
            self._means,
            None,
            self._quats_wxyz,
            self._scales_m,
            cameras[: 16 * count].view(count, 4, 4),
            cameras[16 * count :].view(count, 3, 3),
            width,
            height,
            eps2d=BLUR_PX2,
            near_plane=NEAR_M,
            opacities=self._opacities,
        )
        # Tiles of gsplat's usual 16 pixels are too few to fill the GPU, and their lists too long.
        tile_px = 4 if count * width * height < _SMALL_IMAGE_PIXELS else 8
        tiles = math.ceil(width / tile_px), math.ceil(height / tile_px)
        _, keys, rows = gsplat.isect_tiles(means2d, radii, depths_m, tile_px, *tiles)
        offsets = gsplat.isect_offset_encode(keys, count, *tiles)
        opacities = self._opacities.expand(count, -1)
        return _Splats(means2d, conics, opacities, width, height, tile_px, offsets, rows), depths_m

    def _colors(self, positions: Array) -> Tensor:
        """[C, N, 3] as seen from places [C, 3]. One by one, or gsplat copies the harmonics C times."""
        if (degree := self._sh_degree) == 0:
            return self._base_colors.expand(len(positions), -1, -1)
        colors = [
            gsplat.spherical_harmonics(degree, self._means - eye, self._sh) for eye in _upload(positions)
        ]
        return (torch.stack(colors) + 0.5).clamp(min=0)


def _views_at_once(gaussians: int, pixels: int, features: bool, object_ids: bool) -> int:
    """For object ids, each pixel lists all the Gaussians on it: tens of them, at 100 bytes each."""
    view_bytes = gaussians * (128 + 128 * features) + pixels * (64 + 128 * features + 4000 * object_ids)
    return max(_BATCH_BYTES // view_bytes, 1)


def _load_kernels() -> None:
    """gsplat compiles them on first use, which takes minutes, and reports that on standard output."""
    if not torch.cuda.is_available():
        raise MissingDependency(f'device "cuda" needs a GPU, and torch {torch.__version__} sees none')
    try:
        with contextlib.redirect_stdout(sys.stderr):
            from gsplat.cuda._backend import _C
    except (ImportError, RuntimeError) as error:
        raise MissingDependency(f"gsplat cannot build its CUDA kernels: {str(error)[-500:]}") from error
    if _C is None:
        raise MissingDependency("gsplat needs the CUDA toolkit (nvcc) to build its kernels, and finds none")


def _blend(splats: _Splats, values: Tensor) -> tuple[Tensor, Tensor]:
    """The images [C, H, W, K] of values [C, N, K], and their alpha [C, H, W]."""
    image, alpha = gsplat.rasterize_to_pixels(colors=values, **splats._asdict())
    return image, alpha[..., 0]


def _surface_ids(splats: _Splats, object_ids: Tensor) -> Tensor:
    """[C, H, W] the id of the last Gaussian in front of which each pixel is less than half covered."""
    count, width, height = len(splats.means2d), splats.image_width, splats.image_height
    # Starting this dim, gsplat lists each pixel's Gaussians just far enough to hold the wanted one.
    start = _GSPLAT_MIN_TRANSMITTANCE / ((1 - SURFACE_ALPHA) * (1 - MAX_OPACITY)) * 1.01
    rows, pixels, cameras = gsplat.rasterize_to_indices_in_range(
        0, len(splats.flatten_ids), torch.full((count, height, width), start, device=_DEVICE), *splats
    )
    ids = torch.full((count * height * width,), -1, dtype=torch.int32, device=_DEVICE)
    u, v = splats.means2d[cameras, rows].unbind(1)
    dx, dy = pixels % width + 0.5 - u, pixels // width + 0.5 - v
    xx, xy, yy = splats.conics[cameras, rows].unbind(1)
    alphas = splats.opacities[cameras, rows] * torch.exp(-(xx * dx * dx + yy * dy * dy) / 2 - xy * dx * dy)
    losses = -torch.log1p(-alphas.clamp(max=MAX_OPACITY))
    # Each pixel's Gaussians form one run, front to back, so one running sum serves all pixels.
    totals = torch.cat([losses.new_zeros(1), losses]).cumsum(0, dtype=torch.float64)
    runs = torch.searchsorted(cameras * height * width + pixels, torch.arange(len(ids) + 1, device=_DEVICE))
    crossings = torch.searchsorted(totals, totals[runs[:-1]] - math.log(1 - SURFACE_ALPHA))
    covered = runs[1:] > runs[:-1]
    ids[covered] = object_ids[rows[torch.minimum(crossings, runs[1:])[covered] - 1]]
    return ids.view(count, height, width)


def _upload(array: Array) -> Tensor:
    return torch.from_numpy(np.array(array, np.float32, order="C")).to(_DEVICE)


def _download(images: dict[str, Tensor]) -> dict[str, Array]:
    """Through page-locked memory, which torch recycles, and with a single wait."""
    copies = {name: image.to("cpu", non_blocking=True) for name, image in images.items()}
    torch.cuda.current_stream().synchronize()
    return {name: copy.numpy() for name, copy in copies.items()}
