"""A corner of a room, filmed and fused: a crate against the wall, and a table with a tin on it."""

import io
import json
import math
import shutil
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial import KDTree

from sage_nav.capture import read_capture
from sage_nav.cli import extracting, main
from sage_nav.errors import BadInput
from sage_nav.geometry import GridFrame, Intrinsics, Pose2D, camera_pose, transform_points
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, FloorGrid, Region, SceneObject, load_map, save_map
from sage_nav.semantics.masks import Proposals
from sage_nav.settings import Settings
from sage_nav.splats import make_renderer, sh_from_colors
from sage_nav.splats.moving import joined_gaussians
from sage_nav.twin.background import background_glb
from sage_nav.twin.backings import find_backings
from sage_nav.twin.clicking import clicked_object, with_object
from sage_nav.twin.extraction import Footage, extract_object
from sage_nav.twin.generated import fitted, read_generated
from sage_nav.twin.spot import Spot, discs_like, look_at
from sage_nav.twin.variations import vary, without_objects
from sage_nav.worlds import Instance, RayCaster, Surface, World
from sage_nav.worlds.glb import write_glb

CAMERA = Intrinsics.from_fov(240, 180, 1.4)
BOXES = {  # low corner, high corner, colour
    "crate": ((0.3, 0.0, 0.0), (0.9, 0.4, 0.5), (0.9, 0.1, 0.1)),
    "table": ((1.5, 0.8, 0.0), (2.1, 1.4, 0.5), (0.8, 0.8, 0.2)),
    "tin": ((1.6, 0.9, 0.5), (1.76, 1.06, 0.7), (0.1, 0.1, 0.9)),
    "floor": ((-0.5, 0.0, -0.1), (2.6, 2.6, 0.0), (0.2, 0.6, 0.3)),
    "wall": ((-0.5, -0.1, 0.0), (2.6, 0.0, 1.2), (0.7, 0.7, 0.7)),
}
CRATE, TABLE, TIN = range(3)


def box(low, high, color):
    mesh = trimesh.creation.box(bounds=[low, high])
    return Surface(np.array(mesh.vertices), np.array(mesh.faces), np.array(color))


def world_without(*names):
    return World(tuple(Instance(name, (box(*BOXES[name]),)) for name in BOXES if name not in names))


def looking(eye, at):
    x, y, z = np.subtract(at, eye)
    return camera_pose(eye, math.atan2(y, x), math.atan2(z, math.hypot(x, y)))


def grid_of_boxes():
    frame = GridFrame(-0.5, -0.1, 0.05, 54, 62)
    xy = frame.center_of(np.argwhere(np.ones(frame.shape))).reshape(*frame.shape, 2)
    under = {name: ((xy > low[:2]) & (xy < high[:2])).all(axis=2) for name, (low, high, _) in BOXES.items()}
    solid = under["crate"] | under["table"] | under["wall"]
    floor_z, clear_m, obstacle_m = (
        np.where(solid, *pair).astype("f4") for pair in ((np.nan, 0), (0, 2), (0, np.inf))
    )
    return FloorGrid(frame, floor_z, clear_m, obstacle_m, under["wall"])


@pytest.fixture(scope="module")
def frames():
    caster = RayCaster(world_without())
    eyes = [
        (-0.3, 0.9, 1.3),
        (0.3, 1.5, 1.3),
        (0.9, 1.4, 1.3),
        (1.4, 0.5, 1.3),
        (2.4, 0.4, 1.3),
        (2.3, 2.0, 1.3),
    ]
    aims = [(0.6, 0.2, 0.3), (1.7, 1.1, 0.3)]
    return [caster.render(looking(eye, aim), CAMERA) for aim in aims for eye in eyes]


@pytest.fixture(scope="module")
def scene(frames):
    surfels = fuse(frames, 0.0)
    ids = np.where(surfels.instances <= TIN, surfels.instances, -1)
    objects = [
        SceneObject(id=f"{name}_1", label=name, center=np.add(low, high) / 2, size=np.subtract(high, low))
        for name, (low, high, _) in list(BOXES.items())[:3]
    ]
    room = Region(id="room_1", label="kitchen", polygon=[(-0.5, 0), (2.6, 0), (2.6, 2.6), (-0.5, 2.6)])
    gaussians = make_gaussians(surfels, ids, np.zeros((1, 32)), np.zeros(len(ids), int))
    return assemble_map(objects, [grid_of_boxes()], regions=[room], gaussians=gaussians)


@pytest.fixture(scope="module")
def capture(frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("capture")
    for part in ("images", "depth"):
        (folder / part).mkdir()
    for number, frame in enumerate(frames):
        Image.fromarray(frame.rgb).save(folder / f"images/{number:02}.png")
        Image.fromarray(np.rint(1000 * frame.depth_m).astype(np.uint16)).save(
            folder / f"depth/{number:02}.png"
        )
    np.savetxt(folder / "K.txt", CAMERA.matrix())
    np.savetxt(folder / "poses.txt", [frame.world_from_camera.ravel() for frame in frames])
    return folder


@pytest.fixture(scope="module")
def crate(scene):
    return extract_object(scene, scene.objects[CRATE], Settings())


@pytest.fixture(scope="module")
def both(crate):
    return extract_object(crate.scene, crate.scene.objects[TIN], Settings()).scene


class RedSegmenter:
    """In SAM 2's place: it offers the red pixels among worse masks, but fails in close-ups of one image."""

    def __init__(self, *_, fails_in=None):
        self.fails_in = fails_in

    def look(self, rgb):
        return rgb

    def propose(self, rgb, points, box=None):
        fails = self.fails_in is not None and cv2.matchTemplate(self.fails_in, rgb, cv2.TM_SQDIFF).min() < 500
        logits = self.track(None, None, rgb * (not fails))
        striped = np.where(np.arange(rgb.shape[1]) % 9 == 0, logits, -5)
        return Proposals(np.array([striped, logits]), np.array([0.2, 0.9]))

    def track(self, known, mask, rgb):
        return np.where(rgb[..., 0] > 3 * rgb[..., 1].astype(int), 5.0, -5.0)


def mesh_of(glb):
    return trimesh.load(io.BytesIO(glb), "glb", force="mesh")


def test_an_object_seen_from_some_sides_becomes_a_whole_textured_solid(crate):
    [asset] = crate.scene.assets
    mesh = mesh_of(asset.glb)
    assert mesh.is_volume
    assert mesh.extents == pytest.approx((0.6, 0.5, 0.4), abs=0.05)  # Y-up
    assert mesh.volume == pytest.approx(0.6 * 0.4 * 0.5, rel=0.2)
    red, green, _ = np.median(mesh.visual.to_color().vertex_colors[:, :3], axis=0)
    assert red > 150 and green < 50
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    assert mesh.is_watertight
    assert np.vstack(asset.hulls)[:, 2].min() == pytest.approx(-0.25, abs=0.01)
    assert asset.center_of_mass == pytest.approx(0, abs=0.03)
    assert asset.mass_kg == pytest.approx(5 * 1.48, rel=0.2)  # of a box with 1.48 m² of boards
    of_a_box = np.array([0.4**2 + 0.5**2, 0.6**2 + 0.5**2, 0.6**2 + 0.4**2]) / 12
    assert np.diag(asset.inertia_kgm2) / asset.mass_kg == pytest.approx(of_a_box, rel=0.25)


def test_its_gaussians_close_it_from_behind(crate):
    own = crate.scene.gaussians.take(crate.scene.gaussians.object_ids == CRATE)
    view = make_renderer(own).render(looking((0.6, -1, 0.25), (0.6, 0, 0.25)), CAMERA)
    assert view.depth_m[80:100, 100:140] == pytest.approx(1.0, abs=0.05)


@pytest.mark.parametrize(("row", "eye"), [(CRATE, (0.6, 1.2, 0.9)), (TIN, (1.2, 1.0, 1.3))])
def test_no_hole_is_left_in_floor_wall_or_table(scene, both, row, eye):
    item = scene.objects[row]
    pose = looking(eye, item.center)
    was = RayCaster(world_without()).render(pose, CAMERA).instance_ids == row
    truth = RayCaster(world_without(item.label)).render(pose, CAMERA)
    view = make_renderer(without_objects(both, [item]).gaussians).render(pose, CAMERA)
    assert np.percentile(view.alpha[was], 2) > 0.9
    assert np.percentile(np.abs(view.depth_m - truth.depth_m)[was], 90) < 0.06
    assert np.abs(view.rgb - truth.rgb / 255)[was].mean() < 0.06


def test_a_patched_top_belongs_to_its_table_and_ends_at_its_rim(both):
    gaussians = both.gaussians.take(both.gaussians.object_ids != TIN)
    x, y, z = gaussians.means.T
    top = (np.abs(z - 0.5) < 0.015) & (y > 0.6)
    assert set(gaussians.object_ids[top]) == {TABLE}
    assert x[top].min() > 1.47 and y[top].min() > 0.77


def test_a_low_plinth_is_not_taken_for_the_floor(scene):
    points = np.mgrid[1.0:1.3:0.02, 0.1:0.4:0.02, 0.07:0.08].reshape(3, -1).T
    up = np.tile([0.0, 0.0, 1.0], (len(points), 1))
    plinth = discs_like(scene.gaussians.take(scene.gaussians.object_ids == -1), points, up, up)
    spot = Spot.around(joined_gaussians(scene.gaussians, plinth), scene, scene.objects[CRATE])
    level = [backing for backing in find_backings(spot, look_at(spot, "cpu")) if backing.is_level]
    assert [backing.map_from_plane[2, 3] for backing in level] == pytest.approx([0], abs=0.01)


def dyed(gaussians, chosen, color):
    colors = np.where(chosen[:, None], color, gaussians.base_colors)
    return replace(gaussians, sh=sh_from_colors(colors.astype("f4")))


@pytest.mark.parametrize(
    ("center", "size", "eye"),
    [((0.7, 1.0, 0), (0.7, 0.7, 0.02), (0.7, 2.0, 1.0)), ((1.35, 0, 0.4), (0.5, 0.02, 0.5), (2.1, 0.7, 0.5))],
    ids=["rug", "poster"],
)
def test_a_flat_thing_is_light_and_hides_the_patch_behind_it(scene, center, size, eye):
    item, old = SceneObject(id="sheet_1", label="sheet", center=center, size=size), scene.gaussians
    own = (np.abs(old.means - center) < np.divide(size, 2)).all(axis=1)
    old = replace(dyed(old, own, (1, 0, 1)), object_ids=np.where(own, np.int32(3), old.object_ids))
    source = replace(scene, objects=(*scene.objects, item), read_gaussians=lambda: old)
    found = extract_object(source, item, Settings())
    new = found.scene.gaussians
    before, after, bare = (
        make_renderer(each).render(looking(eye, center), CAMERA, object_ids=True)
        for each in (old, new, new.take(new.object_ids != 3))
    )
    shown = before.object_ids == 3
    assert np.abs(after.rgb - before.rgb)[shown].mean() < 0.05
    assert np.percentile(bare.alpha[shown], 1) > 0.9
    assert 1 < found.asset.mass_kg / np.prod(sorted(size)[1:]) < 4  # carpet has 2 to 3 kg/m²


def test_floor_that_took_the_colour_of_a_low_object_over_it_is_repainted(scene):
    points = np.mgrid[0.38:0.83:0.02, 0.08:0.33:0.02, 0:1].reshape(3, -1).T
    up, red = (np.tile(each, (len(points), 1)) for each in ([0.0, 0.0, 1.0], BOXES["crate"][2]))
    old = scene.gaussians
    raised = old.take((old.object_ids != CRATE) | (old.means[:, 2] > 0.05))
    glimpsed = joined_gaussians(raised, discs_like(old.take(old.object_ids == -1), points, up, red))
    source = replace(scene, read_gaussians=lambda: glimpsed)
    new = extract_object(source, scene.objects[CRATE], Settings()).scene.gaussians
    view = make_renderer(new.take(new.object_ids != CRATE)).render(
        looking((0.6, 1, 1), (0.6, 0.25, 0)), CAMERA
    )
    assert np.abs(view.rgb[80:100, 95:145] - BOXES["floor"][2]).max() < 0.1
    assert view.alpha[80:125, 70:170].min() > 0.9


def test_the_source_stays_whole_and_no_cell_becomes_free(scene, frames, both):
    assert scene.assets == () and both.map_id != scene.map_id
    assert not (np.linalg.norm(scene.gaussians.means - (0.6, 0.2, 0), axis=1) < 0.1).any()
    assert np.array_equal(both.floors[0].cells(load_robot()), grid_of_boxes().cells(load_robot()))


@pytest.fixture(scope="module")
def filmed(scene, frames, capture, tmp_path_factory):
    """The map has lost a piece of floor beside the crate, which the frames show to be white."""
    lost = np.linalg.norm(scene.gaussians.means - (0.6, 0.6, 0), axis=1) < 0.17
    holed = replace(scene, read_gaussians=lambda: scene.gaussians.take(~lost))
    original, shots, folder = read_capture(capture), [], tmp_path_factory.mktemp("painted")
    for shot, frame in zip(original.shots, frames, strict=True):
        points = transform_points(frame.world_from_camera, CAMERA.rays() * frame.depth_m[..., None])
        white = np.linalg.norm(points - (0.6, 0.6, 0), axis=2, keepdims=True) < 0.14
        Image.fromarray(np.where(white, np.uint8(255), frame.rgb)).save(path := folder / shot.color.name)
        shots.append(replace(shot, color=path))
    painted = replace(original, shots=tuple(shots))
    footage = Footage(painted, RedSegmenter(fails_in=painted[1].rgb))
    return extract_object(holed, scene.objects[CRATE], Settings(), footage=footage)


def test_masks_are_prompted_or_tracked_in_each_frame_that_shows_it(frames, filmed):
    found = {each.index: each for each in filmed.outlines}
    for number, frame in enumerate(frames):
        truth = frame.instance_ids == CRATE
        if truth.sum() > 100:
            assert (found[number].mask & truth).sum() > 0.95 * (found[number].mask | truth).sum()
        assert truth.any() or number not in found
    assert {n: each.source for n, each in found.items() if each.source != "prompted"} == {1: "tracked"}


def test_floor_that_only_the_frames_saw_gets_their_colour(filmed):
    view = make_renderer(filmed.scene.gaussians).render(looking((0.6, 0.9, 1), (0.6, 0.6, 0)), CAMERA)
    assert view.rgb[90, 120].min() > 0.9


def test_a_click_finds_an_object_that_the_map_does_not_list(scene, capture):
    ids = scene.gaussians.object_ids
    unlisted = assemble_map(
        [],
        scene.floors,
        regions=scene.regions,
        gaussians=replace(scene.gaussians, object_ids=np.full_like(ids, -1)),
    )
    footage = Footage(read_capture(capture), RedSegmenter())
    assert clicked_object(scene, (0, 120, 90), *footage, "cpu")[1].id == "crate_1"
    found = extract_object(
        *clicked_object(unlisted, (0, 120, 90), *footage, "cpu"), Settings(), footage=footage
    )
    assert found.item.center == pytest.approx((0.6, 0.2, 0.25), abs=0.04)
    assert found.item.region == "room_1" and found.scene.graph.has_edge("room_1", found.item.id)
    with pytest.raises(BadInput, match="frames 0 to 11 of 240x180"):
        clicked_object(scene, (12, 0, 0), *footage, "cpu")


def test_a_generators_mesh_is_scaled_and_turned_onto_the_object(scene, tmp_path):
    model = Instance("model", (box(*BOXES["crate"]),)).transformed(
        Pose2D(3, 1, 1.0).matrix(2) @ np.diag([1.7] * 3 + [1])
    )
    write_glb(tmp_path / "good.glb", World((model,)))
    found = extract_object(
        scene, scene.objects[CRATE], Settings(), generated=read_generated(tmp_path / "good.glb"), mass_kg=3
    )
    [asset] = found.scene.assets
    mesh = mesh_of(asset.glb)
    assert (len(mesh.faces), asset.mass_kg) == (12, 3)
    assert mesh.bounds == pytest.approx(np.outer([-1, 1], [0.3, 0.25, 0.2]), abs=0.03)
    with pytest.raises(BadInput, match="check that it is of this object"):
        fitted([box((0, 0, 0), (0.1, 0.1, 2), (1, 1, 1))], mesh, np.ones_like)


def test_the_background_mesh_has_floor_where_the_object_stood(both):
    mesh = mesh_of(background_glb(both, "cpu"))
    tree = KDTree(mesh.vertices[:, [0, 2, 1]] * (1, -1, 1))
    assert tree.query([(0.6, 0.2, 0), (0.6, 0, 0.25), (1.9, 1.2, 0.5), (0.5, 1.2, 0)])[0].max() < 0.04
    assert tree.query([(0.6, 0.4, 0.3), (1.68, 0.98, 0.7)])[0].min() > 0.15
    floor = np.abs(mesh.triangles_center[:, 1]) < 0.01
    assert np.median(mesh.face_normals[floor, 1]) > 0.99


def test_variations_follow_their_seed_and_keep_grid_graph_and_gaussians_in_step(both):
    kinds = set()
    for seed in range(6):
        varied, changes = vary(both, seed)
        kinds |= {change.change for change in changes}
        cells, frame = varied.floors[0].cells(load_robot()), varied.floors[0].frame
        crates = [item for item in varied.objects if item.label == "crate"]
        assert len(crates) == {"removed": 0, "duplicated": 2}.get(changes[0].change, 1)
        assert (cells[tuple(frame.cell_of((0.6, 0.3)))] == FREE) == (
            changes[0].change in ("moved", "removed")
        )
        assert set(varied.graph) == {item.id for item in varied.objects} | {"room_1"}
        assert {a.object_id for a in varied.assets} == {item.id for item in varied.objects} - {"table_1"}
        for row, item in enumerate(varied.objects):
            own = varied.gaussians.means[varied.gaussians.object_ids == row]
            assert (own.min(axis=0) + own.max(axis=0)) / 2 == pytest.approx(item.center, abs=0.05)
            assert cells[tuple(frame.cell_of(item.center[:2]))] != FREE
            assert item.label != "tin" or np.abs(np.subtract(item.center[:2], (1.8, 1.1))).max() < 0.25
    assert kinds >= {"moved", "removed", "duplicated"}
    assert vary(both, seed)[0].objects == varied.objects


@pytest.fixture(scope="module")
def stored(scene, tmp_path_factory):
    save_map(scene, folder := tmp_path_factory.mktemp("map"))
    return folder


@pytest.fixture
def cli(stored, tmp_path, capsys):
    shutil.copytree(stored, tmp_path / "map")

    def run(command, *arguments, source="map"):
        capsys.readouterr()
        status = main([command, str(tmp_path / source), *map(str, arguments), "--json"])
        return SimpleNamespace(exit=status, **json.loads(capsys.readouterr().out))

    return run


def test_the_commands(cli, capture, tmp_path, monkeypatch):
    monkeypatch.setattr(extracting, "Segmenter", RedSegmenter)
    before = (tmp_path / "map/manifest.json").read_bytes()
    answer = cli("extract", "the crate", "-o", tmp_path / "new", "--capture", capture)
    assert (answer.exit, answer.status, answer.candidates[0]["id"]) == (0, "ok", "crate_1")
    assert trimesh.load(answer.mesh, force="mesh").is_watertight
    assert Image.open(answer.masks).width >= 600
    assert Image.open(f"{answer.views}/view_3.png").getextrema()[3] == (0, 255)
    assert [asset.object_id for asset in load_map(tmp_path / "new").assets] == ["crate_1"]
    assert (tmp_path / "map/manifest.json").read_bytes() == before
    [variation] = cli("vary", "-o", tmp_path / "varied", "--seed", 4, source="new").variations
    assert load_map(variation["map"]).objects == vary(load_map(tmp_path / "new"), 4)[0].objects


@pytest.mark.parametrize(
    ("arguments", "exit", "status", "advice"),
    [
        (["the piano"], 1, "not_found", "--click"),
        (["the kitchen"], 1, "not_found", "only an object"),
        (["--click", "0,1,1"], 2, "bad_input", "--capture"),
        (["tin_1", "--mass", "-1"], 2, "bad_input", "mass"),
        (["tin_1", "--mesh", "none.glb"], 2, "bad_input", "none.glb"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(cli, tmp_path, arguments, exit, status, advice):
    answer = cli("extract", *arguments, "-o", tmp_path / "new")
    assert (answer.exit, answer.status) == (exit, status) and advice in answer.message
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("confidence", "is_merged"), [(0.8, True), (None, False)])
def test_a_part_that_the_masks_hold_is_merged_unless_a_person_named_it(scene, capture, confidence, is_merged):
    old = scene.gaussians
    lid = SceneObject(
        id="tray_1", label="tray", center=(0.6, 0.2, 0.5), size=(0.6, 0.4, 0.02), confidence=confidence
    )
    is_lid = (old.object_ids == CRATE) & (old.means[:, 2] > 0.48)
    split = replace(old, object_ids=np.where(is_lid, np.int32(3), old.object_ids))
    guessed = [item.model_copy(update={"confidence": 0.4}) for item in scene.objects]
    source = assemble_map([*guessed, lid], scene.floors, regions=scene.regions, gaussians=split)
    found = extract_object(
        source, source.objects[CRATE], Settings(), footage=Footage(read_capture(capture), RedSegmenter())
    )
    assert found.heirs == ({"tray_1": "crate_1"} if is_merged else {})
    assert ("tray_1" in {item.id for item in found.scene.objects}) != is_merged
    assert found.scene.objects[CRATE].confidence == 0.4


def test_a_new_object_leaves_the_map_its_assets_its_scale_and_its_namesakes(crate):
    old = replace(crate.scene, scale_source="assumed")
    beside = SceneObject(id="", label="tin", center=(1.88, 0.98, 0.6), size=(0.1, 0.1, 0.2))
    new, item = with_object(old, beside)
    assert (new.objects, item.id, item.region) == ((*old.objects, item), "tin_2", "room_1")
    assert ([asset.object_id for asset in new.assets], new.scale_source) == (["crate_1"], "assumed")


def test_a_click_parts_a_small_thing_from_the_large_one_that_the_map_took_it_for(scene, capture):
    old, rug = scene.gaussians, scene.objects[CRATE].model_copy(update={"label": "rug", "confidence": 0.9})
    joined = replace(old, object_ids=np.where(old.object_ids == -1, np.int32(CRATE), old.object_ids))
    source = replace(scene, objects=(rug, *scene.objects[1:]), read_gaussians=lambda: joined)
    _, item = clicked_object(source, (1, 120, 90), read_capture(capture), RedSegmenter(), "cpu")
    assert item.id == "object_1" and item.center == pytest.approx((0.6, 0.2, 0.25), abs=0.08)
