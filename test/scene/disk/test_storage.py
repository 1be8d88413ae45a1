import dataclasses
import itertools
import json
import os
import shutil
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.scene import SceneMap, check_destination, load_geometry, load_map, save_map
from sage_nav.scene.disk import storage
from sage_nav.scene.disk.folder import replacing_map
from sage_nav.scene.disk.graph_file import read_graph

NEEDED = ["manifest.json", "graph.json", "grid_1.npz", "embeddings.npz", "gaussians.ply", "features.npz"]


@pytest.fixture(autouse=True)
def _quick_picture(monkeypatch):
    monkeypatch.setattr(storage, "draw_map", lambda scene, floor: Image.new("RGB", (1, 1)))


@pytest.fixture
def saved(scene, tmp_path):
    save_map(scene, tmp_path / "my maps" / "höme")
    return tmp_path / "my maps" / "höme"


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_a_map_comes_back_as_it_was_saved(scene, saved):
    loaded = load_map(saved)
    assert (loaded.objects, loaded.regions, loaded.map_id) == (scene.objects, scene.regions, scene.map_id)
    assert nx.utils.graphs_equal(loaded.graph, scene.graph)
    assert_array_equal(loaded.map_from_source, scene.map_from_source)
    for got, expected in [
        *zip(loaded.floors, scene.floors, strict=True),
        (loaded.embeddings, scene.embeddings),
    ]:
        np.testing.assert_equal(vars(got), vars(expected))
    assert loaded.gaussian_count == 700
    for name, expected in vars(scene.gaussians).items():
        assert_allclose(getattr(loaded.gaussians, name), expected, atol=1e-6)


def test_the_geometry_of_a_map_opens_without_its_names(scene, saved):
    loaded = load_geometry(saved)
    for got, expected in zip(loaded.floors, scene.floors, strict=True):
        np.testing.assert_equal(vars(got), vars(expected))
    assert_allclose(loaded.gaussians.means, scene.gaussians.means, atol=1e-6)
    assert (loaded.objects, loaded.gaussians.features, loaded.gaussians.object_ids) == ((), None, None)


@pytest.mark.parametrize(
    "fault", [{"length_m": -1}, {"length_m": float("inf")}, {"via": None}, {"kind": "door"}, {"width_m": 1}]
)
def test_a_faulty_edge_is_refused(saved, fault):
    document = json.loads((saved / "graph.json").read_bytes())
    next(edge for edge in document["edges"] if edge["kind"] == "adjacent").update(fault)
    (saved / "graph.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="edges"):
        read_graph(saved / "graph.json")


def test_compression_keeps_ids_and_features_with_their_gaussians(scene, saved, tmp_path):
    save_map(scene, tmp_path / "small", compressed=True)
    assert (tmp_path / "small/gaussians.ply").stat().st_size < (saved / "gaussians.ply").stat().st_size / 3
    gaussians = load_map(tmp_path / "small").gaussians
    clear = np.abs(gaussians.means[:, 0]) > 0.005
    assert_array_equal(gaussians.object_ids[clear], gaussians.means[clear, 0] > 0)
    assert_array_equal(gaussians.features.argmax(axis=1), gaussians.object_ids)


def test_networkx_opens_the_graph(saved):
    graph = nx.node_link_graph(json.loads((saved / "graph.json").read_bytes()), edges="edges")
    assert graph.nodes["sofa_1"]["object"]["label"] == "sofa"
    assert graph.edges["loft", "hall"] == {"kind": "adjacent", "length_m": 3.0, "via": [0.5, 1.0]}


def test_a_stored_map_of_format_1_still_opens(scene):
    loaded = load_map(Path(__file__).parents[1] / "format_1")
    assert (loaded.objects, loaded.regions) == (scene.objects, scene.regions)
    assert loaded.floors[1].frame == (-1.0, 0.5, 0.05, 40, 60)
    assert loaded.embeddings.phrases == ("sofa", "café")
    assert len(loaded.gaussians.features) == 700


def test_a_map_of_format_1_is_saved_whole_in_the_newest(tmp_path):
    old = load_map(Path(__file__).parents[1] / "format_1")
    save_map(old, tmp_path / "new")
    new = load_map(tmp_path / "new")
    assert (old.format_version, new.format_version) == (1, 2)
    assert (new.objects, new.regions, new.doors, new.stairways) == (old.objects, old.regions, (), ())
    assert_array_equal(new.gaussians.means, old.gaussians.means)


@pytest.mark.parametrize("stored", [False, True])
def test_doors_stairways_zones_and_edits_come_back(house, tmp_path, stored):
    save_map(house, tmp_path / "house")
    loaded = load_map(Path(__file__).parents[1] / "format_2" if stored else tmp_path / "house")
    for name in ("regions", "doors", "stairways", "edits"):
        assert getattr(loaded, name) == getattr(house, name)
    assert_array_equal(loaded.floors[0].shut, house.floors[0].shut)
    assert_array_equal(loaded.floors[1].drop, house.floors[1].drop)


def test_replacing_drops_the_old_files_and_keeps_the_users(saved):
    (saved / "labels.json").write_text("mine")
    (saved / "photos").mkdir()
    save_map(SceneMap(), saved)
    assert names(saved) == {"manifest.json", "graph.json", "map.png", "labels.json", "photos"}
    assert load_map(saved).gaussians is None


def test_a_users_file_under_one_of_the_maps_names_is_not_overwritten(scene, tmp_path):
    save_map(SceneMap(), tmp_path)
    (tmp_path / "map.yaml").write_text("mine")
    with pytest.raises(BadInput, match=r"map\.yaml"):
        save_map(scene, tmp_path)
    assert (tmp_path / "map.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "map.yaml"])
def test_a_folder_that_is_not_a_map_is_left_alone(scene, tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    with pytest.raises(BadInput, match="will not replace"):
        save_map(scene, tmp_path)
    for destination in (tmp_path / name, tmp_path / name / "below"):
        with pytest.raises(BadInput, match="not a folder"):
            check_destination(destination)
    assert names(tmp_path) == {name}


@pytest.mark.parametrize("has_earlier_map", [True, False])
def test_a_kill_at_any_step_leaves_a_whole_map(scene, tmp_path, is_killed, has_earlier_map):
    earlier = SceneMap(objects=scene.objects[:1], floors=scene.floors)
    scene, found = dataclasses.replace(scene, floors=scene.floors[:1]), set()
    for last_step in itertools.count():
        folder = tmp_path / str(last_step)
        if has_earlier_map:
            save_map(earlier, folder)
        if not is_killed(partial(save_map, scene, folder), last_step):
            break
        if has_earlier_map:
            loaded = load_map(folder)
            found.add((loaded.map_id, len(loaded.floors), len(loaded.gaussians or ())))
        save_map(SceneMap(), folder)
        assert names(folder) == {"manifest.json", "graph.json", "map.png"}
    assert found == ({(earlier.map_id, 2, 0), (scene.map_id, 1, 700)} if has_earlier_map else set())


def test_a_full_disk_leaves_the_earlier_map(scene, saved, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    before = names(saved)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="No space left"):
        save_map(SceneMap(), saved)
    assert (names(saved), load_map(saved).map_id) == (before, scene.map_id)


def test_a_second_writer_is_refused(scene, saved, monkeypatch):
    monkeypatch.setattr("sage_nav.scene.disk.folder._PATIENCE_S", 0)
    with pytest.raises(BadInput, match="another process"), replacing_map(saved):
        save_map(scene, saved)


def test_gaussians_of_a_replaced_map_are_not_mixed_in(scene, saved):
    loaded = load_map(saved)
    save_map(scene, saved, compressed=True)
    with pytest.raises(BadInput, match="replaced"):
        _ = loaded.gaussians


@pytest.mark.parametrize("name", NEEDED)
def test_damage_names_the_file(saved, name):
    content = (saved / name).read_bytes()
    (saved / name).write_bytes(content[:-9] + bytes(byte ^ 255 for byte in content[-9:]))
    with pytest.raises(BadInput, match=name):
        _ = load_map(saved).gaussians
    (saved / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(BadInput, match=name):
        load_map(saved)
    (saved / name).unlink()
    with pytest.raises(BadInput, match=name):
        load_map(saved)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3, "zones": []}, "newer sage_nav"),
        ({"files": {"../notes.txt": {"size_bytes": 1, "crc32": 0}}}, "pattern"),
    ],
)
def test_a_manifest_that_this_release_did_not_write(scene, saved, change, cause):
    manifest = saved / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(BadInput, match=cause):
        load_map(saved)
    with pytest.raises(BadInput, match=cause):
        save_map(scene, saved)


def test_a_link_out_of_the_folder_is_not_followed(saved, tmp_path):
    (saved / "graph.json").symlink_to((saved / "graph.json").rename(tmp_path / "graph.json"))
    with pytest.raises(BadInput, match="out of the map's folder"):
        load_map(saved)


def test_a_symlink_install_opens(scene, saved, tmp_path):
    shutil.copytree(saved, tmp_path / "install", copy_function=os.symlink)
    assert load_map(tmp_path / "install").map_id == scene.map_id


@pytest.mark.parametrize("place", ["maps/demo", "sage_nav/maps/demo"])
def test_demo_is_found_in_a_checkout_and_in_an_install(scene, tmp_path, monkeypatch, place):
    monkeypatch.setattr(storage, "_PACKAGE", tmp_path / "sage_nav")
    save_map(scene, tmp_path / place)
    assert load_map("demo").map_id == scene.map_id
