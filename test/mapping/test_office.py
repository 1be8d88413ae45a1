"""The map that `sage-nav build` makes of the office capture, against what is known of that capture."""

import os

import numpy as np
import pytest

from sage_nav.capture import read_capture
from sage_nav.geometry import Pose2D, transform_points
from sage_nav.mapping.quality import score_views
from sage_nav.navigator import Guide
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, load_map
from sage_nav.settings import Settings


@pytest.fixture(scope="module")
def office():
    if "SAGE_NAV_OFFICE_MAP" not in os.environ:
        pytest.skip("SAGE_NAV_OFFICE_MAP is not set")
    return load_map(os.environ["SAGE_NAV_OFFICE_MAP"])


@pytest.fixture(scope="module")
def capture(data_dir):
    return read_capture(data_dir / "office_rgbd")


def test_up_is_the_capture_s_y_and_its_floor_is_zero(office):
    assert office.map_from_source[2, :3] == pytest.approx([0, 1, 0], abs=0.01)
    assert transform_points(office.map_from_source, np.array([0, -1.54, 0]))[2] == pytest.approx(0, abs=0.03)


def test_most_of_the_walk_is_free(office, capture):
    grid, walk = office.floors[0], capture.moved(office.map_from_source).world_from_camera[:, :2, 3]
    assert np.mean(grid.cells(load_robot())[tuple(grid.frame.cell_of(walk).T)] == FREE) > 0.8


def test_the_gaussians_show_the_office(office, capture):
    scores = score_views(office, capture, 40, Settings())
    assert scores["psnr"] > 13.5 and scores["depth_l1"] < 0.1


def test_the_sofa_is_found_and_absent_things_are_not(office, capture):
    guide = Guide(office, load_robot(), Settings())
    frame = capture.moved(office.map_from_source)[24]  # the middle of this frame shows the sofa's arm
    seen = frame.intrinsics.rays()[190, 270] * np.median(frame.depth_m[185:195, 265:275])
    start = Pose2D(*capture.moved(office.map_from_source).world_from_camera[60, :2, 3])
    answer = guide.plan("go to the sofa", start)
    assert answer.status == "ok"
    assert np.linalg.norm(transform_points(frame.world_from_camera, seen) - answer.target.center) < 1.2
    for absent in ("piano", "bathtub", "wheelchair", "bed"):
        assert guide.query(f"go to the {absent}").status == "not_found"
