"""A box of a room, whose pictures are worked out exactly from its walls and never rendered."""

import io
import json
import math
import sys

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial.transform import Rotation

from sage_nav.cli import main
from sage_nav.errors import BadInput
from sage_nav.geometry import GridFrame, Intrinsics, Pose2D, View, camera_pose
from sage_nav.localization import Tracker
from sage_nav.localization.visual import Fix, Guess, Lost, VisualLocalizer
from sage_nav.robots import load_robot
from sage_nav.scene import FloorGrid, SceneMap, save_map
from sage_nav.splats import Gaussians, sh_from_colors

SIZE_M = np.array([3.6, 2.7, 2.1])
LENS = Intrinsics(130.0, 128.0, 83.0, 57.0, 160, 120)
POSE = camera_pose((1.1, 0.9, 0.6), 0.5, -0.1)


def blotches(seed):
    knots = np.random.default_rng(seed).uniform(0.1, 0.7, (3, 14, 11, 9))
    return lambda points: np.stack(
        [ndimage.map_coordinates(k, np.moveaxis(points, -1, 0) / 0.3, mode="nearest") for k in knots], -1
    ).clip(0, 1)


def blank(points):
    return np.full(points.shape, 0.6)


def half_turn_symmetric(points):
    return (blotches(0)(points) + blotches(0)(points * (-1, -1, 1) + SIZE_M * (1, 1, 0))) - 0.4


def room(paint):
    means, scales = [], []
    for axis, side in np.ndindex(3, 2):
        ticks = [[side * SIZE_M[k]] if k == axis else np.arange(0.015, SIZE_M[k], 0.03) for k in range(3)]
        means.append(np.stack(np.meshgrid(*ticks), -1).reshape(-1, 3))
        scales.append(np.broadcast_to(np.where(np.arange(3) == axis, 0.001, 0.02), means[-1].shape))
    means, scales = np.concatenate(means, dtype=np.float32), np.concatenate(scales, dtype=np.float32)
    quats, opacities = np.tile(np.float32([1, 0, 0, 0]), (len(means), 1)), np.full(len(means), 0.98, "f4")
    gaussians = Gaussians(means, quats, scales, opacities, sh_from_colors(paint(means).clip(0, 1)))
    frame = GridFrame(0.2, 0.2, 0.05, 46, 64)
    level = np.zeros(frame.shape, np.float32)
    floor = FloorGrid(frame, level, level + 2, level + 2, level > 0)
    return SceneMap(floors=(floor,), gaussian_count=len(means), read_gaussians=lambda: gaussians)


def picture(paint, pose):
    rays, eye = LENS.rays() @ pose[:3, :3].T + 1e-12, pose[:3, 3]
    depth_m = ((np.where(rays > 0, SIZE_M, 0) - eye) / rays).min(axis=-1)
    return (255 * paint(eye + rays * depth_m[..., None]).clip(0, 1)).astype(np.uint8), depth_m


def off(pose, distance_m, degrees, seed=0):
    along, about = (v / np.linalg.norm(v) for v in np.random.default_rng(seed).normal(size=(2, 3)))
    error = np.eye(4)
    error[:3, :3] = Rotation.from_rotvec(degrees * about, degrees=True).as_matrix()
    error[:3, 3] = distance_m * along
    return pose @ error


def assert_at(fix, pose, within_m=0.01):
    assert isinstance(fix, Fix), fix
    assert math.dist(fix.map_from_camera[:3, 3], pose[:3, 3]) < within_m
    np.testing.assert_allclose(fix.map_from_camera[:3, :3], pose[:3, :3], atol=within_m)


@pytest.fixture(scope="module")
def localizer():
    return VisualLocalizer(room(blotches(0)), "cpu")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("with_depth", [True, False])
def test_a_pose_is_found_from_a_poor_guess_and_from_none(localizer, seed, with_depth):
    rng = np.random.default_rng(seed)
    pose = camera_pose(
        rng.uniform((1.2, 1.1, 0.4), (2.4, 1.6, 1.5)), rng.uniform(0, 6), rng.uniform(-0.4, 0.1)
    )
    rgb, depth_m = picture(blotches(0), pose)
    for guess in (Guess(off(pose, 0.3, 10, seed)), Guess(off(pose, 0.04, 2, seed), 0.04, 0.03), None):
        assert_at(localizer.locate(rgb, depth_m if with_depth else None, LENS, guess), pose, 0.02)


def test_exposure_a_person_and_missing_depth_do_not_move_the_pose(localizer):
    rgb, depth_m = picture(blotches(0), POSE)
    rgb = (rgb * (0.5, 0.55, 0.65)).astype(np.uint8)
    rgb[20:, 50:90], depth_m[20:, 50:90] = picture(blotches(1), POSE)[0][20:, 50:90], 0.6
    depth_m[:10], depth_m[10:20] = np.nan, np.inf
    assert_at(localizer.locate(rgb, depth_m, LENS, Guess(off(POSE, 0.1, 5))), POSE)


@pytest.mark.parametrize("guess", [Guess(POSE), Guess(POSE, 0.03, 0.02), None])
@pytest.mark.parametrize("paint", [blotches(1), blotches(2), np.zeros_like])
def test_another_room_of_the_same_shape_and_a_dark_picture_are_lost(localizer, paint, guess):
    rgb, depth_m = picture(paint, POSE)
    assert isinstance(localizer.locate(rgb, depth_m, LENS, guess), Lost)
    assert isinstance(localizer.locate(rgb, None, LENS, guess), Lost)


def test_a_guess_outside_the_map_is_lost(localizer):
    assert isinstance(localizer.locate(*picture(blotches(0), POSE), LENS, Guess(off(POSE, 1e6, 0))), Lost)


def test_a_sure_guess_never_jumps(localizer):
    fix = localizer.locate(*picture(blotches(0), POSE), LENS, Guess(off(POSE, 0.12, 0), 0.01, 0.01))
    assert "far from the guess" in fix.reason


def test_a_blank_wall_fixes_only_the_distance_to_it_and_the_turns_away_from_it():
    localizer, pose = VisualLocalizer(room(blank), "cpu"), camera_pose((1.8, 1.9, 1.0), math.pi / 2)
    view = *picture(blank, pose), LENS
    assert isinstance(localizer.locate(*view, Guess(pose)), Lost)
    fix = localizer.locate(*view, Guess(off(pose, 0.03, 1), 0.03, 0.02))
    assert fix.map_from_camera[1, 3] == pytest.approx(1.9, abs=0.002)
    sigmas = np.sqrt(fix.covariance.diagonal())
    assert (sigmas[[1, 3, 5]] < 0.05).all() and (sigmas[[0, 2, 4]] > 1).all()


def test_twin_places_need_a_guess():
    localizer, view = VisualLocalizer(room(half_turn_symmetric), "cpu"), picture(half_turn_symmetric, POSE)
    assert "more than one place" in localizer.locate(*view, LENS).reason
    assert_at(localizer.locate(*view, LENS, Guess(off(POSE, 0.1, 5))), POSE)


def test_a_map_without_gaussians_or_floors_says_so():
    with pytest.raises(BadInput, match="no Gaussians"):
        VisualLocalizer(SceneMap())
    floorless = VisualLocalizer(SceneMap(read_gaussians=room(blank).read_gaussians), "cpu")
    floorless.warm_up()
    with pytest.raises(BadInput, match="give a guess"):
        floorless.locate(*picture(blank, POSE), LENS)


def test_the_command_answers_one_request_or_a_batch(tmp_path, capsys, monkeypatch):
    save_map(room(blotches(0)), tmp_path / "map")
    rgb, depth_m = picture(blotches(0), POSE)
    depth_mm = (1000 * depth_m).round().astype(np.uint16)
    images = {
        "rgb": rgb,
        "depth": depth_mm,
        "dark": 0 * rgb,
        "small": depth_mm[::2, ::2],
        "tiny": rgb[:9, :9],
    }
    for name, image in images.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png")
    monkeypatch.chdir(tmp_path)
    guess = off(POSE, 0.1, 5).round(3)
    command = ["localize", "map", "--json", "--intrinsics", "130,128,83,57"]
    for name, exit_status in (("rgb", 0), ("dark", 1), ("absent", 2)):
        assert (
            main([*command, "--rgb", f"{name}.png", "--guess", ",".join(map(str, guess.flat))]) == exit_status
        )
    assert json.loads(capsys.readouterr().out.splitlines()[1])["status"] == "lost"

    good = [{"guess": guess.tolist()}, {"depth": "depth.png"}]
    bad = {
        "ends in 0,0,0,1": {"guess": guess.T.tolist()},
        "not rigid": {"guess": np.diag([2, 2, 2, 1]).tolist()},
        "--guess": {"guess": [1, 2, 3]},
        "registered": {"depth": "small.png"},
        "16-bit": {"depth": "rgb.png"},
        "too small": {"rgb": "tiny.png"},
        "intrinsics": {"intrinsics": [525, 525, 320, 240]},
    }
    lines = "\n".join(json.dumps({"rgb": "rgb.png"} | request) for request in [*bad.values(), *good])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert main([*command, "-"]) == 0
    answers = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for cause, answer in zip(bad, answers[: -len(good)], strict=True):
        assert answer["status"] == "bad_input" and cause in answer["message"]
    for answer in answers[-len(good) :]:
        np.testing.assert_allclose(answer["map_from_camera"], POSE, atol=0.02)
        assert np.shape(answer["covariance"]) == (6, 6)


@pytest.mark.parametrize("with_depth", [True, False])
def test_a_tracker_finds_itself_at_start_up_and_again_after_being_carried(localizer, with_depth):
    robot = load_robot()
    tracker = Tracker(room(blank).ground_floor(), robot)
    for from_s, truth in ((0, Pose2D(1.2, 1.0, 0.5)), (3, Pose2D(2.4, 1.6, -2.5))):
        rgb, depth_m = picture(blotches(0), robot.camera.map_from_camera(truth))
        poses = []
        for now_s in from_s + np.arange(15) / 5:
            tracker.update(Pose2D(0, 0), None, now_s)
            view = View(rgb, depth_m if with_depth else None, LENS, robot.camera.base_from_sensor, now_s)
            tracker.observe_view(localizer, view)
            poses.append(tracker.pose(now_s))
        assert None in poses[:7]
        assert poses[-1] == pytest.approx(truth, abs=0.02)


def stand_still(localizer, tracker, paint, truth, with_depth=True):
    camera, poses = load_robot().camera, []
    rgb, depth_m = picture(paint, camera.map_from_camera(truth))
    for now_s in np.arange(8) / 5:
        tracker.update(Pose2D(0, 0), None, now_s)
        view = View(rgb, depth_m if with_depth else None, LENS, camera.base_from_sensor, now_s)
        tracker.observe_view(localizer, view)
        poses.append(tracker.pose(now_s))
    return poses


def wallpaper(points):
    """It repeats every half metre along a wall, and never upwards."""
    x, y, z = np.moveaxis(points, -1, 0)
    phase = (x + y) * math.tau / 0.5
    return blotches(0)(np.stack([1 + 0.3 * np.cos(phase), 1 + 0.3 * np.sin(phase), 3 * z], -1))


@pytest.mark.parametrize("with_depth", [True, False])
def test_wallpaper_confirms_no_hint_along_its_wall_but_keeps_a_known_pose(with_depth):
    scene, truth = room(wallpaper), Pose2D(1.8, 2.05, math.pi / 2)
    localizer = VisualLocalizer(scene, "cpu")
    hinted, known = (Tracker(scene.ground_floor(), load_robot(), start) for start in (None, truth))
    hinted.reset(truth._replace(x=2.2))
    assert not any(stand_still(localizer, hinted, wallpaper, truth, with_depth))
    assert stand_still(localizer, known, wallpaper, truth, with_depth)[-1] == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_a_bare_wall_close_ahead_contradicts_a_pose_that_faces_across_the_room(localizer, seed):
    rng = np.random.default_rng(seed)
    believed = camera_pose((*rng.uniform(0.9, 1.5, 2), 0.6), rng.uniform(0, 1.5))
    seen = picture(blank, camera_pose((1.8, 2.3, 0.6), math.pi / 2 + rng.uniform(-0.3, 0.3)))
    assert localizer.track(*seen, LENS, Guess(believed, 0.03, 0.05)).contradicts


def test_the_kernels_load_without_an_index_of_the_map():
    localizer = VisualLocalizer(room(blank), "cpu")
    localizer.load_kernels()
    assert "_places" not in vars(localizer)
    localizer.warm_up()
    assert "_places" in vars(localizer)
