"""The map is made from a world with two crates; the robot then meets a world that has changed."""

import numpy as np
import pytest
import trimesh

from sage_nav.geometry import GridFrame, Pose2D, View, transform_points
from sage_nav.navigator import Guide, Lookout
from sage_nav.navigator.driving.mind import Mind
from sage_nav.robots import load_robot
from sage_nav.scene import FloorGrid, Notebook, SceneMap, SceneObject
from sage_nav.settings import Settings
from sage_nav.sim import Simulator
from sage_nav.sim.errand import SimulatedRobot
from sage_nav.splats import Gaussians, sh_from_colors
from sage_nav.worlds import Instance, RayCaster, Surface, World

# Each box is x0, y0, z0, x1, y1, z1, with its colour.
ROOM = {
    "floor": ((0, 0, -0.1, 5, 4, 0), (0.6, 0.5, 0.4)),
    "wall_1": ((5, 0, 0, 5.1, 4, 2), (0.8, 0.8, 0.8)),
    "wall_2": ((0, 4, 0, 5, 4.1, 2), (0.8, 0.8, 0.8)),
    "wall_3": ((0, -0.1, 0, 5, 0, 2), (0.8, 0.8, 0.8)),
    "wall_4": ((-0.1, 0, 0, 0, 4, 2), (0.8, 0.8, 0.8)),
}
CRATES = {
    "crate_1": ((3.3, 0.8, 0, 3.8, 1.3, 0.6), (0.8, 0.1, 0.1)),
    "crate_2": ((3.8, 2.9, 0, 4.3, 3.4, 0.6), (0.1, 0.1, 0.8)),
}
PUSHED = {"crate_1": ((3.3, 1.3, 0, 3.8, 1.8, 0.6), (0.8, 0.1, 0.1))}
PERSON = {"person": ((2.9, 0.7, 0, 3.1, 1.4, 1.7), (0.1, 0.5, 0.1))}
START, BY_THE_CRATE = Pose2D(1, 1), Pose2D(2.45, 1.05)


def world_of(boxes):
    meshes = {name: trimesh.creation.box(bounds=np.reshape(box, (2, 3))) for name, (box, _) in boxes.items()}
    return World(
        tuple(
            Instance(name, (Surface(mesh.vertices, mesh.faces, np.array(boxes[name][1])),))
            for name, mesh in meshes.items()
        )
    )


@pytest.fixture(scope="module")
def scene():
    """Its Gaussians are the pixels of a few views of the unchanged world."""
    world, camera = world_of(ROOM | CRATES), load_robot().camera
    poses = [
        camera.map_from_camera(Pose2D(x, y, 0.2)) for x, y in ((1.8, 0.3), (2.2, 1.1), (2.2, 1.8), (2.6, 2.6))
    ]
    frames = [RayCaster(world).render(pose, camera.intrinsics.resized(160, 120)) for pose in poses]
    rows = []
    for frame in frames:
        seen = frame.depth_m > 0
        points = transform_points(frame.world_from_camera, frame.intrinsics.rays() * frame.depth_m[..., None])
        rows.append(
            (points[seen], frame.rgb[seen] / 255, frame.depth_m[seen] / 100, frame.instance_ids[seen])
        )
    means, colors, sizes_m, instances = map(np.concatenate, zip(*rows, strict=True))
    gaussians = Gaussians(
        means.astype("f4"),
        np.tile(np.float32([1, 0, 0, 0]), (len(means), 1)),
        np.tile(sizes_m[:, None], 3).astype("f4"),
        np.full(len(means), 0.9, "f4"),
        sh_from_colors(colors),
        object_ids=np.maximum(instances - len(ROOM), -1).astype("i4"),
    )
    frame = GridFrame(-0.1, -0.1, 0.05, 84, 104)
    x, y = frame.center_of(np.moveaxis(np.indices(frame.shape), 0, -1)).transpose(2, 0, 1)
    solid = wall = (x < 0) | (x > 5) | (y < 0) | (y > 4)
    things = []
    for name, (box, _) in CRATES.items():
        low, high = np.reshape(box, (2, 3))
        solid = solid | ((low[0] < x) & (x < high[0]) & (low[1] < y) & (y < high[1]))
        things.append(SceneObject(id=name, label="crate", center=(low + high) / 2, size=high - low))
    clear = np.where(solid, 0, np.inf).astype("f4")
    grid = FloorGrid(frame, np.zeros_like(clear), clear, clear, wall)
    return SceneMap(
        tuple(things), floors=(grid,), gaussian_count=len(means), read_gaussians=lambda: gaussians
    )


@pytest.fixture(scope="module")
def lookout(scene):
    return Lookout(scene, Settings(device="cpu"))


@pytest.mark.parametrize("has_depth", [True, False])
@pytest.mark.parametrize(
    ("boxes", "allowed"),
    [(CRATES, {"there"}), ({}, {"gone"}), (CRATES | PERSON, {"unsure"}), (PUSHED, {"there", "unsure"})],
    ids=["unchanged", "taken away", "hidden", "pushed aside"],
)
def test_only_what_is_really_gone_is_called_gone(scene, lookout, boxes, allowed, has_depth):
    camera = load_robot().camera
    frame = RayCaster(world_of(ROOM | boxes)).render(camera.map_from_camera(BY_THE_CRATE), camera.intrinsics)
    dimmer = (frame.rgb * 0.7).astype(np.uint8)
    view = View(dimmer, frame.depth_m if has_depth else None, frame.intrinsics, camera.base_from_sensor, 0.0)
    believed = BY_THE_CRATE.compose(Pose2D(0.03, -0.03, 0.02))
    assert lookout.look(scene.objects[0], view, believed).value in allowed


def test_where_the_target_is_gone_it_tries_the_next_and_remembers(scene, lookout):
    simulator = Simulator(world_of(ROOM | {"crate_2": CRATES["crate_2"]}), load_robot(), START)
    robot = SimulatedRobot(Guide(scene, load_robot(), Settings()), simulator, lookout)
    drive = robot.say("go to any crate")
    assert (drive.status, drive.target.id) == ("arrived", "crate_2")
    assert "The crate is gone" in drive.said[1]
    assert "I can see it" in drive.message
    assert robot.say("go to the crate").target.id == "crate_2"  # with no question


def test_with_none_left_it_says_so(scene, lookout, tmp_path):
    notebook, simulator = Notebook.of(tmp_path, scene), Simulator(world_of(ROOM), load_robot(), START)
    robot = SimulatedRobot(Guide(scene, load_robot(), Settings()), simulator, lookout, notebook)
    assert robot.say("go to any crate").status == "target_gone"
    assert not list(tmp_path.iterdir())  # a simulated camera knows nothing of the real building


def test_what_a_real_camera_missed_is_stored_until_it_is_seen_again(scene, tmp_path):
    notebook = Notebook.of(tmp_path, scene)
    mind = Mind(Guide(scene, load_robot(), Settings()), notebook, simulated=False)
    mind.record("crate_1", is_gone=True)
    restarted = Guide(scene, load_robot(), Settings(), notebook.read())
    assert restarted.plan("go to the crate", START).target.id == "crate_2"
    mind.record("crate_1", is_gone=False)
    assert notebook.read().gone == ()
