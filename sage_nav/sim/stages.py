"""Where the robot is simulated: a mesh world, or a map that stands in for its own building."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, Intrinsics
from sage_nav.geometry.hulls import hull_faces
from sage_nav.mapping.layout.joints import with_shut_doors
from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, OCCUPIED, SceneMap
from sage_nav.sim.colliders import door_bodies, map_bodies, world_bodies
from sage_nav.sim.kernels import cast_on_grid
from sage_nav.sim.model import Layout
from sage_nav.sim.obstacles import Obstacles, slice_meshes
from sage_nav.sim.rearranging import Moves, lifted, moved_objects
from sage_nav.splats.layers import LayeredRenderer
from sage_nav.worlds import Instance, RayCaster, Surface, World

HOVER_M = 1.0  # the height at which a flying robot starts
_NO_BOXES = np.empty((0, 4))


class Stage(ABC):
    """Geometry and noise-free sensing for one robot. It keeps no state, so simulators can share it."""

    names: tuple[str, ...]  # of the things that a view's ids count
    obstacles: Obstacles  # all that is in the robot's way at the start; in the air, up to where it hovers
    layout: Layout

    def __init__(self, robot: RobotProfile, flying: bool) -> None:
        self.robot, self.flying = robot, flying
        self._reach_m = robot.height_m + HOVER_M * flying

    @abstractmethod
    def cast(self, origin: Array, directions: Array, reach_m: float, moves: Moves) -> Array:
        """[N] metres along unit directions [N, 3], or inf. The origin's z counts from the floor."""

    @abstractmethod
    def views(self, cameras: Array, intrinsics: Intrinsics, moves: Sequence[Moves], ids: bool) -> list[Frame]:
        """From poses [C, 4, 4], each with things moved in its own way. Ids are sure only with `ids`."""

    @abstractmethod
    def has_ground(self, points_xy: Array) -> Array:
        """[N] whether the lowest floor is known to be there."""


class WorldStage(Stage):
    """Everything comes from the world's meshes, and nothing from any map of it. Nothing in it moves."""

    def __init__(self, world: World, robot: RobotProfile, flying: bool = False) -> None:
        super().__init__(robot, flying)
        self.names, self._caster = tuple(instance.name for instance in world.instances), RayCaster(world)
        meshes = [instance.mesh.triangles for instance in world.instances]
        low_z = world.ground_z + max(robot.max_step_m, 0.005)  # the floor itself is never an obstacle
        self.obstacles = slice_meshes(meshes, low_z, world.ground_z + self._reach_m)
        solids = (_NO_BOXES, world_bodies(world)) if flying else (self.obstacles.boxes(), ())
        self.layout = Layout(world.ground_z, *solids)

    def cast(self, origin: Array, directions: Array, reach_m: float, moves: Moves) -> Array:
        return self._caster.cast(np.add(origin, (0, 0, self.layout.ground_z)), directions)

    def views(self, cameras: Array, intrinsics: Intrinsics, moves: Sequence[Moves], ids: bool) -> list[Frame]:
        return [self._caster.render(camera, intrinsics) for camera in cameras]

    def has_ground(self, points_xy: Array) -> Array:
        above = np.column_stack([points_xy, np.full(len(points_xy), self.layout.ground_z + 0.1)])
        return self._caster.cast(above, (0, 0, -1)) < 0.2


class MapStage(Stage):
    """The lowest floor's occupied cells are solid. What the map never saw stops neither base nor beam.

    The grid does not say how high a thing reaches, so to a beam it rises without end. Assets and doors are
    lifted off the grid, and are their hulls.
    """

    def __init__(self, scene: SceneMap, robot: RobotProfile, flying: bool = False) -> None:
        super().__init__(robot, flying)
        self._scene, self.names, grid = scene, tuple(item.id for item in scene.objects), scene.ground_floor()
        column = robot.bare().model_copy(update={"height_m": self._reach_m})
        self._cells = grid.cells(column)
        self.obstacles = Obstacles(grid.frame, self._cells == OCCUPIED)
        bodies = map_bodies(scene) if flying or scene.assets else door_bodies(scene)
        self._loose = {body.name: body for body in bodies if body.asset}

        here = [item for item in scene.objects if item.floor == 0]
        fixed = lifted(
            grid, *([i for i in here if (i.id in self._loose) == loose] for loose in (True, False))
        )
        if hinged := {body.hinge.doorway for body in bodies if body.hinge}:
            fixed = with_shut_doors(fixed, (d for d in scene.doors if d.floor == 0 and d.id not in hinged))
        shadow = Obstacles(grid.frame, fixed.cells(column) == OCCUPIED) if self._loose else self.obstacles
        self.layout = Layout(grid.level_z, _NO_BOXES if flying else shadow.boxes(), bodies)
        self._underside = np.where(fixed.wall, 0.0, fixed.obstacle_m.astype(float)) / grid.frame.resolution_m
        self._casters: dict[bytes, RayCaster] = {}

    def cast(self, origin: Array, directions: Array, reach_m: float, moves: Moves) -> Array:
        frame = self.obstacles.frame
        start = np.subtract(origin, (frame.origin_x, frame.origin_y, 0)) / frame.resolution_m
        cells = cast_on_grid(self._underside, start, directions, reach_m / frame.resolution_m)
        if not self._loose:
            return cells * frame.resolution_m
        loose_m = self._loose_caster(moves).cast(np.add(origin, (0, 0, self.layout.ground_z)), directions)
        return np.minimum(cells * frame.resolution_m, loose_m)

    def views(self, cameras: Array, intrinsics: Intrinsics, moves: Sequence[Moves], ids: bool) -> list[Frame]:
        by_row = [{self.names.index(id_): move for id_, move in each.items()} for each in moves]
        return [
            Frame(np.rint(seen.rgb * 255).astype(np.uint8), seen.depth_m, intrinsics, camera, seen.object_ids)
            for camera, seen in zip(
                cameras, self._renderer.render(cameras, intrinsics, by_row, ids), strict=True
            )
        ]

    def has_ground(self, points_xy: Array) -> Array:
        return self.obstacles.frame.values_at(self._cells == FREE, points_xy)

    def scene_after(self, moves: Moves) -> SceneMap:
        if not moves:
            return self._scene
        states = {
            hinge.doorway: hinge.state_after(moves[name])
            for name in moves
            if (hinge := self._loose[name].hinge)
        }
        doors = (
            door.model_copy(update={"state": states.get(door.id, door.state)}) for door in self._scene.doors
        )
        return moved_objects(replace(self._scene, doors=tuple(doors)), moves)

    def _loose_caster(self, moves: Moves) -> RayCaster:
        """Built again only when something has moved."""
        key = b"".join(name.encode() + move.round(3).tobytes() for name, move in moves.items())
        if key not in self._casters:
            parts = (part.transformed(moves.get(part.name, np.eye(4))) for part in self._loose_parts)
            self._casters = {key: RayCaster(World(tuple(parts)))}
        return self._casters[key]

    @cached_property
    def _loose_parts(self) -> list[Instance]:
        return [
            Instance(name, tuple(Surface(corners, hull_faces(corners)) for corners in body.hulls))
            for name, body in self._loose.items()
        ]

    @cached_property
    def _renderer(self) -> LayeredRenderer:
        if self._scene.gaussians is None:
            raise BadInput("this map has no Gaussians, so its simulator has no camera; give a mesh world")
        return LayeredRenderer(self._scene.gaussians, [self.names.index(name) for name in self._loose])


def make_stage(source: World | SceneMap, robot: RobotProfile, flying: bool = False) -> Stage:
    return (
        MapStage(source, robot, flying) if isinstance(source, SceneMap) else WorldStage(source, robot, flying)
    )
