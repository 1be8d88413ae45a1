from pathlib import Path

import numpy as np
import trimesh

from sage_nav.capture.lens import Lens
from sage_nav.capture.video.stills import Still
from sage_nav.geometry import Frame, Intrinsics, camera_pose, transform_points
from sage_nav.mapping.video.confirming import without_specks
from sage_nav.mapping.video.trodden import Trodden
from sage_nav.worlds import Instance, RayCaster, Surface, World

CAMERA = Intrinsics.from_fov(240, 180, 1.3)
BOXES = {
    "floor": [(-1, -2, -0.1), (6, 2, 0)],
    "sheet": [(2, -1, 0), (2.02, 1, 0.6)],  # as a wall that was carried across a doorway
    "table": [(3.5, -0.5, 0), (4.3, 0.5, 0.7)],
}


def test_the_walk_opens_a_sheet_across_it_but_spares_floor_and_table():
    meshes = {name: trimesh.creation.box(bounds=bounds) for name, bounds in BOXES.items()}
    world = World(
        tuple(
            Instance(name, (Surface(np.array(m.vertices), np.array(m.faces)),)) for name, m in meshes.items()
        )
    )
    poses = np.array([camera_pose((0.3 * k, 0, 1.5), 0, -0.6) for k in range(15)])
    frames = [RayCaster(world).render(pose, CAMERA) for pose in poses]
    stills = [Still(str(k), Path(), 0, k, Lens(CAMERA), "known", is_filmed=True) for k in range(15)]
    trodden = Trodden(stills, poses[:, :3, 3], frames)
    for frame in frames[2], frames[8]:
        across_m = np.abs(
            transform_points(frame.world_from_camera, CAMERA.rays() * frame.depth_m[..., None])[..., 1]
        )
        is_gone, is_sheet = trodden.cleared(frame) != frame.depth_m, frame.instance_ids == 1
        assert not is_gone[~is_sheet | (across_m > 0.35)].any()
        assert not is_sheet.any() or is_gone[is_sheet & (across_m < 0.2)].mean() > 0.9


def test_a_speck_goes_and_a_thin_leg_stays():
    depth_m = np.full((225, 400), 3, np.float32)
    depth_m[50:54, 50:55] = depth_m[100:150, 200:202] = 2
    lost = np.argwhere(without_specks(depth_m) != depth_m)
    assert (len(lost), *lost.min(axis=0), *lost.max(axis=0)) == (20, 50, 50, 53, 54)


def test_a_walk_upstairs_clears_nothing_below():
    poses = np.array([camera_pose((0.3 * k, y, z), 0, 0) for y, z in ((5, 1.5), (0, 4.3)) for k in range(15)])
    stills = [Still(str(k), Path(), 0, k, Lens(CAMERA), "known", is_filmed=True) for k in range(30)]
    depth_m = np.full((180, 240), 2, np.float32)
    wall = Frame(np.zeros((180, 240, 3), np.uint8), depth_m, CAMERA, camera_pose((0, 0, 1.5), 0, 0))
    assert Trodden(stills, poses[:, :3, 3], [wall]).cleared(wall).all()
