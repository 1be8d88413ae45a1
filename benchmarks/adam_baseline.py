"""Pose correction as HOSG-Nav describes it: 100 steps of Adam through gsplat, on colour and depth.

The loss is L1 over the pixels that the map covers, at the frame's own size. The rate falls along a cosine.
"""

from __future__ import annotations

from functools import partial

import gsplat
import torch

from sage_nav.geometry import Array, Frame, invert
from sage_nav.localization.visual import Guess
from sage_nav.splats import Gaussians

STEPS, RATE = 100, 0.01
upload = partial(torch.tensor, dtype=torch.float32, device="cuda")


class AdamLocalizer:
    def __init__(self, gaussians: Gaussians) -> None:
        fields = gaussians.means, gaussians.quats_wxyz, gaussians.scales_m, gaussians.opacities
        self._gaussians = [upload(field) for field in (*fields, gaussians.base_colors)]
        self._generators = torch.zeros(6, 4, 4, device="cuda")
        for axis in range(3):
            after, last = (axis + 1) % 3, (axis + 2) % 3
            self._generators[axis, axis, 3] = self._generators[3 + axis, last, after] = 1
            self._generators[3 + axis, after, last] = -1

    def locate(self, frame: Frame, guess: Guess | None) -> Array:
        assert guess is not None
        fx, fy, cx, cy, width, height = frame.intrinsics
        camera = upload([[[fx, 0, cx + 0.5], [0, fy, cy + 0.5], [0, 0, 1]]]), width, height
        rgb, depth_m, start = (
            upload(frame.rgb) / 255,
            upload(frame.depth_m),
            upload(invert(guess.map_from_camera)),
        )
        step = torch.zeros(6, 1, 1, device="cuda", requires_grad=True)
        optimizer = torch.optim.Adam([step], RATE)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
        for _ in range(STEPS):
            pose = self._moved(start, step)[None]
            image, alpha, _ = gsplat.rasterization(*self._gaussians, pose, *camera, render_mode="RGB+ED")
            color_error = (image[0, ..., :3] - rgb).abs().mean(dim=-1)
            depth_error = (image[0, ..., 3] - depth_m).abs() * (depth_m > 0)
            optimizer.zero_grad()
            ((color_error + depth_error) * (alpha[0, ..., 0] > 0.9)).mean().backward()
            optimizer.step()
            schedule.step()
        return invert(self._moved(start, step).detach().double().cpu().numpy())

    def _moved(self, camera_from_map: torch.Tensor, step: torch.Tensor) -> torch.Tensor:
        return torch.linalg.matrix_exp((step * self._generators).sum(dim=0)) @ camera_from_map
