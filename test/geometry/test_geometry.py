import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sage_nav.geometry import (
    GridFrame,
    Intrinsics,
    Pose2D,
    camera_pose,
    invert,
    path_length,
    resample,
    transform_points,
    wrap_angle,
)

numbers = st.floats(-50, 50)
poses = st.builds(Pose2D, numbers, numbers, numbers)
points = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=8).map(np.array)
seeded = settings(derandomize=True, max_examples=40, deadline=None)


@seeded
@given(numbers)
def test_wrapping_keeps_the_direction(angle):
    wrapped = wrap_angle(angle)
    assert abs(wrapped) <= math.pi
    assert_allclose([math.cos(wrapped), math.sin(wrapped)], [math.cos(angle), math.sin(angle)], atol=1e-9)


def test_a_quarter_turn_takes_x_to_y():
    assert_allclose(Pose2D(1, 2, math.pi / 2).apply((3, 0)), (1, 5))


def test_a_tilted_pose_keeps_its_place_and_heading_from_above():
    pitched_and_facing_y = np.array([[0, -1, 0, 1], [0.8, 0, 0.6, 2], [-0.6, 0, 0.8, 3], [0, 0, 0, 1]])
    assert_allclose(Pose2D.from_matrix(pitched_and_facing_y), (1, 2, math.pi / 2))


@seeded
@given(poses, poses, points)
def test_planar_poses_compose_and_invert(a, b, xy):
    assert_allclose(a.compose(b).apply(xy), a.apply(b.apply(xy)), atol=1e-9)
    assert_allclose(a.inverse().apply(a.apply(xy)), xy, atol=1e-9)


def test_the_optical_frame_is_right_down_forward():
    map_from_camera = camera_pose((1, 2, 3), yaw_rad=0.0)
    assert_allclose(transform_points(map_from_camera, np.eye(3)), [(1, 1, 3), (1, 2, 2), (2, 2, 3)])
    assert camera_pose((0, 0, 0), 0.0, pitch_rad=0.5)[2, 2] == pytest.approx(math.sin(0.5))


@seeded
@given(poses, numbers)
def test_camera_poses_are_rigid(pose, pitch):
    map_from_camera = camera_pose((pose.x, pose.y, 1.0), pose.yaw, pitch)
    assert np.linalg.det(map_from_camera) == pytest.approx(1)
    assert_allclose(invert(map_from_camera), np.linalg.inv(map_from_camera), atol=1e-9)


def test_rays_project_to_their_own_pixels():
    camera = Intrinsics(50, 60, 2.2, 1.4, 5, 3)
    assert_allclose(
        camera.project(camera.rays() * 2.5), np.dstack(np.meshgrid(range(5), range(3))), atol=1e-5
    )


def test_resizing_keeps_the_field_of_view():
    assert_allclose(Intrinsics.from_fov(640, 480, math.pi / 2).resized(64, 48), (32, 32, 31.5, 23.5, 64, 48))


def test_rows_run_along_y():
    frame = GridFrame(-1.0, 2.0, 0.5, rows=4, cols=6)
    assert frame.cell_of([(0.1, 2.6), (-1.01, 2.0)]).tolist() == [[1, 2], [0, -1]]
    assert frame.center_of((1, 2)).tolist() == [0.25, 2.75]
    assert frame.contains(np.array([(3, 5), (4, 0), (0, -1)])).tolist() == [True, False, False]


@seeded
@given(points)
def test_a_covering_grid_holds_its_points(xy):
    frame = GridFrame.covering(xy, 0.05, margin_m=0.01)
    assert frame.contains(frame.cell_of(xy)).all()
    assert np.abs(frame.center_of(frame.cell_of(xy)) - xy).max() <= 0.025 + 1e-9


def test_path_length_ignores_yaw():
    assert path_length(np.array([(0, 0, 1), (3, 4, -1), (3, 6, 2)])) == 7


@seeded
@given(points)
def test_resampling_keeps_the_ends_and_the_spacing(path):
    dense = resample(path, 0.5)
    assert_allclose(dense[[0, -1]], path[[0, -1]], atol=1e-9)
    assert (np.linalg.norm(np.diff(dense, axis=0), axis=1) <= 0.5 + 1e-9).all()
