"""A splat as plain 3DGS training leaves it: blobs and needles, most of them faint, off their surfaces.

Round, faint Gaussians start on a noisy sample of a map's surface, as they would on the points of structure
from motion. Adam then fits all their parameters to small copies of the photographs, by colour alone. There is
no densification, so the result is far coarser than a splat from a GPU.
"""

import numpy as np
import torch
from PIL import Image
from scipy.spatial import KDTree

from sage_nav.capture import Capture
from sage_nav.geometry.groups import unit
from sage_nav.splats import Gaussians, sh_from_colors
from sage_nav.splats.differentiable import Shapes, rasterize
from sage_nav.splats.rendering import BLUR_PX2, MAX_OPACITY

COUNT, STEPS, WIDTH_PX = 45_000, 4000, 120
RATES = 8e-4, 4e-3, 2e-2, 5e-2, 3e-3  # of means, turns, log scales, logits and colours


def train(surface: Gaussians, frames: Capture) -> Gaussians:
    rng, full = np.random.default_rng(0), frames.intrinsics
    camera = full.resized(WIDTH_PX, round(WIDTH_PX * full.height / full.width))
    small = (Image.fromarray(frame.rgb).resize(camera[4:], Image.Resampling.BOX) for frame in frames)
    photos = [torch.tensor(np.asarray(image) / 255, dtype=torch.float32) for image in small]

    widths_m = surface.scales_m[:, 0].astype(float)
    start = surface.take(rng.choice(len(surface), COUNT, replace=False, p=widths_m / widths_m.sum()))
    points = start.means + rng.normal(0, 0.01, (COUNT, 3))
    spacings_m = KDTree(points).query(points, [2, 3, 4])[0].mean(axis=1, keepdims=True).clip(0.005, 0.2)
    arrays = points, np.eye(4)[[0] * COUNT], np.log(spacings_m).repeat(3, 1), np.full(COUNT, -2.2)
    unknowns = [torch.tensor(np.float32(array), requires_grad=True) for array in (*arrays, start.base_colors)]
    groups = [{"params": [tensor], "lr": rate} for tensor, rate in zip(unknowns, RATES, strict=True)]
    adam = torch.optim.Adam(groups, eps=1e-15, fused=True)

    means, quats, log_scales, logits, colors = unknowns
    for _ in range(STEPS):
        view = rng.integers(len(photos))
        shapes = Shapes(means, quats, log_scales.exp(), MAX_OPACITY * logits.sigmoid())
        drawn = rasterize(shapes, colors, frames.world_from_camera[view], camera, BLUR_PX2)
        (drawn.values - photos[view]).abs().mean().backward()
        adam.step()
        adam.zero_grad()
    found = means, quats, log_scales.exp(), logits.sigmoid(), colors
    means, quats, scales_m, opacities, colors = (tensor.detach().numpy() for tensor in found)
    return Gaussians(means, unit(quats), scales_m, opacities, sh_from_colors(colors)).take(opacities > 0.005)
