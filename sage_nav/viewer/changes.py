"""The part of the panel that changes the map: click things or corners, then a button."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import viser

from sage_nav.api import Site
from sage_nav.errors import BadInput
from sage_nav.navigator.legs import Thing
from sage_nav.viewer import shapes
from sage_nav.viewer.desk import Desk, Note
from sage_nav.viewer.robots import Robot

_HELP = "Click an object or a room; Shift+click for more. Ctrl+click marks the corners of an area."
Corners = Sequence[tuple[float, float]]


class Change(NamedTuple):
    site: Site  # as it is now stored
    message: str


class Workshop(Protocol):
    """Each call stores its change, or raises a SageNavError and changes nothing."""

    def rename(self, thing_id: str, label: str) -> Change: ...
    def merge(self, thing_ids: Sequence[str]) -> Change: ...
    def keep_out_of(self, thing_ids: Sequence[str]) -> Change: ...
    def keep_out(self, name: str, corners: Corners, floor: int) -> Change: ...
    def allow(self, name: str) -> Change: ...
    def extract(self, object_id: str) -> Change: ...


class Changes:
    """The selection is the drawing's, so that none is carried over to another floor or another map."""

    def __init__(self, desk: Desk, view: viser.SceneApi, workshop: Workshop, robot: Robot) -> None:
        self._desk, self._workshop, self._robot = desk, workshop, robot
        self._note = Note(desk.gui)
        self._note.write(_HELP)
        self._name = desk.gui.add_text("Name", "", hint="The new label, or the name of a keep-out area.")
        actions: dict[str, Callable[[], Change]] = {
            "Rename": self._rename,
            "Merge": lambda: workshop.merge(self._ids()),
            "Keep out": self._keep_out,
            "Allow": lambda: workshop.allow(self._name.value.strip() or self._one_id()),
            "Extract": lambda: workshop.extract(self._one_id()),
        }
        buttons = desk.gui.add_button_group("Actions", list(actions))
        buttons.on_click(desk.handler(lambda event: self._apply(actions[event.target.value]), self._note))
        view.on_click()(desk.handler(lambda click: self._select(click, adding=False), self._note))
        view.on_click(modifier="shift")(desk.handler(lambda click: self._select(click, True), self._note))
        view.on_click(modifier="cmd/ctrl")(desk.handler(self._add_corner, self._note))

    def _select(self, click: viser.SceneClickEvent, adding: bool) -> None:
        drawing = self._desk.drawing
        thing = shapes.pick(drawing.things, *_ray(click), drawing.floor_z)
        kept = [other for other in drawing.selected if adding and other is not thing]
        self._show([*kept, thing] if thing else kept, [])

    def _add_corner(self, click: viser.SceneClickEvent) -> None:
        if point := shapes.floor_point(*_ray(click), self._desk.drawing.floor_z):
            self._show([], [*self._desk.drawing.corners, point])

    def _show(self, things: list[Thing], corners: list[tuple[float, float]]) -> None:
        self._desk.drawing.select(things, corners)
        named = ", ".join(f"{thing.label} ({thing.id})" for thing in things)
        self._note.write(f"Selected: {named or f'{len(corners)} corners'}" if things or corners else _HELP)

    def _rename(self) -> Change:
        if not self._name.value.strip():
            raise BadInput("type the new label in Name first")
        return self._workshop.rename(self._one_id(), self._name.value)

    def _keep_out(self) -> Change:
        """The errand under way ends, since the robot may have a copy of the map, which lacks this one."""
        if corners := self._desk.drawing.corners:
            name = self._name.value.strip() or "area at {:.1f},{:.1f}".format(*corners[0])
            change = self._workshop.keep_out(name, corners, self._desk.drawing.floor)
        else:
            change = self._workshop.keep_out_of(self._ids())
        self._robot.stop()
        return change._replace(message=f"{change.message} The robot was told to stop.")

    def _apply(self, action: Callable[[], Change]) -> None:
        self._note.write("Working...")
        change = action()
        self._desk.show(change.site, self._desk.drawing.floor)
        # A name that was left here would make Allow lift its keep-out, and not the selected thing's.
        self._name.value = ""  # type: ignore[misc]
        self._note.write(change.message)

    def _ids(self) -> list[str]:
        if not (things := self._desk.drawing.selected):
            raise BadInput("nothing is selected")
        return [thing.id for thing in things]

    def _one_id(self) -> str:
        if len(ids := self._ids()) > 1:
            raise BadInput("select one thing only")
        return ids[0]


def _ray(click: viser.SceneClickEvent) -> tuple[np.ndarray, np.ndarray]:
    return np.array(click.ray_origin), np.array(click.ray_direction)
