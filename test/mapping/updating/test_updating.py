import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy import ndimage

from sage_nav.cli.saving import destination_of_build
from sage_nav.errors import BadInput
from sage_nav.geometry import GridFrame, Pose2D
from sage_nav.localization import NoFit
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.changes.aligning import moved_map
from sage_nav.mapping.changes.editing import Editor
from sage_nav.mapping.changes.heirs import followed
from sage_nav.mapping.updating import update_map
from sage_nav.robots import load_robot
from sage_nav.scene import (
    FREE,
    OCCUPIED,
    UNSEEN,
    Embeddings,
    FloorGrid,
    Notebook,
    Notes,
    SceneObject,
    load_map,
    new_ids,
    save_map,
)
from sage_nav.scene.assets import Asset, SourceMesh
from sage_nav.scene.glimpses import Glimpses
from sage_nav.scene.notes import Name
from sage_nav.splats import Gaussians

FRAME = GridFrame(0.0, 0.0, 0.05, 100, 240)
XY = FRAME.center_of(np.moveaxis(np.indices(FRAME.shape), 0, -1))
SOFA, TABLE = ("sofa", (1.2, 0.6, 0.4), (2, 0.9, 0.8)), ("table", (5.5, 3.6, 0.35), (1.2, 0.8, 0.7))
BED, DESK = ("bed", (1.1, 3.9, 0.3), (2, 1.6, 0.6)), ("desk", (11, 4.4, 0.4), (1.4, 0.7, 0.8))
CUP, PLANT = ("cup", (5.5, 3.6, 0.78), (0.1, 0.1, 0.16)), ("plant", (7.4, 0.5, 0.5), (0.4, 0.4, 1))


def chair(x, y):
    return "chair", (x, y, 0.45), (0.5, 0.5, 0.9)


def seen(things, span_x, unrecognised=()):
    """A map of three rooms in a row, as far as they lie in this span of x."""
    x, y = XY[..., 0], XY[..., 1]
    wall = (np.abs(x - 6) > 5.9) | (np.abs(y - 2.5) > 2.4)
    wall |= ((np.abs(x - 3) < 0.06) & (np.abs(y - 2) > 0.45)) | (
        (np.abs(x - 8) < 0.06) & (np.abs(y - 3.5) > 0.45)
    )
    in_view, obstacle_m = (x > span_x[0]) & (x < span_x[1]), np.where(wall, 0, np.inf)
    points, owners = [], []
    known = [thing for thing in things if thing not in unrecognised]
    for thing in things:
        _, center, size = thing
        under = (np.abs(XY - center[:2]) <= np.divide(size[:2], 2)).all(axis=-1)
        obstacle_m[under] = np.minimum(obstacle_m[under], center[2] - size[2] / 2)
        ticks = np.meshgrid(*(np.linspace(-1, 1, round(side / 0.04) + 1) for side in size))
        unit = np.stack(ticks, -1).reshape(-1, 3)
        points.append(center + unit[np.abs(unit).max(axis=1) == 1] * size / 2)
        owners += [known.index(thing) if thing in known else -1] * len(points[-1])
    free = in_view & (obstacle_m > 0)
    layers = np.where(free, 0, np.nan), np.where(free, 2.0, 0), np.where(in_view, obstacle_m, np.inf)
    grid = FloorGrid(FRAME, *np.float32(layers), wall & in_view)
    count = len(owners)
    gaussians = Gaussians(
        *map(np.float32, (np.vstack(points), np.eye(4)[[0] * count], np.ones((count, 3)), np.ones(count))),
        np.zeros((count, 1, 3), np.float32),
        np.zeros((count, 32), np.float16),
        np.int32(owners),
    )
    objects = [
        SceneObject(id=id_, label=label, center=center, size=size, confidence=0.5)
        for id_, (label, center, size) in zip(new_ids(thing[0] for thing in known), known, strict=True)
    ]
    embeddings = Embeddings("tiny", np.eye(len(objects), 16), ("box",), np.eye(1, 16), np.eye(16, 32))
    return assemble_map(objects, [grid], gaussians=gaussians, embeddings=embeddings)


@pytest.fixture(scope="module")
def old():
    things = [SOFA, BED, TABLE, CUP, PLANT, chair(4, 1), chair(6, 1), chair(7.3, 4.4)]
    editor = Editor(seen(things, (0, 8.1)))
    editor.rename("chair_1", "throne")
    editor.rename("table_1", "workbench")
    editor.delete("plant")
    editor.add("dock", shapely.Point(3.5, 4.5), 0)
    return editor.finish()


@pytest.fixture(scope="module")
def update(old):
    things = [chair(6.5, 2.4), chair(6, 1), chair(7.3, 4.4), TABLE, PLANT, DESK]
    return update_map(old, moved_map(seen(things, (2.9, 12), [chair(7.3, 4.4)]), Pose2D(-4, 9, 2.0)))


def test_what_changed_is_reported(update):
    [(was, now)] = update.moved
    assert (was.center[:2], now.id, now.label) == ((4, 1), "chair_1", "throne")
    assert now.center[:2] == pytest.approx((6.5, 2.4), abs=0.05)
    assert [item.id for item in update.appeared + update.vanished] == ["desk_1", "cup_1"]


def test_old_glimpses_stay_only_where_nothing_was_seen_anew(old):
    def with_glimpses(scene, *centers):
        count = len(centers)
        rest = np.ones((count, 3)), np.zeros(count), np.ones((count, 3), np.uint8), np.ones((count, 16))
        return replace(
            scene, embeddings=replace(scene.embeddings, glimpses=Glimpses(np.array(centers), *rest))
        )

    on_sofa, on_chair, in_the_air, on_desk = (1.2, 0.6, 0.8), (6, 1, 0.9), (7, 3, 1.0), (11, 4.4, 0.8)
    new = with_glimpses(seen([chair(4, 1), chair(6, 1), TABLE, CUP, PLANT, DESK], (2.9, 12)), on_desk)
    merged = update_map(with_glimpses(old, on_sofa, on_chair, in_the_air), moved_map(new, Pose2D(-4, 9, 2.0)))
    assert merged.scene.embeddings.glimpses.centers == pytest.approx(np.array([on_sofa, on_desk]), abs=0.1)


def test_ids_edits_and_what_was_not_seen_stay(old, update):
    scene = update.scene
    labels = {item.id: item.label for item in old.objects if item.id != "cup_1"} | {"desk_1": "desk"}
    assert {item.id: item.label for item in scene.objects} == labels
    assert [room.id for room in scene.regions][:-1] == [room.id for room in old.regions]
    assert scene.objects[-1].region == scene.regions[-1].id
    assert (scene.edits, scene.objects[0]) == (old.edits, old.objects[0])
    np.testing.assert_array_equal(scene.map_from_source, old.map_from_source)
    for row, item in enumerate(scene.objects):
        own = scene.gaussians.means[scene.gaussians.object_ids == row]
        assert item.label == "dock" or own.mean(axis=0) == pytest.approx(item.center, abs=0.05)
    assert scene.embeddings.objects[-1].argmax() == 4  # the desk's row in the new map


def test_the_grid_shows_the_building_as_it_is(update):
    [grid] = update.scene.floors
    spots = {(4, 1): FREE, (6.5, 2.4): OCCUPIED, (1, 0.6): OCCUPIED, (1, 2): FREE, (10, 1): FREE}
    assert grid.cells(load_robot())[tuple(grid.frame.cell_of(list(spots)).T)].tolist() == [*spots.values()]


def test_a_name_goes_with_a_thing_that_moved(old, update):
    notes = Notes(names=[Name.for_thing("Sam's", old.objects[4], old)])
    named = followed(notes, old, update.scene, {}).named(update.scene)
    assert [item.id for item in named.objects if item.names] == ["chair_1"]


def test_the_unseen_back_of_a_new_thing_is_not_free(old):
    new = seen([TABLE, PLANT, ("box", (5, 2, 0.5), (0.6, 0.6, 1))], (2.9, 12))
    behind = (np.abs(XY - (5.1, 2)) < (0.3, 0.35)).all(axis=-1)
    [grid] = new.floors
    grid.floor_z[behind], grid.clear_m[behind], grid.obstacle_m[behind] = np.nan, 0, np.inf
    [merged] = update_map(old, new).scene.floors
    assert merged.cells(load_robot())[tuple(merged.frame.cell_of((5.2, 2)))] == UNSEEN


def test_a_partial_view_moves_nothing_and_a_push_does(old):
    half_a_table = ("table", (5.2, 3.6, 0.35), (0.6, 0.8, 0.7))
    new = seen([TABLE, half_a_table, CUP, PLANT, chair(4.35, 1), chair(6, 1)], (2.9, 12), [TABLE])
    update = update_map(old, new)
    assert [now.id for _, now in update.moved] == ["chair_1"]
    assert update.scene.objects[2] == old.objects[2]


def test_build_folds_into_a_map_in_place_and_keeps_its_notes(old, tmp_path):
    save_map(old, tmp_path)
    Notebook.of(tmp_path, old).update(lambda notes: notes.but(home={"point": (1, 2)}))
    with pytest.raises(BadInput, match="encoder tiny"):
        destination_of_build(None, str(tmp_path), "another", False)
    save = destination_of_build(None, str(tmp_path), "tiny", False)
    answer = json.loads(json.dumps(save(seen([TABLE, CUP, DESK, chair(4, 1), chair(6, 1)], (2.9, 12)))))
    scene = load_map(tmp_path)
    assert [item["id"] for item in answer["appeared"]] == [scene.objects[-1].id] == ["desk_1"]
    assert Notebook.of(tmp_path, scene).read().home.point == (1, 2)


def test_a_capture_of_another_place_is_refused(old):
    with pytest.raises(NoFit, match="cannot place"):
        update_map(old, seen([DESK], (9, 12)))


def test_two_walks_that_share_little_floor_are_placed_by_what_both_saw():
    things = [SOFA, BED, TABLE, PLANT, DESK, chair(4, 1)]
    west, east = seen(things, (0, 12)), seen(things, (0, 12))
    for scene, hidden in (west, XY[..., 0] > 6.6), (east, XY[..., 0] < 4.6):
        [grid] = scene.floors
        beside_things = ndimage.binary_dilation(grid.obstacle_m < 1, iterations=3)
        grid.floor_z[hidden | beside_things] = np.nan
    update = update_map(west, moved_map(east, Pose2D(3, -2, 1.0)))
    assert update.moved == update.appeared == update.vanished == []
    assert (
        update.scene.floors[0].cells(load_robot())[tuple(update.scene.floors[0].frame.cell_of((10, 2)))]
        == FREE
    )


def test_an_edit_made_during_the_build_is_kept(old, tmp_path):
    save_map(old, tmp_path)
    save = destination_of_build(None, str(tmp_path), "tiny", False)
    editor = Editor(old)
    editor.rename("sofa_1", "couch")
    save_map(editor.finish(), tmp_path)
    save(seen([TABLE, CUP, DESK, chair(4, 1), chair(6, 1)], (2.9, 12)))
    assert load_map(tmp_path).objects[0].label == "couch"


def test_assets_and_meshes_follow_their_objects(old):
    corners = np.eye(4, 3)
    ids = ["sofa_1", "chair_2", "chair_3", "cup_1"]
    meshes = tuple(SourceMesh(id_, corners, np.array([[0, 1, 2]])) for id_ in ids)
    assets = tuple(Asset.from_hulls(id_, [corners]) for id_ in ids)
    editor = Editor(replace(old, assets=assets, read_meshes=lambda: meshes))
    editor.rename("sofa_1", "couch")
    editor.merge(["chair_2", "chair_3"])
    editor.delete("cup_1")
    edited = editor.finish()
    assert [asset.object_id for asset in edited.assets] == ["sofa_1"]
    assert [mesh.object_id for mesh in edited.meshes] == ["sofa_1", "chair_2", "chair_2", ""]


def test_a_door_that_was_shut_opens_unless_a_person_shut_it(old):
    shut = tuple(door.model_copy(update={"state": "closed"}) for door in old.doors)
    new = replace(seen([TABLE, CUP, PLANT, SOFA, BED], (0, 12)), doors=())
    assert update_map(replace(old, doors=shut), new).scene.doors[0].state == "open"
    editor = Editor(old)
    editor.set_door(old.doors[0].id, "closed")
    assert update_map(editor.finish(), new).scene.doors[0].state == "closed"


def test_an_edit_seeks_doors_only_if_it_bears_on_them(old):
    editor = Editor(replace(old, doors=()))
    editor.rename("sofa_1", "couch")
    editor.rename(old.regions[0].id, "den")
    assert editor.finish().doors == ()
    editor.add("nook", shapely.box(5, 0.2, 6, 0.8), 0)
    assert [door.center for door in editor.finish().doors] == [door.center for door in old.doors] != []
