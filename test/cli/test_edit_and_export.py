import json
import math
import shutil

import numpy as np
import pytest
import shapely
import yaml
from PIL import Image

from sage_nav.api import Site
from sage_nav.cli import main
from sage_nav.cli.workshop import MapWorkshop
from sage_nav.geometry import Pose2D
from sage_nav.mapping.assemble import assemble_map
from sage_nav.robots import load_robot
from sage_nav.scene import (
    OCCUPIED,
    Embeddings,
    Notebook,
    Region,
    SceneObject,
    load_map,
    read_nav2_map,
    save_map,
)
from sage_nav.scene.notes import Name
from sage_nav.splats import Gaussians

OBJECTS = {"sofa_1": (1.0, 3.5), "chair_1": (1.0, 1.0), "chair_2": (1.6, 1.0), "bed_1": (7.0, 3.0)}


def write_nav2(folder, origin):
    """Two rooms, 8 x 4 m, with a door at (4, 2)."""
    pixels = np.pad(np.full((76, 156), 254, np.uint8), 2)
    pixels[:30, 79:81] = pixels[50:, 79:81] = pixels[6:18, 8:32] = pixels[2:34, 126:158] = 0
    Image.fromarray(pixels).save(folder / "slam.pgm")
    meta = {"image": "slam.pgm", "resolution": 0.05, "origin": list(origin), "negate": 0}
    (folder / "slam.yaml").write_text(yaml.safe_dump(meta | {"occupied_thresh": 0.65, "free_thresh": 0.19}))
    return folder / "slam.yaml"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    objects = [
        SceneObject(id=id_, label=id_[:-2], center=(*xy, 0.4), size=(0.5, 0.5, 0.8), confidence=0.5)
        for id_, xy in OBJECTS.items()
    ]
    rooms = [
        Region(id=f"{label}_1", label=label, polygon=shapely.box(x, 0.1, x + 3.85, 3.9).exterior.coords[:-1])
        for label, x in (("lounge", 0.1), ("bedroom", 4.05))
    ]
    means = np.array([item.center for item in objects], np.float32)
    gaussians = Gaussians(
        means,
        np.eye(4, dtype="f4"),
        np.full((4, 3), 0.1),
        np.full(4, 0.5),
        np.ones((4, 4, 3)),
        None,
        np.arange(4),
    )
    scene = assemble_map(
        objects,
        [read_nav2_map(write_nav2(folder, (0, 0, 0)))],
        regions=rooms,
        gaussians=gaussians,
        embeddings=Embeddings("tiny", np.eye(4), ("box",), np.eye(1, 4), np.eye(4, 32)),
    )
    save_map(scene, folder / "map")
    names = [Name.for_thing(name, objects[row], scene) for name, row in (("Sam's", 2), ("the couch", 0))]
    Notebook.of(folder / "map", scene).update(lambda notes: notes.but(names=names))
    return folder / "map"


@pytest.fixture
def flat(original, tmp_path):
    return shutil.copytree(original, tmp_path / "map")


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        return main([*map(str, arguments), "--json"]), json.loads(capsys.readouterr().out)

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_all_that_refers_to_an_object_follows_it(cli, flat):
    changes = "--delete", "sofa", "--merge", "chair_1, chair_2", "--rename", "Chair_1=bench"
    assert cli("edit", flat, *changes, "--add", "charging dock=5,1")[0] == 0
    scene = load_map(flat)
    bench, _, dock = scene.objects
    assert (bench.id, bench.label, bench.confidence, dock.region) == ("chair_1", "bench", None, "bedroom_1")
    assert (*bench.center, *bench.size) == pytest.approx((1.3, 1, 0.4, 1.1, 0.5, 0.8), abs=0.02)
    assert scene.gaussians.object_ids.tolist() == [-1, 0, 0, 1]
    expected = [[0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    np.testing.assert_allclose(scene.embeddings.objects, expected, atol=1e-3)
    assert [(len(edit.before), len(edit.after)) for edit in scene.edits] == [(2, 1), (1, 0), (1, 1), (0, 1)]
    named = Notebook.of(flat, scene).read().named(scene)
    assert [item.names for item in named.objects] == [("Sam's",), (), ()]


def test_rooms_merge_and_are_drawn_and_doors_close(cli, flat):
    [door] = load_map(flat).doors
    changes = "--merge", "lounge,bedroom", "--add", "nook=0.2,0.2 1.3,2", "--door", f"{door.id}=Closed"
    assert cli("edit", flat, *changes)[0] == 0
    scene = load_map(flat)
    assert [shapely.Polygon(room.polygon).area for room in scene.regions] == pytest.approx([7.8 * 3.8, 1.98])
    assert [item.region for item in scene.objects] == ["lounge_1", "nook_1", "lounge_1", "lounge_1"]
    assert cli("plan", flat, "--from", "3,2", "--to", "5,2")[1]["status"] == "unreachable"


def test_a_keep_out_bars_the_way_and_leaves_the_map_alone(cli, flat):
    before, errand = contents(flat), ("plan", flat, "--from", "3,2", "--to", "5,2")
    assert cli("edit", flat, "--keep-out", "wet floor=3.6,1 4.4,1 4.4,3 3.6,3")[0] == 0
    assert contents(flat) | {"notes.json": b""} == before | {"notes.json": b""}
    assert cli(*errand)[1]["status"] == "unreachable"
    assert cli("edit", flat, "--allow", "Wet Floor")[1]["keep_outs"] == []
    assert cli(*errand)[1]["status"] == "ok"


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--delete", "chair", "chair_1, chair_2"),
        ("--delete", "sofa_2", "did you mean sofa_1"),
        ("--rename", "sofa", "THING=LABEL"),
        ("--rename", "sofa=\x1b[2J", "printable"),
        ("--merge", "sofa,lounge", "two or more objects"),
        ("--add", "dock=40,1", "outside the map"),
        ("--add", "dock=1,nan", "X,Y"),
        ("--keep-out", "x=0,0 2,2 2,0 0,2", "crosses itself"),
        ("--keep-out", "x=1,1", "corners"),
        ("--allow", "nursery", "has none"),
        ("--door", "sofa=closed", "no doorway"),
        ("--floor", "1", "no floor 1"),
        ("--align-to", "missing.yaml", "cannot read"),
    ],
)
def test_one_bad_change_changes_nothing(cli, flat, option, value, cause):
    before = contents(flat)
    status, answer = cli("edit", flat, "--rename", "bed=cot", "--keep-out", "bedroom", option, value)
    assert status == 2
    assert cause in answer["message"]
    assert contents(flat) == before


def test_aligning_moves_everything_and_a_copy_takes_the_notes(cli, flat, tmp_path):
    theirs, copy = Pose2D(-3.0, 7.0, 2.2), tmp_path / "copy"
    assert cli("edit", flat, "--keep-out", "rug=5,0.5 6,1.5", "--rename", "bed=cot")[0] == 0
    before = contents(flat)
    status, answer = cli("edit", flat, "--align-to", write_nav2(tmp_path, theirs), "-o", copy)
    assert (status, answer["new_from_old"]) == (0, pytest.approx(theirs, abs=0.04))
    assert contents(flat) == before

    scene = load_map(copy)
    notes, [grid] = Notebook.of(copy, scene).read(), scene.floors
    [via] = [edge["via"] for *_, edge in scene.graph.edges(data=True) if "via" in edge]
    moved = [item.center[:2] for item in (scene.objects[3], scene.edits[0].before[0])]
    moved += [scene.gaussians.means[3, :2], notes.keep_outs[0].area(scene).centroid.coords[0]]
    moved += [scene.map_from_source[:2, 3], scene.doors[0].center, via]
    expected = [(7, 3), (7, 3), (7, 3), (5.5, 1), (0, 0), (4, 2), (4, 2)]
    np.testing.assert_allclose(moved, theirs.apply(expected), atol=0.15)
    assert 2 * math.acos(scene.gaussians.quats_wxyz[0, 0]) == pytest.approx(2.2, abs=0.01)
    assert notes.named(scene).objects[2].names == ("Sam's",)
    [old] = load_map(flat).floors
    blocked = Pose2D(*answer["new_from_old"]).apply(old.frame.center_of(np.argwhere(old.obstacle_m == 0)))
    assert (grid.cells(load_robot())[tuple(grid.frame.cell_of(blocked).T)] == OCCUPIED).all()

    assert cli("edit", copy, "--keep-out", "sofa")[0] == 0
    assert "alone has a note on 'sofa_1'" in cli("edit", flat, "--delete", "sofa", "-o", copy)[1]["message"]


def test_the_demo_home_is_not_changed_in_place(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert "give -o" in cli("edit", "demo", "--add", "dock=3,3")[1]["message"]
    assert list(tmp_path.iterdir()) == []


def test_exports_read_back_without_our_readers(cli, flat, tmp_path):
    cli("edit", flat, "--keep-out", "rug=5,0.5 6,1.5")
    for name in ("ply", "spz", "nav2", "labels", "topdown"):
        path = tmp_path / "out" / {"ply": "a.ply", "spz": "a.spz", "labels": "a.json"}.get(name, "")
        assert cli("export", flat, "--format", name, "-o", path)[0] == 0
    out = tmp_path / "out"
    header, body = (out / "a.ply").read_bytes().split(b"end_header\n")
    rows = np.frombuffer(
        body, [(line.split()[2], "<f4") for line in header.decode().splitlines() if "prop" in line]
    )
    np.testing.assert_allclose(np.c_[rows["x"], rows["y"]], list(OBJECTS.values()), atol=1e-6)
    np.testing.assert_allclose(
        [rows["opacity"], rows["scale_1"] - math.log(0.1), rows["f_rest_8"] - 1], 0, atol=1e-6
    )

    images = [yaml.safe_load((out / name).read_text())["image"] for name in ("map.yaml", "map_keep_out.yaml")]
    grey, mask = (np.asarray(Image.open(out / name)) for name in images)
    np.testing.assert_array_equal(
        grey, np.asarray(Image.open(write_nav2(tmp_path, (0, 0, 0)).with_suffix(".pgm")))
    )
    assert mask[60, [92, 97, 110]].tolist() == [254, 0, 0]  # at y = 1; x = 4.6, 4.9 and 5.5
    assert len(json.loads((out / "top_down.json").read_text())["objects"]) == 4

    assert cli("import", out / "a.json", "-o", tmp_path / "again")[0] == 0
    assert load_map(tmp_path / "again").objects == load_map(flat).objects


def test_an_export_replaces_nothing_unasked(cli, flat, tmp_path):
    (tmp_path / "mine.pgm").write_text("my scan")
    before, nav2 = contents(flat), ("export", flat, "--format", "nav2", "-o")
    assert "mine.pgm exists" in cli(*nav2, tmp_path / "mine.yaml")[1]["message"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["map", "mine.pgm"]
    assert cli(*nav2, tmp_path / "mine.yaml", "--force")[0] == cli(*nav2, tmp_path / "mine.yaml")[0] == 0
    assert "belongs to the map" in cli(*nav2, flat, "--force")[1]["message"]
    assert "not supported" in cli("export", flat, "--format", "fbx", "-o", tmp_path / "a.fbx")[1]["message"]
    assert contents(flat) == before


def test_the_viewer_changes_things_whose_ids_hold_the_commands_separators(tmp_path):
    objects = [
        SceneObject(id=id_, label="box", center=(x, 0, 0)) for x, id_ in enumerate(("a", "a=b", "c,d"))
    ]
    save_map(assemble_map(objects, []), tmp_path)
    workshop = MapWorkshop(str(tmp_path), None, Site(tmp_path))
    workshop.rename("a=b", "crate")
    workshop.merge(["a", "c,d"])
    workshop.keep_out_of(["a=b"])
    workshop.keep_out("x=1", [(4, 4), (5, 5)], 0)
    site = Site(tmp_path)
    assert {item.id: item.label for item in site.scene.objects} == {"a": "box", "a=b": "crate"}
    assert [note.name for note in site.notes.keep_outs] == ["a=b", "x=1"]
