"""Where the robot is simulated: a mesh world, or a map that stands in for its own building."""

from __future__ import annotations

from functools import cached_property
from typing import Protocol

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, Pose2D
from sage_nav.localization import stops_beams
from sage_nav.robots import RobotProfile
from sage_nav.scene import OCCUPIED, SceneMap
from sage_nav.sim.kernels import cast_on_grid
from sage_nav.sim.obstacles import Obstacles, slice_meshes
from sage_nav.splats import Renderer, make_renderer
from sage_nav.worlds import RayCaster, World


class Stage(Protocol):
    """Geometry and noise-free sensing for one robot."""

    obstacles: Obstacles

    def ranges(self, pose: Pose2D, angles_rad: Array) -> Array:
        """[N] metres from the scanner along bearings in the base frame; inf where nothing is hit."""

    def view(self, pose: Pose2D) -> Frame: ...


class WorldStage:
    """Everything comes from the world's meshes, and nothing from any map of it."""

    def __init__(self, world: World, robot: RobotProfile) -> None:
        self._robot, self._ground_z = robot, world.ground_z
        self._caster = RayCaster(world)
        meshes = [instance.mesh.triangles for instance in world.instances]
        low_z = world.ground_z + max(robot.max_step_m, 0.005)  # the floor itself is never an obstacle
        self.obstacles = slice_meshes(meshes, low_z, world.ground_z + robot.height_m)

    def ranges(self, pose: Pose2D, angles_rad: Array) -> Array:
        bearings_rad = pose.yaw + angles_rad
        directions = np.column_stack([np.cos(bearings_rad), np.sin(bearings_rad), np.zeros(len(angles_rad))])
        origin = (pose.x, pose.y, self._ground_z + self._robot.scanner.height_m)
        return self._caster.cast(origin, directions)

    def view(self, pose: Pose2D) -> Frame:
        camera = self._robot.camera
        return self._caster.render(camera.map_from_camera(pose, self._ground_z), camera.intrinsics)


class MapStage:
    """The lowest floor's occupied cells are solid. What the map never saw stops neither base nor beam."""

    def __init__(self, scene: SceneMap, robot: RobotProfile) -> None:
        self._scene, self._robot, self._grid = scene, robot, scene.ground_floor()
        self._opaque = stops_beams(self._grid, robot.scanner.height_m)
        self.obstacles = Obstacles(self._grid.frame, self._grid.cells(robot.bare()) == OCCUPIED)

    def ranges(self, pose: Pose2D, angles_rad: Array) -> Array:
        frame = self._grid.frame
        x, y = (pose.x - frame.origin_x) / frame.resolution_m, (pose.y - frame.origin_y) / frame.resolution_m
        reach = self._robot.scanner.max_range_m / frame.resolution_m
        return cast_on_grid(self._opaque, x, y, pose.yaw + angles_rad, reach) * frame.resolution_m

    def view(self, pose: Pose2D) -> Frame:
        camera = self._robot.camera
        map_from_camera = camera.map_from_camera(pose)
        seen = self._renderer.render(map_from_camera, camera.intrinsics)
        rgb = np.rint(seen.rgb * 255).astype(np.uint8)
        return Frame(rgb, seen.depth_m, camera.intrinsics, map_from_camera)

    @cached_property
    def _renderer(self) -> Renderer:
        if self._scene.gaussians is None:
            raise BadInput("this map has no Gaussians, so its simulator has no camera; give a mesh world")
        return make_renderer(self._scene.gaussians)
