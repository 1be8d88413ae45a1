import json

import numpy as np
import pytest
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.sources import from_world, importing
from sage_nav.mapping.sources.importing import import_map
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, Embeddings, Region, SceneMap, SceneObject, load_map, save_map
from sage_nav.settings import Settings
from sage_nav.splats import Gaussians
from sage_nav.worlds import World


@pytest.fixture
def labels(tmp_path):
    def write(**content):
        (tmp_path / "labels.json").write_text(json.dumps(content))
        return tmp_path / "labels.json"

    return write


def square(x):
    return [(x, 0), (x + 4, 0), (x + 4, 4), (x, 4)]


@pytest.mark.parametrize("yaw", [0.0, 0.5])
def test_labelled_furniture_on_a_nav2_map_is_no_wall_and_parts_no_room(tmp_path, labels, yaw):
    pixels = np.pad(np.full((116, 156), 254, np.uint8), 2)
    pixels[20:, 70:90] = 0  # a counter from the south wall to 1 m from the north wall
    Image.fromarray(pixels).save(tmp_path / "m.pgm")
    (tmp_path / "m.yaml").write_text(
        f"{{image: m.pgm, resolution: .05, origin: [0, 0, {yaw}], "
        "negate: 0, occupied_thresh: .65, free_thresh: .2}"
    )
    origin = Pose2D(0, 0, yaw)
    counter = {"label": "counter", "center": origin.apply((4, 2.5)).tolist(), "size": [1, 5], "yaw": yaw}
    assert len(import_map(tmp_path / "m.yaml", Settings()).regions) == 2

    scene = import_map(tmp_path / "m.yaml", Settings(), labels=labels(objects=[counter]))
    [grid] = scene.floors
    spots = tuple(grid.frame.cell_of(origin.apply([(4, 2.5), (4, 0.05)])).T)
    assert len(scene.regions) == 1
    assert grid.wall[spots].tolist() == [False, True]
    assert (grid.cells(load_robot())[spots] == OCCUPIED).all()


@pytest.mark.parametrize(
    ("label", "x", "z", "height", "expected"),
    [
        ("table", 2, 0.4, 0.8, OCCUPIED),
        ("table", 4, 0.4, 0.8, FREE),  # the map shows nothing there
        ("rug", 2, 0.0, 0.02, FREE),
        ("chandelier", 2, 2.2, 0.5, FREE),
        ("doorway", 2, 1.0, 2.0, FREE),
    ],
)
def test_the_floor_between_the_legs_of_a_labelled_table_is_not_free(
    tmp_path, labels, bare_room, label, x, z, height, expected
):
    pixels = np.array(Image.open(tmp_path / "m.pgm"))
    pixels[np.ix_([30, 49], [25, 54])] = 0
    Image.fromarray(pixels).save(tmp_path / "m.pgm")
    file = labels(objects=[{"label": label, "center": [x, 2, z], "size": [1.5, 1, height]}])
    save_map(import_map(bare_room, Settings()), tmp_path / "unlabelled")
    for source in "m.yaml", "unlabelled":
        [grid] = import_map(tmp_path / source, Settings(), labels=file).floors
        within, beside = grid.cells(load_robot())[tuple(grid.frame.cell_of([(x, 2.47), (x, 2.53)]).T)]
        assert (within, beside) == (expected, FREE)


@pytest.fixture
def bare_room(tmp_path):
    Image.fromarray(np.pad(np.full((76, 116), 254, np.uint8), 2)).save(tmp_path / "m.pgm")
    (tmp_path / "m.yaml").write_text(
        "{image: m.pgm, resolution: .05, origin: [0, 0, 0], negate: 0, occupied_thresh: .65, free_thresh: .2}"
    )
    return tmp_path / "m.yaml"


def test_the_user_s_words_name_the_rooms_of_a_nav2_map(tmp_path, labels, bare_room):
    (tmp_path / "words.yaml").write_text("objects: {rotovap: {in: {laboratory: 5}}}")
    file = labels(objects=[{"label": "rotovap", "center": [2, 2]}])
    for vocabulary, name in (tmp_path / "words.yaml", "laboratory"), (None, "room"):
        [room] = import_map(bare_room, Settings(vocabulary=vocabulary), labels=file).regions
        assert room.label == name


def test_a_partition_that_runs_far_past_the_grid_parts_it(labels, bare_room):
    file = labels(objects=[{"label": "partition", "center": [3, 2], "size": [0.05, 1e7, 2]}])
    assert len(import_map(bare_room, Settings(), labels=file).regions) == 2


def test_labels_join_a_map_and_its_rows_stay_aligned(tmp_path, labels):
    found = [
        SceneObject(id="chair_1", label="chair", center=(1, 1, 0)),
        SceneObject(id="box_1", label="box", center=(5, 1, 0), size=(1, 1, 1), confidence=0.2),
    ]
    rooms = [Region(id=f"room_{n}", label="room", polygon=square(x)) for n, x in ((1, 0), (2, 4))]
    gaussians = Gaussians(
        np.eye(2, 3),
        np.eye(2, 4),
        np.ones((2, 3)),
        np.ones(2),
        np.zeros((2, 1, 3)),
        object_ids=np.array([1, 0]),
    )
    embeddings = Embeddings("tiny", np.eye(2, 4), ("box",), np.eye(1, 4), np.eye(4, 32))
    save_map(
        assemble_map(found, [], regions=rooms, gaussians=gaussians, embeddings=embeddings), tmp_path / "map"
    )
    file = labels(
        objects=[{"label": "chair", "center": [3, 3]}, {"id": "box_1", "label": "printer", "center": [5, 1]}],
        regions=[{"label": "office", "polygon": square(4.2)}],
    )
    save_map(import_map(tmp_path / "map", Settings(), labels=file), tmp_path / "map")

    scene = load_map(tmp_path / "map")
    assert [(item.id, item.label, item.region) for item in scene.objects] == [
        ("chair_2", "chair", "room_1"),
        ("box_1", "printer", "office_1"),
        ("chair_1", "chair", "room_1"),
    ]
    assert (scene.objects[1].size, scene.objects[1].confidence) == ((1, 1, 1), None)
    assert [region.id for region in scene.regions] == ["room_1", "office_1"]
    assert scene.embeddings.objects.sum(axis=1).tolist() == [1, 1, 0]
    assert scene.gaussians.object_ids.tolist() == [1, 0]


def test_labels_of_a_world_are_in_its_units_with_z_up(tmp_path, labels, monkeypatch):
    y_up_in_halves = np.array([[0.5, 0, 0, 0], [0, 0, -0.5, 0], [0, 0.5, 0, 0], [0, 0, 0, 1]])
    lowered = y_up_in_halves - 0.25 * np.outer((0, 0, 1, 0), (0, 0, 0, 1))
    monkeypatch.setattr(importing, "read_world", lambda *_, **__: World((), y_up_in_halves))
    monkeypatch.setattr(from_world, "map_from_world", lambda *_, **__: SceneMap(map_from_source=lowered))
    (tmp_path / "w.glb").touch()
    file = labels(objects=[{"label": "cup", "center": [2, 4, 6]}])
    [cup] = import_map(tmp_path / "w.glb", Settings(), labels=file, scale=0.5).objects
    assert cup.center == (1, 2, 2.75)


@pytest.mark.parametrize(
    ("file", "source", "options", "cause"),
    [
        ("a.ksplat", "a.ksplat", {}, "convert it to .ply"),
        ("lod-meta.json", "", {}, "levels of detail"),
        ("map.yaml", "", {}, "give the file"),
        ("map.pgm", "map.pgm", {}, "Nav2 map.yaml"),
        ("a.glb", "b.glb", {}, "does not exist"),
        ("a.json", "a.json", {"scale": 2.0}, "apply to mesh worlds"),
    ],
)
def test_what_cannot_be_imported_is_said(tmp_path, file, source, options, cause):
    (tmp_path / file).write_text("{}")
    with pytest.raises(BadInput, match=cause):
        import_map(tmp_path / source, Settings(), **options)
