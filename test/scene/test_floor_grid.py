import pytest

from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, OCCUPIED, UNSEEN


@pytest.mark.parametrize(
    ("height_m", "max_step_m", "expected"),
    [
        (0.05, 0.04, [FREE, FREE, OCCUPIED, UNSEEN, OCCUPIED]),
        (0.5, 0.2, [FREE, OCCUPIED, OCCUPIED, UNSEEN, FREE]),
        (2.5, 0.2, [UNSEEN, OCCUPIED, OCCUPIED, UNSEEN, UNSEEN]),
    ],
)
def test_free_cells_depend_on_the_robot(grid, height_m, max_step_m, expected):
    grid.floor_z[20:25, 10:15] = 0.1
    robot = RobotProfile(
        name="test", radius_m=0.2, height_m=height_m, max_step_m=max_step_m, min_overhead_m=0
    )
    open_floor, under_shelf, wall, unseen, step = (15, 40), (7, 25), (15, 0), (35, 50), (20, 12)
    assert [grid.cells(robot)[cell] for cell in (open_floor, under_shelf, wall, unseen, step)] == expected


def test_by_default_a_low_robot_stays_out_from_under_things(grid):
    assert grid.cells(RobotProfile(name="test", radius_m=0.2, height_m=0.05))[7, 25] == OCCUPIED
