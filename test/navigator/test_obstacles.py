import math

import numpy as np
import pytest

from sage_nav.geometry import Pose2D
from sage_nav.localization import Scan, beam_angles
from sage_nav.navigator.driving.obstacles import MAX_AGE_S, Obstacles
from sage_nav.robots import load_robot

POSE, ANGLES = Pose2D(1.0, 2.0), beam_angles(360)


def scan(stamp_s, ahead_m, elsewhere_m=math.inf):
    return Scan(stamp_s, ANGLES, np.where(np.abs(ANGLES) < 0.1, ahead_m, elsewhere_m))


@pytest.fixture
def obstacles(ring):
    """With a crate at (2, 2) that has been in view for a second."""
    obstacles = Obstacles(ring.floors[0], load_robot())
    for stamp_s in (0.0, 1.0):
        obstacles.observe(scan(stamp_s, 1.02), POSE)
    return obstacles


def test_only_what_lasts_on_open_floor_is_marked(obstacles):
    obstacles.observe(scan(1.1, 1.02, 0.5), POSE)  # a glimpse of something all round
    assert np.abs(obstacles.points(1.1) - (2.02, 2)).max() < 0.15
    for stamp_s in (2.0, 3.0):
        obstacles.observe(scan(stamp_s, 1.93), Pose2D(1.0, 2.0, -math.pi / 2))  # the wall, a little off
    assert len(obstacles.points(3.0)) == 0


@pytest.mark.parametrize(("ahead_m", "stays"), [(math.inf, False), (math.nan, True), (0.5, True)])
def test_a_mark_goes_only_when_a_beam_passes_through_it(obstacles, ahead_m, stays):
    obstacles.observe(scan(2.0, ahead_m), POSE)
    assert (obstacles.points(2.0)[:, 0] > 1.9).any() == stays


def test_a_scanner_that_looks_elsewhere_clears_nothing(obstacles):
    obstacles.observe(Scan(2.0, np.linspace(-1, 1, 100), np.full(100, math.inf)), Pose2D(1.0, 2.0, math.pi))
    assert len(obstacles.points(2.0))


def test_a_mark_ages(obstacles):
    assert len(obstacles.points(MAX_AGE_S))
    assert not len(obstacles.points(MAX_AGE_S + 2))
