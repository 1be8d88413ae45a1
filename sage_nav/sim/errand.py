"""A whole errand in the simulator, by the same Navigator that drives a real robot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sage_nav.geometry import Array, Pose2D, View
from sage_nav.navigator import Code, Guide, Lookout, Status
from sage_nav.navigator.pilot import Pilot
from sage_nav.scene import Notebook, Region, SceneMap, SceneObject
from sage_nav.sim.simulator import Simulator
from sage_nav.worlds import World, read_world

CONTROL_PERIOD_S = 0.1
_AT_REST_MPS = 0.005


@dataclass(frozen=True, eq=False)
class Drive:
    status: Code  # `arrived`, or the reason why not
    said: tuple[str, ...]  # all that the robot said, in order
    target: SceneObject | Region | None
    trajectory: Array  # [N, 3] true x, y, yaw in the map frame, CONTROL_PERIOD_S apart, from the start on
    contacts: int
    path: Array | None  # [M, 3] as first planned

    @property
    def message(self) -> str:
        return self.said[-1]


class SimulatedRobot:
    """It is told where it starts. From then on it has only its sensors, and keeps its place and memory."""

    def __init__(
        self,
        guide: Guide,
        simulator: Simulator,
        lookout: Lookout | None = None,
        notebook: Notebook | None = None,
    ) -> None:
        self._simulator = simulator
        self._pilot = Pilot(guide, simulator.true_pose, lookout, notebook)

    def say(
        self, text: str, *, best: bool = False, meanwhile: Callable[[Status], None] | None = None
    ) -> Drive:
        """Carry one instruction out to its end. `meanwhile` is called each period, to change the world."""
        simulator, navigator = self._simulator, self._pilot.navigator
        trajectory, contacts = [simulator.true_pose], simulator.contacts
        self._sense()
        status = navigator.instruct(text, simulator.time_s, best=best)
        path, said = status.path, [status.message]
        while status.active:
            if meanwhile:
                meanwhile(status)
            simulator.step(*self._pilot.command(simulator.time_s), CONTROL_PERIOD_S)
            trajectory.append(simulator.true_pose)
            self._sense()
            status = navigator.step(simulator.time_s)
            said += [status.message] * (status.message != said[-1])
        # A base that was told to halt still rolls, and what it hits then counts.
        while abs(simulator.velocity[0]) > _AT_REST_MPS:
            simulator.step(0.0, 0.0, CONTROL_PERIOD_S)
            trajectory.append(simulator.true_pose)
        return Drive(
            status.code, tuple(said), status.target, np.array(trajectory), simulator.contacts - contacts, path
        )

    def _sense(self) -> None:
        simulator, navigator = self._simulator, self._pilot.navigator
        self._pilot.sense(simulator.odometry, simulator.scan())
        if navigator.wants_view:
            frame, camera = simulator.rgbd(), simulator.robot.camera
            depth_m = frame.depth_m if camera.depth_topic else None
            navigator.observe_view(
                View(frame.rgb, depth_m, frame.intrinsics, camera.base_from_sensor, simulator.time_s)
            )


def run_errand(
    guide: Guide,
    text: str,
    start: Pose2D,
    *,
    world: World | None = None,
    best: bool = False,
    seed: int = 0,
) -> Drive:
    """Drive from `start`, in the map frame. `world` is the map's source; without it the map is the world."""
    source = guide.scene if world is None else in_map_frame(world, guide.scene)
    return drive(guide, Simulator(source, guide.robot, start, seed), text, best=best)


def drive(guide: Guide, simulator: Simulator, text: str, *, best: bool = False) -> Drive:
    """As `run_errand`, in a simulator in the map frame that can be `reset` and used again."""
    return SimulatedRobot(guide, simulator).say(text, best=best)


def in_map_frame(world: World, scene: SceneMap) -> World:
    """The world that a map was made from, laid over that map."""
    map_from_world = scene.map_from_source @ np.linalg.inv(world.world_from_source)
    instances = tuple(instance.transformed(map_from_world) for instance in world.instances)
    return World(instances, scene.map_from_source)


def read_world_of(scene: SceneMap, path: Path) -> World:
    """The world that a map shows, with the up axis and the scale that it was imported with.

    A map of labels and a grid was made from no mesh, so it is taken to be in the frame of the upright world.
    """
    if not scene.gaussian_count and np.array_equal(scene.map_from_source, np.eye(4)):
        return World(read_world(path).instances)
    up = scene.map_from_source[2, :3]
    axis = int(np.abs(up).argmax())
    return read_world(path, up=("-" if up[axis] < 0 else "") + "xyz"[axis], scale=float(np.linalg.norm(up)))
