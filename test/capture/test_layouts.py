"""Each layout is written as its own documents describe it, from frames whose truth is known."""

import json
import struct

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from sage_nav.capture import check_agreement, read_capture, register_depth
from sage_nav.errors import BadInput
from sage_nav.geometry import Intrinsics
from sage_nav.mapping.surface.gravity import find_map_from_source

OPENGL = np.diag([1.0, -1, -1, 1])
BODY = np.array([[0.0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])  # optical from body
BARREL = (-0.2, 0.05, 0.002, -0.003)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".txt":
        np.savetxt(path, content)
    else:
        Image.fromarray(content).save(path, quality=98, subsampling=0, compress_level=1)


def units(depth_m, per_m=1000):
    return np.rint(depth_m * per_m).astype(np.uint16)


def seven(pose):
    return [*pose[:3, 3], *Rotation.from_matrix(pose[:3, :3]).as_quat()]


def write_images(folder, frames):
    for n, (rgb, depth_m) in enumerate(frames):
        save(folder / f"images/frame_{n}.png", rgb)
        save(folder / f"depth/frame_{n}.png", units(depth_m))


@pytest.fixture
def plain(room, tmp_path):
    write_images(tmp_path, room.frames())
    save(tmp_path / "K.txt", room.camera.matrix())
    save(tmp_path / "poses.txt", room.poses.reshape(-1, 16))
    return tmp_path


@pytest.mark.parametrize("axes", [np.eye(4), OPENGL, BODY])
@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5, 6], [0, 1, 2, 6, 3, 4, 5]])
def test_the_depth_decides_what_poses_mean(room, plain, axes, inverted, order):
    poses = np.linalg.inv(room.poses @ axes) if inverted else room.poses @ axes
    save(plain / "poses.txt", np.array([seven(pose) for pose in poses])[:, order])
    assert np.allclose(read_capture(plain).world_from_camera, room.poses)


def test_pose_lists_may_be_stacked_or_stamped_and_have_lost_frames(room, plain):
    poses = room.poses
    poses[2], poses[5] = -np.inf, 0
    for table in poses.reshape(-1, 4), np.column_stack([range(8), poses.reshape(-1, 16)]):
        save(plain / "poses.txt", table)
        capture = read_capture(plain)
        room.check(capture, [0, 1, 3, 4, 6, 7])
        assert capture.left_out == {"tracking was lost": ["frame_2.png", "frame_5.png"]}


def test_disagreement_is_given_its_cause(room, plain):
    with pytest.raises(BadInput, match="try --depth-scale 1000 "):
        check_agreement(read_capture(plain, depth_scale=5000))
    with pytest.raises(BadInput, match=r"intrinsics seem wrong.* 0\.8 times"):
        check_agreement(read_capture(plain, (137.5, 140, 80.5, 58)))
    in_centimetres = room.poses
    in_centimetres[:, :3, 3] *= 100
    for poses, cause in (in_centimetres, "centimetres"), (room.poses[[3, 7, 0, 5, 1, 6, 2, 4]], "order"):
        save(plain / "poses.txt", poses.reshape(-1, 16))
        with pytest.raises(BadInput, match=cause):
            check_agreement(read_capture(plain))


def test_coarse_float_depth_is_brought_to_the_colour(room, plain):
    for n, (_, depth_m) in enumerate(room.frames(room.camera.resized(80, 60))):
        (plain / f"depth/frame_{n}.png").unlink()
        depth_m = depth_m.astype(np.float32)
        depth_m[0, :3] = np.nan, np.inf, -1
        np.save(plain / f"depth/frame_{n}.npy", depth_m)
    capture = read_capture(plain)
    assert capture.intrinsics == room.camera
    assert not capture[0].depth_m[:2, :6].any()
    room.check(capture, share=0.93)  # half of a coarse pixel is wrong along each edge


def test_registration_sees_past_and_behind_the_crate(room):
    beside = np.eye(4)
    beside[:3, :3], beside[:3, 3] = Rotation.from_rotvec([0.01, -0.02, 0]).as_matrix(), (0.1, 0.02, 0)
    wide = Intrinsics(90.0, 90.0, 80.0, 60.0, 160, 120)
    depth_m = room.render(room.pose(7) @ beside, wide)[1].astype(np.float32)
    registered, truth = register_depth(depth_m, wide, beside, room.camera), room.render(room.pose(7))[1]
    assert 0.97 < np.mean(registered > 0) < 1  # the crate casts a shadow
    assert np.mean(np.abs(registered - truth)[registered > 0] < 0.01) > 0.98


def test_a_world_at_any_angle_is_stood_upright(room, plain):
    for tilt in Rotation.random(4, 1).as_matrix():
        world = np.eye(4)
        world[:3, :3], world[:3, 3] = tilt, (3, -20, 7)
        save(plain / "poses.txt", (world @ room.poses).reshape(-1, 16))
        assert (find_map_from_source(read_capture(plain)) @ world)[2] == pytest.approx(
            [0, 0, 1, 0], abs=0.005
        )


@pytest.mark.parametrize("exposed_later", [0.0, 0.2])
def test_tum(room, tmp_path, exposed_later):
    """Depth is stamped 20 ms after colour, whether or not it was taken then."""
    start, colors, depths = 1305031102.175304, ["# color images"], ["# depth maps"]
    for n, (rgb, _) in enumerate(room.frames()):
        color_s, depth_s = f"{start + n / 10:.6f}", f"{start + n / 10 + 0.02:.6f}"
        save(tmp_path / f"rgb/{color_s}.png", rgb)
        save(tmp_path / f"depth/{depth_s}.png", units(room.render(room.pose(n + exposed_later))[1], 5000))
        colors.append(f"{color_s} rgb/{color_s}.png")
        depths += [f"{depth_s} depth/{depth_s}.png"] * (n != 1)
    (tmp_path / "rgb.txt").write_text("\n".join(colors))
    (tmp_path / "depth.txt").write_text("\n".join(depths))
    steps = [step for step in np.arange(-1.03, 9, 0.1) if not 2.5 < step < 5.7]
    save(tmp_path / "groundtruth.txt", [[start + step / 10, *seven(room.pose(step))] for step in steps])
    with pytest.raises(BadInput, match="--intrinsics"):
        read_capture(tmp_path)
    capture = read_capture(tmp_path, room.camera[:4])
    room.check(capture, [0, 2, 6, 7], share=0.9)
    assert [len(names) for names in capture.left_out.values()] == [1, 3]


def test_data_sets_at_their_own_size_need_no_intrinsics(tmp_path):
    def write(color, depth, size, value):
        save(tmp_path / color, np.zeros((*size, 3), np.uint8))
        save(tmp_path / depth, np.full(size, value, np.uint16))

    write("rgbd_dataset_freiburg3_x/rgb/1.png", "rgbd_dataset_freiburg3_x/depth/1.png", (480, 640), 10000)
    for name in "rgb", "depth":
        (tmp_path / f"rgbd_dataset_freiburg3_x/{name}.txt").write_text(f"1.0 {name}/1.png")
    save(tmp_path / "rgbd_dataset_freiburg3_x/groundtruth.txt", [[1, 0, 0, 0, 0, 0, 0, 1]])
    write("room0/results/frame000000.jpg", "room0/results/depth000000.png", (680, 1200), 13107)
    save(tmp_path / "room0/traj.txt", np.eye(4).reshape(1, 16))
    write("seq-01/frame-000000.color.png", "seq-01/frame-000000.depth.png", (480, 640), 2000)
    save(tmp_path / "seq-01/frame-000000.pose.txt", np.eye(4))
    for name, focal in ("rgbd_dataset_freiburg3_x", 535.4), ("room0", 600), ("seq-01", 525):
        frame = read_capture(tmp_path / name)[0]
        assert (frame.intrinsics.fx, frame.depth_m[240, 320]) == pytest.approx((focal, 2))
    assert np.count_nonzero(frame.depth_m[240]) == pytest.approx(640 * 525 / 585, abs=2)


def test_replica(room, tmp_path):
    for n, (rgb, depth_m) in enumerate(room.frames()):
        save(tmp_path / f"office0/results/frame{n:06}.jpg", rgb)
        save(tmp_path / f"office0/results/depth{n:06}.png", units(depth_m, 6553.5))
    save(tmp_path / "office0/traj.txt", room.poses.reshape(-1, 16))
    camera = dict(zip(["fx", "fy", "cx", "cy", "w", "h"], room.camera, strict=True), scale=6553.5)
    (tmp_path / "cam_params.json").write_text(json.dumps({"camera": camera}))
    room.check(read_capture(tmp_path / "office0"))


def test_scannet(room, tmp_path):
    cameras = {"color": Intrinsics(240.0, 241.0, 160.0, 122.0, 324, 242), "depth": room.camera}
    for n, pose in enumerate(room.poses):
        save(tmp_path / f"color/{n * 5}.jpg", room.frames(cameras["color"])[n][0])
        save(tmp_path / f"depth/{n * 5}.png", units(room.frames()[n][1]))
        save(tmp_path / f"pose/{n * 5}.txt", np.full((4, 4), -np.inf) if n == 3 else pose)
    for name, camera in cameras.items():
        matrix = np.eye(4)
        matrix[:3, :3] = camera.matrix()
        save(tmp_path / f"intrinsic/intrinsic_{name}.txt", matrix)
    room.check(read_capture(tmp_path), [0, 1, 2, 4, 5, 6, 7])
    (tmp_path / "pose/10.txt").unlink()
    with pytest.raises(BadInput, match=r"10\.jpg has no pose"):
        read_capture(tmp_path)


def test_seven_scenes(room, tmp_path):
    for n, (rgb, depth_m) in enumerate(room.frames()):
        stem, raw = f"seq-{n // 4 + 1:02}/frame-{n % 4:06}", units(depth_m)
        raw[0] = 65535
        save(tmp_path / f"{stem}.color.png", rgb)
        save(tmp_path / f"{stem}.depth.png", raw)
        save(tmp_path / f"{stem}.pose.txt", room.pose(n))
    save(tmp_path / "camera-intrinsics.txt", room.camera.matrix())
    room.check(read_capture(tmp_path))
    room.check(read_capture(tmp_path / "seq-02"), range(4, 8))
    assert not read_capture(tmp_path)[0].depth_m[0].any()


def shrunk(pose, unit_m):
    return np.vstack([pose[:3] / [1, 1, 1, unit_m], pose[3]])


@pytest.mark.parametrize("unit_m", [1.0, 0.23])
def test_nerfstudio(room, tmp_path, unit_m):
    write_images(tmp_path, room.frames(distortion=BARREL)[:7])
    zoomed = Intrinsics(100.0, 100.0, 79.5, 59.5, 160, 120)
    rgb, depth_m = room.render(room.pose(7), zoomed)
    save(tmp_path / "images/frame_7.png", rgb)
    save(tmp_path / "depth/frame_7.png", units(depth_m))
    frames = [
        {
            "file_path": f"./images/frame_{n}.png",
            "depth_file_path": f"depth/frame_{n}.png",
            "transform_matrix": (shrunk(pose, unit_m) @ OPENGL).tolist(),
        }
        for n, pose in enumerate(room.poses)
    ]
    frames[7] |= {"fl_x": 100, "fl_y": 100, "cx": 80, "cy": 60, "k1": 0, "k2": 0, "p1": 0, "p2": 0}
    top = {"camera_model": "OPENCV", "fl_x": 110, "fl_y": 112, "cx": 81, "cy": 58.5, "w": 160, "h": 120}
    top |= dict(zip(["k1", "k2", "p1", "p2"], BARREL, strict=True))
    (tmp_path / "transforms.json").write_text(json.dumps(top | {"frames": frames[::-1]}))
    capture = read_capture(tmp_path / "transforms.json")
    assert capture.intrinsics == room.camera
    room.check(capture, within_m=0.01, share=0.85)


def write_colmap_text(model, rows):
    (model / "cameras.txt").write_text("# Camera list\n4 PINHOLE 160 120 110 112 81 58.5\n")
    lines = [
        f"{90 - 7 * n} {' '.join(map(str, row))} 4 frame_{n}.png\n{'2.5 3 -1 ' * n}\n"
        for n, row in enumerate(rows)
    ]
    (model / "images.txt").write_text("# Image list\n" + "".join(lines))
    (model / "points3D.txt").write_text("")


def write_colmap_binary(model, rows):
    (model / "cameras.bin").write_bytes(struct.pack("<QiiQQ4d", 1, 4, 1, 160, 120, 110, 112, 81, 58.5))
    images = [
        struct.pack("<I7dI", 90 - 7 * n, *row, 4) + f"frame_{n}.png\0".encode() + bytes(8)
        for n, row in enumerate(rows)
    ]
    (model / "images.bin").write_bytes(struct.pack("<Q", len(rows)) + b"".join(images))
    (model / "points3D.bin").write_bytes(bytes(8))


def write_colmap(room, folder, write, unit_m):
    write_images(folder, room.frames())
    (folder / "sparse/0").mkdir(parents=True)
    rows = np.array([seven(np.linalg.inv(shrunk(pose, unit_m))) for pose in room.poses[:7]])
    write(folder / "sparse/0", rows[:, [6, 3, 4, 5, 0, 1, 2]])


@pytest.mark.parametrize(("write", "unit_m"), [(write_colmap_text, 0.013), (write_colmap_binary, 6.5)])
def test_colmap(room, tmp_path, write, unit_m):
    write_colmap(room, tmp_path, write, unit_m)
    capture = read_capture(tmp_path)
    assert capture.pose_scale == pytest.approx(unit_m, rel=0.005)
    assert capture.intrinsics == room.camera
    assert capture.left_out == {"COLMAP did not register them": ["frame_7.png"]}
    room.check(capture, range(7), within_m=0.01)


def test_colmap_stereo_depth_needs_a_scale(room, tmp_path):
    write_colmap(room, tmp_path, write_colmap_text, 0.5)
    (tmp_path / "depth").rename(tmp_path / "stereo")
    with pytest.raises(BadInput, match="colour alone"):
        read_capture(tmp_path)
    (tmp_path / "stereo/depth_maps").mkdir()
    for n, (_, depth_m) in enumerate(room.frames()):
        content = b"160&120&1&" + (depth_m * 2).astype("<f4").tobytes()
        (tmp_path / f"stereo/depth_maps/frame_{n}.png.geometric.bin").write_bytes(content)
    with pytest.raises(BadInput, match="--depth-scale"):
        read_capture(tmp_path)
    room.check(read_capture(tmp_path, depth_scale=2), range(7), within_m=0.01)


@pytest.mark.parametrize("kept_bytes", [4, 50, 75, 200, -3])
def test_a_colmap_model_that_is_cut_short_is_refused(room, tmp_path, kept_bytes):
    write_colmap(room, tmp_path, write_colmap_binary, 1)
    images = tmp_path / "sparse/0/images.bin"
    images.write_bytes(images.read_bytes()[:kept_bytes])
    with pytest.raises(BadInput, match="COLMAP model"):
        read_capture(tmp_path)


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("walk.MP4", "walk.MP4", "colour alone"),
        ("walk.bag", "walk.bag", "ROS 1"),
        ("images/1.png", ".", "colour alone"),
        ("rgb.txt", ".", "colour alone"),
        ("transforms.json", ".", "cannot parse"),
        ("notes.txt", ".", "is not a ROS 2 bag or a TUM"),
        ("notes.txt", "other", "does not exist"),
    ],
)
def test_what_is_no_capture_is_named(tmp_path, name, given, cause):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    with pytest.raises(BadInput, match=cause):
        read_capture(tmp_path / given)
