"""Puts the page together, and keeps its robot up to date."""

from __future__ import annotations

import numpy as np
import viser

from sage_nav.api import Site
from sage_nav.geometry import Array
from sage_nav.navigator.legs import Thing
from sage_nav.viewer.changes import Changes, Workshop
from sage_nav.viewer.desk import Desk, Note
from sage_nav.viewer.drawing import RobotMark
from sage_nav.viewer.errands import Errands, add_search
from sage_nav.viewer.robots import Robot


class Page:
    def __init__(self, server: viser.ViserServer, site: Site, robot: Robot, workshop: Workshop) -> None:
        self._desk, self._robot = Desk(server, site), robot
        self._mark = RobotMark(server.scene, site.robot, self._desk.drawing.floor_z)
        _look_at(server.initial_camera, *self._desk.drawing.bounds())
        self._errands = Errands(self._desk, robot)
        add_search(self._desk)
        with server.gui.add_folder("Change the map"):
            Changes(self._desk, server.scene, workshop, robot)
        with server.gui.add_folder("Show"):
            _add_switches(self._desk)
        self._desk.drawing.draw_gaussians()

    def refresh(self) -> None:
        """Call it over and over: it waits for the robot's next moment."""
        robot = self._robot
        robot.advance()
        pose, path = (robot.pose, robot.path) if self._desk.drawing.floor == 0 else (None, None)
        self._mark.show(pose, path)
        self._errands.status.write(f"{'Robot' if robot.is_live else 'Simulated robot'}: {robot.message}")


def _look_at(camera: viser.InitialCameraConfig, low: Array, high: Array) -> None:
    middle, span_m = (low + high) / 2, max(float((high - low).max()), 3.0)
    camera.look_at = (middle[0], middle[1], low[2])
    camera.position = middle + span_m * np.array((0.0, -0.45, 0.75))


def _add_switches(desk: Desk) -> None:
    note, scene = Note(desk.gui), desk.site.scene
    things: list[Thing] = [*scene.objects, *scene.regions]  # a labels file has floors with no grid
    if len(floors := {0, *range(len(scene.floors)), *(thing.floor for thing in things)}) > 1:
        choice = desk.gui.add_dropdown("Floor", [str(floor) for floor in sorted(floors)])
        choice.on_update(desk.handler(lambda _: desk.show(desk.site, int(choice.value)), note))
    for name, visible in desk.layers.items():
        box = desk.gui.add_checkbox(name, visible)
        box.on_update(
            desk.handler(lambda event: desk.show_layer(event.target.label, event.target.value), note)
        )
