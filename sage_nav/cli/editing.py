"""Carries out the options of `edit`. Nothing is written until all of them have worked."""

from __future__ import annotations

import math
import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

import shapely

from sage_nav.cli.output import Fields
from sage_nav.cli.places import read_label, read_place
from sage_nav.cli.saving import save_revision
from sage_nav.errors import BadInput
from sage_nav.mapping.changes.aligning import fit_to_nav2_map, moved_map
from sage_nav.mapping.changes.editing import Editor
from sage_nav.mapping.changes.heirs import followed
from sage_nav.navigator.keep_outs import keep_out_of
from sage_nav.scene import Door, Edit, Notes, Revision, SceneMap
from sage_nav.scene.notes import KeepOut, same_name
from sage_nav.scene.passages import DoorState
from sage_nav.settings import Settings

_MOST_FLOORS = 200  # of a map that has no grids to count


class EditRequest(NamedTuple):
    """Things are ids, or labels that one thing has. Places are as `read_place` takes them."""

    rename: Sequence[tuple[str, str]] = ()  # thing, label
    merge: Sequence[Sequence[str]] = ()
    delete: Sequence[str] = ()
    add: Sequence[tuple[str, str]] = ()  # label, place
    door: Sequence[tuple[str, str]] = ()  # id, state
    keep_out: Sequence[str | tuple[str, str]] = ()  # a thing; or a name and an area
    allow: Sequence[str] = ()
    align_to: Path | None = None
    relabel: bool = False
    floor: int = 0


def edit_map(
    map_name: str, request: EditRequest, settings: Settings, output: Path | None, compress: bool
) -> Fields:
    if request == EditRequest(floor=request.floor):
        raise BadInput("say what to change; see sage-nav edit --help")
    revision = Revision(map_name, output)
    old = revision.scene
    if request.floor not in range(len(old.floors) or _MOST_FLOORS):
        raise BadInput(f"this map has no floor {request.floor}")
    editor = _with_changes(old, request)
    barred = [_keep_out(what, editor, old, request.floor) for what in request.keep_out]
    _allowing(revision.notes, request.allow)  # refuses an unknown name before the slow steps
    edited, changes = editor.finish(), [_in_words(edit) for edit in editor.edits]
    if request.relabel:
        edited = _relabelled(edited, settings, changes)
    new, alignment = edited, Fields()
    if request.align_to:
        new, alignment = _aligned(edited, request.align_to, request.floor, changes)

    def revised(notes: Notes) -> Notes:
        notes = _allowing(followed(notes, old, edited, editor.heirs), request.allow).with_keep_outs(barred)
        return notes.for_map(new).but(gone=notes.gone)

    return save_revision(revision, new, revised, compress) | {"changes": changes} | alignment


def _with_changes(scene: SceneMap, request: EditRequest) -> Editor:
    editor = Editor(scene)
    for things in request.merge:
        editor.merge(things)
    for thing in request.delete:
        editor.delete(thing)
    for thing, label in request.rename:
        editor.rename(thing, read_label(label))
    for label, place in request.add:
        editor.add(read_label(label), read_place(place, scene, request.floor), request.floor)
    for name, typed in request.door:
        state = next((state for state in get_args(DoorState) if same_name(state, typed)), None)
        if state is None:
            raise BadInput(f"a door is {', '.join(get_args(DoorState))}, not {typed!r:.60}")
        editor.set_door(name, state)
    return editor


def _relabelled(scene: SceneMap, settings: Settings, changes: list[str]) -> SceneMap:
    from sage_nav.mapping.things.relabelling import relabel

    new = replace(relabel(scene, settings), map_id=uuid.uuid4().hex)
    pairs = zip(scene.objects, new.objects, strict=True)
    changes += [_in_words(Edit(before=(a,), after=(b,))) for a, b in pairs if a.label != b.label]
    return new


def _aligned(scene: SceneMap, nav2_map: Path, floor: int, changes: list[str]) -> tuple[SceneMap, Fields]:
    grid = scene.floors[floor] if scene.floors else scene.ground_floor()
    x, y, yaw = new_from_old = fit_to_nav2_map(grid, nav2_map)
    changes.append(f"Turned the map by {math.degrees(yaw):.1f} degrees and shifted it by {x:.2f},{y:.2f} m.")
    return moved_map(scene, new_from_old), {"new_from_old": list(new_from_old)}


def _keep_out(what: str | tuple[str, str], editor: Editor, scene: SceneMap, floor: int) -> KeepOut:
    if isinstance(what, tuple):
        name, typed = what
        area = read_place(typed, scene, floor)
        if not isinstance(area, shapely.Polygon):
            raise BadInput(f"a keep-out is an area: give two or more corners, not {typed!r}")
        return KeepOut(name=read_label(name), polygon=area.exterior.coords[:-1], floor=floor)
    thing = editor.find(what)
    if isinstance(thing, Door):
        raise BadInput(f"to keep out of a doorway, close it: --door {thing.id}=closed")
    return keep_out_of(thing, thing.id)


def _allowing(notes: Notes, names: Sequence[str]) -> Notes:
    """A name is a keep-out's own, or else the label of the room that one keep-out is of."""
    for name in names:
        lifted = [note for note in notes.keep_outs if same_name(note.name, name)]
        lifted = lifted or [note for note in notes.keep_outs if note.room and same_name(note.room, name)]
        if len({note.name for note in lifted}) != 1:
            known = ", ".join(dict.fromkeys(repr(note.name) for note in notes.keep_outs[:20])) or "none"
            raise BadInput(f"{name!r} is not the name of one keep-out; the map has {known}")
        notes = notes.but(keep_outs=[note for note in notes.keep_outs if note not in lifted])
    return notes


def _in_words(edit: Edit) -> str:
    ids = ", ".join(thing.id for thing in edit.before)
    if not edit.after:
        return f"Deleted {ids}."
    [new] = edit.after
    if len(edit.before) != 1:
        return f"Merged {ids} into {new.id}." if ids else f"Added {new.id}."
    return f"{new.id} is now {new.state if isinstance(new, Door) else repr(new.label)}."
