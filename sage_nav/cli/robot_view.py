"""What a robot's camera sees of a map's Gaussians."""

from __future__ import annotations

import numpy as np
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Pose2D
from sage_nav.robots import CameraMount
from sage_nav.scene import SceneMap
from sage_nav.settings import Settings
from sage_nav.splats import make_renderer


class RobotView:
    def __init__(self, scene: SceneMap, camera: CameraMount, settings: Settings, floor: int = 0) -> None:
        if scene.gaussians is None:
            raise BadInput("this map has no Gaussians to render; its map.png shows it from above")
        if floor >= max(len(scene.floors), 1):
            raise BadInput(f"this map has no floor {floor}")
        self.intrinsics = camera.intrinsics
        self._camera = camera
        self._floor_z = scene.floors[floor].level_z if scene.floors else 0.0
        self._renderer = make_renderer(scene.gaussians, settings.device)

    def map_from_camera(self, map_from_base: Pose2D) -> Array:
        return self._camera.map_from_camera(map_from_base, self._floor_z)

    def picture(self, map_from_base: Pose2D) -> Image.Image:
        rgb = self._renderer.render(self.map_from_camera(map_from_base), self.intrinsics).rgb
        return Image.fromarray((rgb.clip(0, 1) * 255).round().astype(np.uint8))
