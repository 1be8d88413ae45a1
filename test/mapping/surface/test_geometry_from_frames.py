"""Gravity, fusion, Gaussians and the floor grid, on ray-cast views of a room of known boxes."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput
from sage_nav.geometry import Intrinsics, camera_pose, transform_points
from sage_nav.geometry.groups import voxel_groups
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.surface.depth import oriented_points
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.gravity import find_map_from_source
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.things.boxes import color_fields, shape_fields
from sage_nav.mapping.things.segments import segment
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, UNSEEN
from sage_nav.splats import make_renderer
from sage_nav.worlds import Instance, RayCaster, Surface, World

CAMERA = Intrinsics.from_fov(200, 150, 1.5)
BOXES = {
    "floor": [(0, 0, -0.1), (5, 3, 0)],
    "floor_beside_the_pit": [(0, 3, -0.1), (4, 4, 0)],
    "pit": [(4, 3, -0.5), (5, 4, -0.4)],
    "wall_west": [(-0.1, 0, 0), (0, 4, 2.5)],
    "wall_east": [(5, 0, -0.5), (5.1, 4, 2.5)],
    "wall_south": [(0, -0.1, 0), (5, 0, 2.5)],
    "wall_north": [(0, 4, -0.5), (5, 4.1, 2.5)],
    "table_top": [(1, 0.5, 0.7), (2, 1.3, 0.74)],
    "thin_pole": [(3.51, 2.01, 0), (3.53, 2.03, 1)],
    "crate": [(3.5, 0.4, 0), (4.3, 1.0, 0.4)],
    "high_shelf": [(0, 2.5, 1.4), (0.6, 3.5, 1.45)],
}


def caster_of(boxes):
    meshes = {name: trimesh.creation.box(bounds=bounds) for name, bounds in boxes.items()}
    colors = np.random.default_rng(0).uniform(0.2, 1, (len(boxes), 3))
    pairs = zip(meshes.items(), colors, strict=True)
    return RayCaster(World(tuple(Instance(n, (Surface(m.vertices, m.faces, c),)) for (n, m), c in pairs)))


@pytest.fixture(scope="module")
def frames():
    caster, spots = caster_of(BOXES), [(1.2, 2.2, 1.3), (2.7, 1.0, 1.0), (2.5, 3.2, 1.5), (4.4, 1.8, 1.2)]
    poses = [camera_pose(spot, yaw, tilt) for spot in spots for yaw in range(6) for tilt in (-0.7, -0.1)]
    return [replace(caster.render(pose, CAMERA), instance_ids=None) for pose in poses]


@pytest.fixture(scope="module")
def surfels(frames):
    return fuse(frames, 0.0)


def distance_to_boxes_m(points):
    low, high = np.array(list(BOXES.values())).transpose(1, 0, 2)
    beyond = np.maximum(low - points[:, None], points[:, None] - high)
    return np.abs(np.linalg.norm(beyond.clip(0), axis=2) + beyond.max(axis=2).clip(max=0)).min(axis=1)


@pytest.mark.parametrize("seed", range(3))
def test_gravity_and_floor_are_found_in_any_world_frame(frames, seed):
    source_from_room = np.eye(4)
    source_from_room[:3] = np.c_[Rotation.random(None, seed).as_matrix(), (3, -7, 11)]
    moved = [replace(f, world_from_camera=source_from_room @ f.world_from_camera) for f in frames]
    map_from_room = find_map_from_source(moved) @ source_from_room
    heights = transform_points(map_from_room, np.array([(0, 0, 0), (5, 0, 0), (0, 4, 0), (2, 2, 2.0)]))[:, 2]
    assert heights == pytest.approx([0, 0, 0, 2], abs=0.01)


def test_a_capture_with_no_floor_is_refused():
    frame = caster_of(BOXES).render(camera_pose((1, 2, 2), np.pi), CAMERA)
    with pytest.raises(BadInput, match="no floor"):
        find_map_from_source([frame])


def test_fusion_averages_noise_away(frames):
    rng = np.random.default_rng(0)
    noisy = [replace(f, depth_m=f.depth_m * rng.normal(1, 0.004, (150, 200)).astype("f")) for f in frames]
    raw = np.concatenate([oriented_points(f)[0][f.depth_m > 0] for f in noisy])
    raw = raw[np.unique(voxel_groups(raw, 0.02), return_index=True)[1]]  # by area, as surfels are
    fused = fuse(noisy, 0.008).points
    assert np.median(distance_to_boxes_m(fused)) < 0.5 * np.median(distance_to_boxes_m(raw))


def test_a_passer_by_leaves_nothing_behind(frames):
    person = caster_of(BOXES | {"person": [(2.3, 2.0, 0), (2.6, 2.3, 1.0)]})
    glimpse = replace(person.render(camera_pose((1.2, 2.2, 1.3), 0, -0.5), CAMERA), instance_ids=None)
    assert distance_to_boxes_m(fuse([glimpse], 0.0).points).max() > 0.5
    assert distance_to_boxes_m(fuse([glimpse, *frames], 0.0).points).max() < 0.1


def test_the_grid_serves_robots_of_any_height(frames, surfels):
    [grid] = survey_floors(Ground(surfels, tolerance_m(0)), surfels, np.zeros(len(surfels), bool), frames)
    short = load_robot()
    tall = short.model_copy(update={"height_m": 1.6})

    def cell(robot, x, y):
        return grid.cells(robot)[tuple(grid.frame.cell_of((x, y)))]

    assert cell(short, 2.5, 2.2) == cell(tall, 2.5, 2.2) == FREE
    assert grid.floor_z[tuple(grid.frame.cell_of((1.5, 1.1)))] == pytest.approx(0, abs=0.005)
    assert cell(short, 1.5, 1.1) == OCCUPIED  # under the table, whose floor was seen
    assert (cell(short, 0.3, 3.0), cell(tall, 0.3, 3.0)) == (FREE, OCCUPIED)  # under the shelf
    assert cell(short, 3.52, 2.02) == cell(short, 3.9, 0.7) == OCCUPIED
    assert cell(short, 4.6, 3.6) == OCCUPIED  # the pit
    assert cell(short, -0.15, 2.0) == UNSEEN  # behind the wall


def test_a_low_face_is_no_wall_whatever_it_looks_like(frames, surfels):
    [grid] = survey_floors(Ground(surfels, tolerance_m(0)), surfels, np.ones(len(surfels), bool), frames)
    crate_face, east_wall = (grid.frame.cell_of([(x - 0.02, 0.7), (x + 0.02, 0.7)]).T for x in (3.5, 5.0))
    assert not grid.wall[tuple(crate_face)].any() and grid.wall[tuple(east_wall)].any()


def test_floor_that_no_frame_saw_is_not_free(frames):
    ahead = fuse(frames[:2], 0.0)  # looking along +x from x = 1.2
    [grid] = survey_floors(Ground(ahead, tolerance_m(0)), ahead, np.zeros(len(ahead), bool), frames[:2])
    free_xy = grid.frame.center_of(np.argwhere(grid.cells(load_robot()) == FREE))
    assert len(free_xy) > 500
    depth_m = (free_xy[:, 0] - 1.2) * np.cos(0.7) + 1.3 * np.sin(0.7)
    assert (np.abs(free_xy[:, 1] - 2.2) < np.maximum(depth_m, free_xy[:, 0] - 1.07) * np.tan(0.75)).all()
    assert not ((free_xy > (3.5, 0.4)) & (free_xy < (4.4, 1.0))).all(axis=1).any()  # the crate and its shadow


def test_segments_do_not_straddle_things(surfels):
    segments = segment(surfels, Ground(surfels, tolerance_m(0)))
    points = segments.nodes.points
    on_crate = ((points > (3.49, 0.39, 0.06)) & (points < (4.31, 1.01, 0.41))).all(axis=1)
    strays = np.isin(segments.of_node, segments.of_node[on_crate]) & ~on_crate
    assert on_crate.sum() > 400
    assert (points[strays, 2] > 0.04).all() and (np.abs(points[strays, :2] - (3.9, 0.7)) < 0.45).all()


def test_gaussians_reproduce_a_new_view(surfels):
    zeros = np.zeros(len(surfels), int)
    gaussians = make_gaussians(surfels, zeros, np.ones((1, 32)), zeros)
    assert len(gaussians) < len(surfels) / 2  # plain surfaces take large discs
    truth = caster_of(BOXES).render(camera_pose((2.0, 2.4, 1.2), -0.5, -0.4), CAMERA)
    view = make_renderer(gaussians, "cpu").render(truth.world_from_camera, CAMERA)
    assert np.median(np.abs(view.rgb - truth.rgb / 255)) < 0.02
    assert np.median(np.abs(view.depth_m - truth.depth_m)) < 0.06


@pytest.mark.parametrize("yaw", [-1.2, 0.0, 0.4])
def test_box_of_a_turned_block(yaw):
    corners = trimesh.creation.box((2.0, 0.6, 0.8)).vertices
    fields = shape_fields(Rotation.from_euler("z", yaw).apply(np.array(corners)) + np.array((3, 4, 0.4)))
    assert fields["center"] == pytest.approx([3, 4, 0.4], abs=0.015)
    assert fields["size"] == pytest.approx([2.0, 0.6, 0.8], abs=0.02)
    assert fields["yaw"] == pytest.approx(yaw, abs=0.02)


def test_a_red_chair_with_white_legs_is_red_not_pink():
    colors = np.array([(0.8, 0.05, 0.05)] * 80 + [(1.0, 1.0, 1.0)] * 20)
    assert color_fields(colors) == {"color": [204, 13, 13], "attributes": ("red",)}
