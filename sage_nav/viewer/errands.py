"""The part of the panel that takes words."""

from __future__ import annotations

from sage_nav.errors import BadInput
from sage_nav.grounding import Candidate
from sage_nav.language import is_stop
from sage_nav.viewer.desk import Desk, Note
from sage_nav.viewer.robots import Robot


class Errands:
    """Enter shows a plan. The simulated robot then drives it; a live one moves only on its own button.

    What commands the robot is a coroutine, which viser runs at once and in order. On one of its threads, a
    stop could overtake the instruction that it was meant for, or wait until slow work leaves a thread free.
    """

    def __init__(self, desk: Desk, robot: Robot) -> None:
        self._desk, self._robot, gui = desk, robot, desk.gui
        gui.add_button("Stop", color="red").on_click(self._stop)
        self.status = Note(gui)
        with gui.add_form(None) as form:
            self._text = gui.add_text("Instruction", "")
            gui.add_button("Plan" if robot.is_live else "Go").on_click(lambda _: form.submit())
        if robot.is_live:
            gui.add_button("Send to the robot", color="orange").on_click(self._send)
        self._answer = Note(gui)
        form.on_submit(self._stop_if_told)
        form.on_submit(desk.handler(lambda _: self._plan(), self._answer))

    async def _stop(self, _: object) -> None:
        self._robot.stop()

    async def _stop_if_told(self, _: object) -> None:
        if is_stop(self._text.value):
            self._robot.stop()

    async def _send(self, _: object) -> None:
        if is_stop(self._text.value):  # `send` may be refused, and a stop must not be
            self._robot.stop()
            return
        try:
            self._robot.send(self._text.value, self._desk.site)
        except BadInput as error:
            self._answer.write(f"Not sent: {error}.")

    def _plan(self) -> None:
        text, site, drawing, pose = self._text.value, self._desk.site, self._desk.drawing, self._robot.pose
        if is_stop(text):
            return
        answer = site.plan(text, pose) if pose else site.query(text, floor=drawing.floor)
        message = f"Only a plan: {answer.message}" if self._robot.is_live else answer.message
        self._answer.write(message, map(_explained, answer.candidates))
        drawing.show_candidates(answer.candidates)
        drawing.show_plan([leg.path for leg in answer.legs if leg.floor == drawing.floor])
        if answer.legs and not self._robot.is_live:
            self._robot.send(text, site)


def add_search(desk: Desk) -> None:
    with desk.gui.add_form(None) as form:
        phrase = desk.gui.add_text("Light up", "", hint="A phrase such as: red chairs. Press Enter.")
    note = Note(desk.gui)

    def light_up(_: object) -> None:
        matches = desk.site.guide.matches(phrase.value) if phrase.value.strip() else []
        desk.drawing.light_up(matches)
        here = sum(each.target.floor == desk.drawing.floor for each in matches)
        note.write(f"{len(matches)} found, {here} on this floor." if phrase.value.strip() else "")

    form.on_submit(desk.handler(light_up, note))


def _explained(candidate: Candidate) -> tuple[str, str]:
    thing = candidate.target
    return f"{candidate.score:.2f}  {thing.label} ({thing.id})", "; ".join(candidate.reasons)
