"""A stored map that is changed, in its place or as a copy, together with its notes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from sage_nav.errors import BadInput
from sage_nav.scene.disk.folder import NOTES, MapFolder, check_destination, replacing_map
from sage_nav.scene.disk.notebook import Notebook, write_notes
from sage_nav.scene.disk.storage import load_map, write_map
from sage_nav.scene.notes import Notes
from sage_nav.scene.scene_map import SceneMap
from sage_nav.userfiles import validating


class Revision:
    def __init__(self, map_name: str, output: Path | None = None) -> None:
        """Raises now what would stop the save, but for a full disk."""
        self.scene = load_map(map_name)
        self.map_name, self._notebook = map_name, Notebook.of(map_name, self.scene)
        self.notes = self._notebook.read()
        is_copy = output and (map_name == "demo" or output.resolve() != Path(map_name).resolve())
        self.copy = output if is_copy else None
        if self.copy:
            check_destination(self.copy)

    def destination(self) -> Path:
        if self.map_name == "demo" and not self.copy:
            raise BadInput("the demo home is part of the installation: give -o MAP for a changed copy")
        return self.copy or Path(self.map_name)

    def save(
        self, new: SceneMap, revised: Callable[[Notes], Notes] = lambda notes: notes, compressed: bool = False
    ) -> Notes:
        """The map and its notes change in one step. `revised` gives the new notes from the old."""
        if new is self.scene and not self.copy:
            return self._notebook.update(revised)
        with replacing_map(self.destination()) as staging, validating(self._notebook.path):
            old = self._notebook.read()  # again: a robot may have learnt something meanwhile
            notes = revised(old).for_map(new)
            self._check_nothing_is_lost(_subjects(old) | _subjects(notes))
            write_map(new, staging, compressed)
            write_notes(staging / NOTES, notes)
        return notes

    def _check_nothing_is_lost(self, subjects: set[str]) -> None:
        if self.copy:
            theirs = Notebook.of(self.copy, self.scene)
            if lost := sorted(_subjects(theirs.read()) - subjects):
                raise BadInput(f"will not replace {theirs.path}, which alone has a note on {lost[0]!r}")
        elif MapFolder.open(self.destination()).manifest.map_id != self.scene.map_id:
            raise BadInput(
                f"another command changed {self.map_name} meanwhile, so nothing was saved: run it again"
            )


def _subjects(notes: Notes) -> set[str]:
    names = {note.name for note in notes.names} | {note.name for note in notes.keep_outs}
    return names | ({"home"} if notes.home else set())
