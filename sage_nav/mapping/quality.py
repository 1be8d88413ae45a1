"""How well a map predicts frames that were kept out of it."""

from __future__ import annotations

import numpy as np

from sage_nav.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.scene import SceneMap
from sage_nav.settings import Settings
from sage_nav.splats import make_renderer


def score_views(scene: SceneMap, capture: Capture, holdout: int, settings: Settings) -> dict[str, float]:
    """Means over frames: PSNR in dB on all pixels, and depth error in metres where both sides have depth."""
    if scene.gaussians is None:
        raise BadInput("the map has no Gaussians to render")
    renderer = make_renderer(scene.gaussians, settings.device)
    psnr, depth_l1 = [], []
    for frame in capture.split(holdout)[1].moved(scene.map_from_source):
        view = renderer.render(frame.world_from_camera, frame.intrinsics)
        psnr.append(-10 * np.log10(np.mean((view.rgb - frame.rgb / 255) ** 2) + 1e-10))
        both = (frame.depth_m > 0) & (view.depth_m > 0)
        if both.any():
            depth_l1.append(np.abs(view.depth_m - frame.depth_m)[both].mean())
    if not depth_l1:
        raise BadInput("the held-out frames see nothing of the map")
    return {"psnr": float(np.mean(psnr)), "depth_l1": float(np.mean(depth_l1))}
