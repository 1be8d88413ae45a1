import json
from dataclasses import replace

import numpy as np
import pytest
import shapely

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.scene import Notebook, Notes, Region, SceneMap, SceneObject, load_map, save_map
from sage_nav.scene.notes import Home, KeepOut, Name


def desk(id_, x, label="desk"):
    return SceneObject(id=id_, label=label, center=(x, 1, 0.4), size=(1, 0.6, 0.8))


def room(label, x):
    return Region(id=f"{label}_1", label=label, polygon=((x, 0), (x + 4, 0), (x + 4, 3), (x, 3)))


SCENE = SceneMap((desk("desk_1", 1), desk("desk_2", 3)), (room("office", 0), room("nursery", 4)))
NURSERY = KeepOut(name="the nursery", polygon=room("nursery", 4).polygon, room="nursery")
LAPTOP = SceneObject(id="laptop_1", label="laptop", center=(3, 1, 0.82), size=(0.3, 0.2, 0.04))
SAMS = Name.for_thing("Sam's desk", SCENE.objects[1], SCENE)


def bearers(notes, scene):
    return [thing.id for thing in notes.named(scene).objects if thing.names == ("Sam's desk",)]


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ((desk("desk_1", 3.3), desk("desk_2", 1)), ["desk_1"]),
        ((desk("desk_1", 1), desk("table_1", 3.1, "table")), ["table_1"]),
        ((desk("desk_1", 1),), []),
        ((LAPTOP, desk("table_1", 3.1, "table")), ["table_1"]),
        ((LAPTOP,), []),
    ],
    ids=["ids swapped", "relabelled", "removed", "relabelled under a laptop", "only the laptop is left"],
)
def test_a_name_finds_its_bearer_after_a_rebuild_or_nothing(objects, expected):
    assert bearers(Notes().with_name(SAMS), replace(SCENE, objects=objects)) == expected


def test_a_name_has_one_bearer():
    other = Name.for_thing("sams desk", SCENE.objects[0], SCENE)
    assert bearers(Notes().with_name(other).with_name(SAMS), SCENE) == ["desk_2"]


def test_a_keep_out_follows_its_room_and_keeps_its_place():
    assert NURSERY.area(SCENE).equals(shapely.box(4, 0, 8, 3))
    assert NURSERY.area(replace(SCENE, regions=(room("nursery", 10),))).area == 24


def test_notes_move_with_a_map_that_is_aligned_anew():
    notes = Notes(names=(SAMS,), keep_outs=(NURSERY,), home=Home(point=(1, 0)), gone=("desk_1",))
    aligned = replace(SCENE, map_from_source=Pose2D(10, 0, np.pi / 2).matrix(), map_id="another")
    moved = notes.for_map(SCENE).for_map(aligned)
    assert (*moved.home.point, moved.home.yaw) == pytest.approx((10, 1, np.pi / 2))
    assert shapely.Polygon(moved.keep_outs[0].polygon).bounds == pytest.approx((7, 4, 10, 8))
    assert (moved.names[0].point, moved.gone) == (pytest.approx((9, 3)), ())


def test_notes_change_no_file_of_the_map_and_outlast_it(tmp_path):
    save_map(SCENE, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    first, second = Notebook.of(tmp_path, SCENE), Notebook.of(tmp_path, SCENE)
    first.update(lambda notes: notes.with_name(SAMS))
    second.update(lambda notes: notes.with_keep_outs([NURSERY]))
    assert all(path.read_bytes() == content for path, content in before.items())
    save_map(replace(SCENE, map_id="rebuilt"), tmp_path)
    notes = Notebook.of(tmp_path, load_map(tmp_path)).read()
    assert (notes.names, notes.keep_outs) == ((SAMS,), (NURSERY,))


@pytest.mark.parametrize(
    "content",
    [
        "{",
        json.dumps({"keep_outs": [{"name": "x", "polygon": [[0, 0], [1, 1], [2, 2]]}]}),
        '{"keepouts": []}',
    ],
)
def test_broken_notes_are_an_error_and_are_not_written_over(tmp_path, content):
    (tmp_path / "notes.json").write_text(content)
    with pytest.raises(BadInput, match=r"notes\.json"):
        Notebook.of(tmp_path, SCENE).update(lambda notes: notes.with_name(SAMS))
    assert (tmp_path / "notes.json").read_text() == content


def test_names_cost_no_more_on_a_large_map_than_one_look_at_each_thing(monkeypatch):
    scene = SceneMap(tuple(desk(f"desk_{n}", 3 * n) for n in range(300)))
    notes = Notes(names=[Name.for_thing(f"desk {n}", scene.objects[n], scene) for n in range(0, 300, 10)])
    outlined, outline = [], SceneObject.outline
    monkeypatch.setattr(SceneObject, "outline", lambda item: outlined.append(item) or outline(item))
    named = [item.id for item in notes.named(scene).objects if item.names]
    assert named == [f"desk_{n}" for n in range(0, 300, 10)] and len(outlined) < 2 * 300


def test_the_only_one_of_its_label_keeps_its_name_wherever_it_goes():
    name = Name.for_thing("Sam's desk", SCENE.objects[0], SceneMap(SCENE.objects[:1]))
    assert bearers(Notes(names=[name]), SceneMap((desk("desk_7", 30),))) == ["desk_7"]
    assert bearers(Notes(names=[name]), SceneMap((desk("desk_7", 30), desk("desk_8", 40)))) == []
