import math

import numpy as np
import pytest

from sage_nav.scene import Region, SceneObject
from sage_nav.viewer.shapes import floor_point, outlines, pick

ROOM = Region(id="room", label="room", polygon=[(-5, -5), (5, -5), (5, 5), (-5, 5)])
ZONE = Region(id="zone", label="zone", polygon=[(2, 2), (4, 2), (4, 4), (2, 4)])
SHELF = SceneObject(id="shelf", label="shelf", center=(0, 0, 1), size=(2, 0.4, 2), yaw=math.pi / 2)
BOOK = SceneObject(id="book", label="book", center=(0, 0.5, 1), size=(0.2, 0.2, 0.2))
LAMP = SceneObject(id="lamp", label="lamp", center=(2, -0.5, 1))


@pytest.mark.parametrize(
    ("origin", "direction", "expected"),
    [
        ((0, 0.9, 5), (0, 0, -1), SHELF),  # it is turned, so long in y
        ((0.9, 0, 5), (0, 0, -1), ROOM),
        ((-3, 0.5, 1), (1, 0, 0), BOOK),
        ((-3, -0.5, 1), (1, 0, 0), SHELF),  # the lamp is behind it
        ((4, -0.5, 1), (-1, 0, 0), LAMP),
        ((3, 3, 5), (0, 0, -1), ZONE),
        ((3, 3, 5), (0, 0, 1), None),
    ],
)
def test_what_a_click_means(origin, direction, expected):
    assert pick([ROOM, ZONE, SHELF, BOOK, LAMP], np.array(origin), np.array(direction), 0.0) is expected


def test_where_a_ray_meets_an_upper_floor():
    assert floor_point(np.array([0, 0, 5.0]), np.array([1, 2, -1.0]), 3.0) == pytest.approx((2, 4))


def test_a_box_has_twelve_edges_of_its_own_size():
    segments = outlines([SHELF], 0.0)
    assert sorted(np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1)) == pytest.approx(
        [0.4] * 4 + [2] * 8
    )
    assert np.ptp(segments.reshape(-1, 3), axis=0) == pytest.approx((0.4, 2, 2))


def test_each_box_stands_where_its_object_does_and_turns_with_it():
    bench = SceneObject(id="bench", label="bench", center=(5, 1, 0.5), size=(10, 5, 1), yaw=math.atan2(3, 4))
    ends = outlines([bench, ZONE, BOOK], 0.0).reshape(-1, 3).round(6)
    on_the_bench = {(x, y, z) for x, y in [(7.5, 6), (10.5, 2), (2.5, -4), (-0.5, 0)] for z in (0, 1)}
    on_the_book = {(x, y, z) for x in (-0.1, 0.1) for y in (0.4, 0.6) for z in (0.9, 1.1)}
    assert set(map(tuple, ends)) == on_the_bench | on_the_book | {(x, y, 0.07) for x, y in ZONE.polygon}
