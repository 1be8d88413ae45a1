"""`notes.json`: the file in a map's folder that outlasts the map."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sage_nav.errors import BadInput
from sage_nav.scene.disk.folder import NOTES, flush, locate, real_folder, sole_writer
from sage_nav.scene.notes import Notes
from sage_nav.scene.scene_map import SceneMap
from sage_nav.userfiles import read_model, validating


@dataclass(frozen=True, eq=False)
class Notebook:
    path: Path
    scene: SceneMap

    @classmethod
    def of(cls, map_name: str | Path, scene: SceneMap) -> Notebook:
        """The demo home is part of the installation, so its notes go with the user's state."""
        if map_name != "demo":
            path = Path(map_name) / NOTES
            return cls(real_folder(path.parent) / NOTES if path.is_symlink() else path, scene)
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        return cls(state / "sage_nav" / "demo" / NOTES, scene)

    def read(self) -> Notes:
        """A file that cannot be read is an error, and never an empty notebook: it may hold keep-outs."""
        path = locate(self.path.parent, self.path.name)
        with validating(path):
            return (read_model(Notes, path) if os.path.lexists(path) else Notes()).for_map(self.scene)

    def stamp(self) -> object:
        """Quick, and different after each write."""
        try:
            status = locate(self.path.parent, self.path.name).stat()
        except OSError as error:
            return error.errno
        return status.st_ino, status.st_size, status.st_ctime_ns

    def update(self, change: Callable[[Notes], Notes]) -> Notes:
        """All or nothing, and on top of whatever another process has written."""
        draft = self.path.with_name(f".{NOTES}.new")
        try:
            with sole_writer(self.path.parent), validating(f"cannot add that to {self.path}"):
                notes = change(self.read())
                draft.unlink(missing_ok=True)
                write_notes(draft, notes)
                flush(draft)
                flush(draft.replace(self.path).parent)
        except OSError as error:
            raise BadInput(f"cannot write {self.path}: {error.strerror}") from error
        return notes


def write_notes(path: Path, notes: Notes) -> None:
    path.write_text(notes.model_dump_json(indent=2) + "\n", encoding="utf-8")
