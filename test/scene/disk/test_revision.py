import itertools
import os
import resource
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.scene import Notebook, Revision, SceneMap, load_map, save_map
from sage_nav.scene.disk import storage
from sage_nav.scene.notes import KeepOut

WET, NURSERY = (KeepOut(name=name, polygon=((0, 0), (1, 0), (1, 1))) for name in ("wet", "nursery"))
OLD, NEW = SceneMap(), SceneMap()


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(storage, "draw_map", lambda scene, floor: Image.new("RGB", (1, 1)))
    monkeypatch.setattr("os.fsync", lambda _descriptor: None)


def stored(folder):
    save_map(OLD, folder)
    Notebook.of(folder, OLD).update(lambda notes: notes.with_keep_outs([NURSERY]))
    return str(folder)


def state(folder):
    scene = load_map(folder)
    return scene.map_id, Notebook.of(folder, scene).read().keep_outs


def bar_the_wet(notes):
    return notes.with_keep_outs([WET])


@pytest.mark.parametrize("as_copy", [False, True])
def test_a_kill_at_any_step_changes_map_and_notes_together_or_neither(tmp_path, is_killed, as_copy):
    found = set()
    for last_step in itertools.count():
        source = stored(tmp_path / str(last_step))
        target = Path(f"{source} copy" if as_copy else source)
        if not is_killed(partial(Revision(source, target).save, NEW, bar_the_wet), last_step):
            break
        if any(path.name != ".staging" for path in target.iterdir()):
            found.add(after_the_kill := state(target))
            Notebook.of(target, load_map(target)).update(lambda notes: notes)
            assert state(target) == after_the_kill
    assert found == {(NEW.map_id, (NURSERY, WET)), *([] if as_copy else [(OLD.map_id, (NURSERY,))])}


def test_a_disk_too_full_for_the_notes_keeps_the_old_map(tmp_path):
    revision, limits = Revision(stored(tmp_path)), resource.getrlimit(resource.RLIMIT_FSIZE)
    many = [WET.model_copy(update={"name": str(number)}) for number in range(100)]
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        with pytest.raises(BadInput, match="too large"):
            revision.save(NEW, lambda notes: notes.with_keep_outs(many))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert state(tmp_path) == (OLD.map_id, (NURSERY,))


def test_the_second_of_two_changes_does_not_undo_the_first(tmp_path):
    first, second = Revision(stored(tmp_path)), Revision(str(tmp_path))
    first.save(NEW)
    with pytest.raises(BadInput, match="meanwhile"):
        second.save(replace(OLD, map_id="second"))
    assert state(tmp_path) == (NEW.map_id, (NURSERY,))


def test_a_note_made_meanwhile_is_kept(tmp_path):
    revision = Revision(stored(tmp_path))
    Notebook.of(tmp_path, OLD).update(bar_the_wet)
    revision.save(NEW)
    assert state(tmp_path) == (NEW.map_id, (NURSERY, WET))


def test_a_symlink_install_has_its_notes(tmp_path):
    shutil.copytree(stored(tmp_path / "source"), tmp_path / "install", copy_function=os.symlink)
    assert state(tmp_path / "install") == (OLD.map_id, (NURSERY,))
