"""Floors, stairs, ramps and drops, from the seen faces of known boxes."""

import numpy as np
import pytest

from sage_nav.errors import Unreachable
from sage_nav.geometry import Pose2D
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.airspace import LAYERS
from sage_nav.mapping.layout.free_space import floor_grid
from sage_nav.mapping.layout.stairways import find_stairways
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.planning import Building
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, SceneObject

ROLLER = load_robot()
CLIMBER = ROLLER.model_copy(update={"climbs_stairs": True})


def top(x0, y0, x1, y1, z, end_z=None):
    """A surface that faces up, and rises along x to `end_z`."""
    x, y = np.mgrid[x0 + 0.01 : x1 : 0.025, y0 + 0.01 : y1 : 0.025].reshape(2, -1)
    return np.column_stack([x, y, np.interp(x, (x0, x1), (z, z if end_z is None else end_z))])


def flight(x0, y0, y1, from_z, risers):
    return [
        top(x0 + 0.28 * n, y0, x0 + 0.28 * (n + 1), y1, from_z + 0.175 * (n + 1)) for n in range(risers - 1)
    ]


def map_of(*tops, objects=(), noise_m=0.0):
    points = np.concatenate(tops).astype(np.float32)
    points[:, 2] += np.random.default_rng(0).normal(0, noise_m, len(points))
    ups = np.tile(np.float32([0, 0, 1]), (len(points), 1))
    surfels = Surfels(points, ups, ups, np.full(len(points), -1))
    ground = Ground(surfels, max(0.015, 3.5 * noise_m))
    empty = np.ones((*ground.frame.shape, LAYERS), bool) & (np.arange(LAYERS) > 0)
    floors = [
        floor_grid(ground, storey, empty, surfels, np.zeros(len(points), bool)) for storey in ground.storeys
    ]
    return assemble_map(objects, floors, stairways=find_stairways(ground, floors))


def cell(scene, robot, x, y, floor=0):
    grid = scene.floors[floor]
    return grid.cells(robot)[tuple(grid.frame.cell_of((x, y)))]


def plan(scene, robot, start, goal, floor=0):
    building = Building(scene, robot)
    return building.paths(building.planner, Pose2D(*start), 0, goal, floor)


@pytest.mark.parametrize("noise_m", [0, 0.006])
def test_stairs_join_two_storeys_for_robots_that_climb(noise_m):
    lamps = [SceneObject(id=f"lamp at {z}", label="lamp", center=(7.5, 1.5, z)) for z in (0.5, 2.4, 3.1)]
    downstairs = [top(0, 0, 2, 3, 0), top(2, 1, 9, 3, 0)]
    scene = map_of(
        *downstairs, *flight(2, 0, 1, 0, 16), top(6.2, 0, 9, 3, 2.8), objects=lamps, noise_m=noise_m
    )
    assert [grid.level_z for grid in scene.floors] == pytest.approx([0, 2.8], abs=0.01)
    assert [item.floor for item in scene.objects] == [0, 0, 1]
    [way] = scene.stairways
    path = np.array(way.path)
    assert (way.kind, way.lower_floor, way.upper_floor) == ("stairs", 0, 1)
    assert path[:, 1] == pytest.approx(0.5, abs=0.2) and way.width_m == pytest.approx(1, abs=0.15)
    assert cell(scene, ROLLER, 2.4, 0.5) == cell(scene, ROLLER, 6.0, 0.5, floor=1) == OCCUPIED
    assert [floor for floor, _ in plan(scene, CLIMBER, (5, 2), (8, 2), floor=1)] == [0, 1]
    with pytest.raises(Unreachable, match="climbs_stairs"):
        plan(scene, ROLLER, (5, 2), (8, 2), floor=1)


def test_a_large_table_and_a_bed_are_no_floors():
    scene = map_of(top(0, 0, 8, 2, 0), top(0, 2, 1, 4, 0), top(1, 2, 5, 4, 0.75), top(5.5, 2, 7.7, 4.2, 0.2))
    assert (len(scene.floors), scene.stairways) == (1, ())
    assert cell(scene, CLIMBER, 3, 3) == cell(scene, CLIMBER, 6.5, 3) == OCCUPIED


def test_a_split_level_is_one_floor_with_steps():
    scene = map_of(top(0, 0, 3, 3, 0), *flight(3, 1, 2.2, 0, 3), top(3.56, 0, 7, 3, 0.525))
    [way] = scene.stairways
    assert (len(scene.floors), way.upper_floor, cell(scene, ROLLER, 5, 1.5)) == (1, 0, FREE)
    [(_, path)] = plan(scene, CLIMBER, (1, 1), (6, 1))
    assert Building(scene, CLIMBER).takes_stairs(0, path)
    with pytest.raises(Unreachable):
        plan(scene, ROLLER, (1, 1), (6, 1))


@pytest.mark.parametrize(("run_m", "rolls"), [(6, True), (2, False)])
def test_a_ramp_within_a_floor_is_taken_by_its_slope(run_m, rolls):
    scene = map_of(
        top(0, 0, 3, 3, 0), top(3, 1, 3 + run_m, 2.2, 0, 0.5), top(3 + run_m, 0, 6 + run_m, 3, 0.5)
    )
    assert (len(scene.floors), scene.stairways) == (1, ())
    assert (cell(scene, ROLLER, 3 + run_m / 2, 1.6) == FREE) == rolls
    assert plan(scene, ROLLER if rolls else CLIMBER, (1, 1), (5 + run_m, 1))[0][1][-1, 0] == 5 + run_m


def test_a_long_ramp_joins_two_storeys():
    scene = map_of(top(0, 0, 3, 3, 0), top(3, 1, 27, 2.2, 0, 2.4), top(27, 0, 30, 3, 2.4))
    [way] = scene.stairways
    assert (way.kind, way.upper_floor, way.slope) == ("ramp", 1, pytest.approx(0.1, abs=0.015))
    assert [floor for floor, _ in plan(scene, ROLLER, (1, 1), (29, 1), floor=1)] == [0, 1]


def test_a_few_points_of_floor_are_one_bare_storey():
    scene = map_of(top(0, 0, 1, 1, 0)[::37])
    assert (len(scene.floors), scene.stairways) == (1, ())
