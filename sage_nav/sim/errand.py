"""A whole errand in the simulator, by the same Navigator that drives a real robot."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array, Pose2D
from sage_nav.localization import ScanLocalizer
from sage_nav.navigator import Code, Guide, Navigator, PurePursuit
from sage_nav.scene import Region, SceneMap, SceneObject
from sage_nav.sim.simulator import Simulator
from sage_nav.worlds import World

CONTROL_PERIOD_S = 0.1
_AT_REST_MPS = 0.005


@dataclass(frozen=True, eq=False)
class Drive:
    status: Code  # `arrived`, or the reason why not
    message: str
    target: SceneObject | Region | None
    trajectory: Array  # [N, 3] true x, y, yaw in the map frame, CONTROL_PERIOD_S apart, from the start on
    contacts: int
    path: Array | None  # [M, 3] as planned


def run_errand(
    guide: Guide, text: str, start: Pose2D, *, world: World | None = None, best: bool = False, seed: int = 0
) -> Drive:
    """Drive from `start`, in the map frame. `world` is the map's source; without it the map is the world."""
    source = guide.scene if world is None else in_map_frame(world, guide.scene)
    return drive(guide, Simulator(source, guide.robot, start, seed), text, best=best)


def drive(guide: Guide, simulator: Simulator, text: str, *, best: bool = False) -> Drive:
    """As `run_errand`, in a simulator in the map frame that can be `reset` and used again."""
    trajectory = [simulator.true_pose]  # the agent is told its start; from then on it has only its sensors
    localizer = ScanLocalizer(guide.scene.ground_floor(), guide.robot, trajectory[0])
    follower = PurePursuit(guide.robot)
    navigator = Navigator(guide, follower, localizer)

    scan = simulator.scan()
    localizer.update(simulator.odometry, scan, simulator.time_s)
    status = navigator.instruct(text, simulator.time_s, best=best)
    while status.active:
        command = follower.command(localizer.pose(simulator.time_s), scan, simulator.time_s)
        simulator.step(*command, CONTROL_PERIOD_S)
        trajectory.append(simulator.true_pose)
        scan = simulator.scan()
        localizer.update(simulator.odometry, scan, simulator.time_s)
        status = navigator.step(simulator.time_s)
    # A base that was told to halt still rolls, and what it hits then counts.
    while abs(simulator.velocity[0]) > _AT_REST_MPS:
        simulator.step(0.0, 0.0, CONTROL_PERIOD_S)
        trajectory.append(simulator.true_pose)
    return Drive(
        status.code, status.message, status.target, np.array(trajectory), simulator.contacts, status.path
    )


def in_map_frame(world: World, scene: SceneMap) -> World:
    """The world that a map was made from, laid over that map."""
    map_from_world = scene.map_from_source @ np.linalg.inv(world.world_from_source)
    instances = tuple(instance.transformed(map_from_world) for instance in world.instances)
    return World(instances, scene.map_from_source)
