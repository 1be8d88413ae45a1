"""Paths are checked with shapely, against the squares of the cells that are not free."""

import math

import networkx as nx
import numpy as np
import pytest
import shapely

from sage_nav.errors import BadInput, BadStart, Unreachable
from sage_nav.geometry import GridFrame, Pose2D, path_length, wrap_angle
from sage_nav.planning import Planner
from sage_nav.robots import RobotProfile
from sage_nav.scene import FREE, FloorGrid, Region, SceneMap, SceneObject

WALL = [(4.0, 0, 4.1, 4.5)]  # between two rooms, with a way round at the top
WEST, EAST = Pose2D(2, 2), Pose2D(6, 2)


def robot(radius_m=0.2):
    return RobotProfile(name="test", radius_m=radius_m, height_m=0.5)


def scene_of(walls=(), furniture=(), unseen=(), cell_m=0.05, **parts):
    """An 8 x 6 m floor with boxes, each (x0, y0, x1, y1)."""
    frame = GridFrame(0.0, 0.0, cell_m, round(6 / cell_m), round(8 / cell_m))
    x, y = np.moveaxis(frame.center_of(np.moveaxis(np.indices(frame.shape), 0, -1)), -1, 0)

    def covered(boxes):
        return shapely.contains_xy(shapely.union_all([shapely.box(*box) for box in boxes]), x, y)

    height_m = np.where(covered(furniture), 0.1, np.inf)
    grid = FloorGrid(frame, np.where(covered(unseen), np.nan, 0.0), height_m, height_m, covered(walls))
    return SceneMap(floors=(grid,), **parts)


def thing(x, y, size=(0, 0), label="thing", **fields):
    return SceneObject(id="thing_1", label=label, center=(x, y, 0.5), size=(*size, 1), **fields)


def room(name, *box):
    return Region(id=name, label=name, polygon=shapely.box(*box).exterior.coords[:-1])


def clearance_m(scene, points):
    grid = scene.floors[0]
    centers, half = (
        grid.frame.center_of(np.argwhere(grid.cells(robot()) != FREE)),
        grid.frame.resolution_m / 2,
    )
    blocked = [*shapely.box(*(centers - half).T, *(centers + half).T), shapely.box(0, 0, 8, 6).exterior]
    line = shapely.LineString(points[:, :2]) if len(points) > 1 else shapely.Point(points[0, :2])
    return shapely.distance(line, blocked).min()


def plan(scene, start, target, radius_m=0.2):
    """A path, checked for all that holds of every path."""
    path = Planner(scene, robot(radius_m)).plan(start, target)
    assert len(path) >= 2 and np.isfinite(path).all()
    assert tuple(path[0, :2]) == start[:2]
    assert np.hypot(*np.diff(path[:, :2], axis=0).T).max() <= 0.1
    assert clearance_m(scene, path) >= min(radius_m, clearance_m(scene, path[:1])) - 1e-6
    return path


def gap_m(path, target):
    return shapely.MultiPoint(target.outline()).convex_hull.distance(shapely.Point(path[-1, :2]))


def test_open_floor_gives_a_straight_line():
    path = plan(scene_of(), Pose2D(1.01, 1.02, 3), (6.93, 3.37))
    assert tuple(path[-1, :2]) == (6.93, 3.37)
    assert path[:, 2] == pytest.approx(math.atan2(2.35, 5.92), abs=1e-6)


def test_a_corner_is_round_short_and_keeps_a_margin():
    scene = scene_of(WALL)
    path = plan(scene, WEST, EAST[:2])
    dx, dy = np.diff(path[:, :2], axis=0).T
    assert np.abs(wrap_angle(np.arctan2(dy, dx) - path[:-1, 2])).max() < 0.15
    assert clearance_m(scene, path) > 0.28
    assert path_length(path) < 1.15 * 2 * math.hypot(2, 2.5)


@pytest.mark.parametrize(("width_m", "radius_m"), [(0.45, 0.2), (0.5, 0.2), (0.5, 0.24), (0.9, 0.44)])
def test_a_doorway_barely_wider_than_the_robot_is_passed_in_the_middle(width_m, radius_m):
    scene = scene_of([(4, 0, 4.2, 3), (4, 3 + width_m, 4.2, 6)])
    path = plan(scene, Pose2D(3, 1), (5, 5), radius_m)
    assert np.interp(4.1, path[:, 0], path[:, 1]) == pytest.approx(3 + width_m / 2, abs=0.01)
    with pytest.raises(Unreachable, match="not connected"):
        plan(scene, Pose2D(3, 1), (5, 5), width_m / 2 + 0.001)


def test_a_wide_door_is_worth_a_detour():
    scene = scene_of([(4, 0, 4.1, 1.8), (4, 2.25, 4.1, 3.5), (4, 4.5, 4.1, 6)])
    assert clearance_m(scene, plan(scene, WEST, EAST[:2])) > 0.28


@pytest.mark.parametrize("seed", range(12))
def test_in_clutter_paths_are_safe_and_found_wherever_there_is_room(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, (8, 6), (26, 2))
    boxes = np.hstack([corners, corners + rng.uniform(0.1, 0.9, corners.shape)])
    cell_m, radius_m = (0.04, 0.05, 0.1)[seed % 3], rng.uniform(0.05, 0.35)
    scene = scene_of(furniture=boxes[:20], unseen=boxes[20:], cell_m=cell_m)
    floor = shapely.box(0, 0, 8, 6) - shapely.union_all(shapely.box(*boxes.T))
    roomy = shapely.get_parts(floor.buffer(-radius_m - 1.5 * cell_m))
    for start, goal in rng.uniform(0, (8, 6), (25, 2, 2)):
        try:
            assert tuple(plan(scene, Pose2D(*start), tuple(goal), radius_m)[-1, :2]) == tuple(goal)
        except (BadStart, Unreachable):
            assert not shapely.contains(roomy, shapely.MultiPoint([start, goal])).any()


@pytest.mark.parametrize("radius_m", [0.1, 0.2, 0.7])
def test_it_stops_on_the_near_side_and_faces_the_object(radius_m):
    sofa = thing(6, 3, (1, 2), yaw=0.0)
    path = plan(scene_of(furniture=[(5.5, 2, 6.5, 4)]), Pose2D(2, 3), sofa, radius_m)
    assert gap_m(path, sofa) == pytest.approx(max(0.82, radius_m + 0.25), abs=0.04)
    assert path_length(path) < 2.8
    assert path[-1, 2] == pytest.approx(math.atan2(3 - path[-1, 1], 6 - path[-1, 0]))


@pytest.mark.parametrize("seed", range(8))
def test_on_open_floor_the_way_to_a_small_thing_is_direct_and_ends_near_its_centre(seed):
    rng = np.random.default_rng(seed)
    stool, start = thing(6, 3, rng.uniform(0, 0.5, 2)), Pose2D(1, rng.uniform(1, 5))
    path = plan(scene_of(), start, stool)
    assert gap_m(path, stool) < 0.86 and math.dist(path[-1, :2], (6, 3)) < 1.01
    assert path_length(path) < math.dist(start[:2], (6, 3)) - 0.82


def test_the_crook_of_an_l_shaped_thing_is_not_the_thing():
    arms = [(3, 5, 7, 5.6), (6.4, 1.6, 7, 5.6)]
    solid = shapely.union_all([shapely.box(*arm) for arm in arms])
    counter = thing(5, 3.6, (4, 4), footprint=solid.convex_hull.exterior.coords[:-1])
    path = plan(scene_of(furniture=arms), Pose2D(1, 1), counter)
    assert solid.distance(shapely.Point(path[-1, :2])) < 0.86


def test_a_window_whose_frame_was_taken_for_wall_is_reached_from_in_front():
    scene = scene_of([(4, 0, 4.1, 6), (3.95, 2.4, 4, 3.6)], unseen=[(4.1, 0, 8, 6)])
    for y in (2.6, 3.0, 3.4):
        assert path_length(plan(scene, Pose2D(1, y), thing(4.0, 3, (0.04, 1.22)))) < 2.25


def test_a_start_under_a_table_is_led_out_and_not_back_under():
    scene = scene_of(furniture=[(2.9, 2, 3, 3)])
    grid = scene.floors[0]
    grid.obstacle_m[40:60, 30:58] = grid.clear_m[40:60, 30:58] = 0.7  # x 1.5 to 2.9, y 2 to 3
    path = Planner(scene, robot()).plan(Pose2D(2.5, 2.6), (2.5, 1))
    assert tuple(path[0, :2]) == (2.5, 2.6) and tuple(path[-1, :2]) == (2.5, 1)
    assert np.hypot(*np.diff(path[:, :2], axis=0).T).max() <= 0.1
    assert shapely.LineString(path[:, :2]).distance(shapely.box(2.9, 2, 3, 3)) >= 0.2
    assert shapely.LineString(path[:, :2]).intersection(shapely.box(1.5, 2, 2.9, 3)).length < 0.5
    with pytest.raises(BadStart, match="inside a wall or another obstacle"):
        Planner(scene, robot().model_copy(update={"height_m": 0.8})).plan(Pose2D(2.5, 2.6), (2.5, 1))


def test_a_thing_deep_on_a_table_is_approached_as_near_as_is_safe_within_reach():
    cup = thing(4, 3, (0.1, 0.1))
    assert 1.3 < gap_m(plan(scene_of(furniture=[(2.8, 1.8, 5.2, 4.2)]), Pose2D(1, 1), cup), cup) < 1.6
    with pytest.raises(Unreachable, match="no seen floor"):
        plan(scene_of(furniture=[(2, 1, 6, 5)]), Pose2D(1, 1), cup)


@pytest.mark.parametrize(
    ("target", "boxes"),
    [
        pytest.param(thing(4.35, 2, (0.5, 1)), {"furniture": [(4.1, 1.5, 4.6, 2.5)]}, id="against the wall"),
        pytest.param(
            thing(4.3, 2, (0.64, 1)), {"furniture": [(4.1, 1.5, 4.6, 2.5)]}, id="box through the wall"
        ),
        pytest.param(thing(4.11, 2, (0.02, 1)), {}, id="hung"),
        pytest.param(thing(4.08, 2, (0.03, 1)), {}, id="sunk"),
        pytest.param(thing(4.08, 2, (0.03, 1)), {"furniture": [(4.1, 0.7, 5.3, 3.3)]}, id="sunk above a bed"),
        pytest.param(thing(4.04, 2, (0.03, 1), region="east"), {}, id="by its region"),
        pytest.param(thing(4.4, 2, (0.6, 1)), {"walls": [(4.1, 1.5, 4.7, 2.5)]}, id="drawn as wall"),
        pytest.param(thing(4.4, 2), {"walls": [(4.1, 1.5, 4.7, 2.5)]}, id="point in a blob"),
        pytest.param(
            thing(4.42, 2),
            {
                "walls": [(4.65, 1.5, 4.7, 2.5), (4.1, 1.5, 4.7, 1.55), (4.1, 2.45, 4.7, 2.5)],
                "unseen": [(4.1, 1.5, 4.7, 2.5)],
            },
            id="point in a hollow blob",
        ),
    ],
)
def test_it_ends_on_the_objects_own_side_of_the_wall(target, boxes):
    regions = (room("west", 0, 0, 4, 6), room("east", 4.1, 0, 8, 6))
    scene = scene_of(**{**boxes, "walls": WALL + boxes.get("walls", [])}, regions=regions)
    path = plan(scene, WEST, target)
    assert path[-1, 0] > 4.3 and gap_m(path, target) < (1.5 if len(boxes.get("furniture", ())) else 0.95)


def test_it_does_not_stop_in_the_doorway_of_the_objects_room():
    walls, rooms = (
        [(4, 0, 4.1, 2.5), (4, 3.5, 4.1, 6)],
        (room("west", 0, 0, 4, 6), room("east", 4.1, 0, 8, 6)),
    )
    path = plan(scene_of(walls, regions=rooms), Pose2D(2, 3), thing(4.9, 3, region="east"))
    assert path[-1, 0] > 4.1 + 0.2


def test_a_door_is_reached_from_either_side():
    door = thing(4.08, 2, (0.04, 0.9), label="Front door")
    assert all(path_length(plan(scene_of(WALL), start, door)) < 1.4 for start in (WEST, EAST))


def test_a_window_that_juts_outdoors_is_reached_from_indoors():
    scene = scene_of([(4, 0, 4.1, 6)], furniture=[(4.1, 1, 4.2, 3.5)], unseen=[(4.1, 0, 8, 6)])
    assert plan(scene, WEST, thing(4.13, 2, (0.1, 1)))[-1, 0] == pytest.approx(3.25, abs=0.04)


def test_a_thing_under_cupboards_that_were_taken_for_a_wall_is_reached():
    scene = scene_of(
        [(4, 1, 4.05, 3), (4.4, 0, 4.5, 6)], furniture=[(3.8, 0, 4.4, 6)], unseen=[(4.5, 0, 8, 6)]
    )
    sink = thing(4.2, 2, (0.2, 0.2))
    assert gap_m(plan(scene, WEST, sink), sink) < 0.95


@pytest.mark.parametrize("target", [thing(4.3, 1), thing(5.5, 3.15), room("east", 3.7, 0, 8, 6)])
def test_nothing_is_reached_through_a_wall_or_a_gap_too_narrow(target):
    with pytest.raises(Unreachable, match="not connected"):
        plan(scene_of([(4, 0, 4.1, 3), (4, 3.3, 4.1, 6)]), WEST, target)


def test_a_region_is_entered_well_and_on_open_floor():
    scene, east = scene_of(WALL, furniture=[(5, 3.5, 6, 5)]), room("east", 4.1, 0, 8, 6)
    path = plan(scene, WEST, east)
    assert shapely.Polygon(east.polygon).buffer(-0.65).contains(shapely.Point(path[-1, :2]))
    assert clearance_m(scene, path[-1:]) > 0.35


def test_a_wrong_region_graph_does_not_lengthen_the_path():
    regions = (room("a", 0, 0, 3, 3), room("b", 3, 0, 5, 3), room("c", 5, 0, 8, 3), room("long", 0, 3, 8, 6))
    for edges in ([], [("a", "long"), ("long", "c")]):
        graph = nx.Graph([(*edge, {"kind": "adjacent", "length_m": 4}) for edge in edges])
        assert path_length(plan(scene_of(regions=regions, graph=graph), WEST, EAST[:2])) == pytest.approx(4)


@pytest.mark.parametrize("target", [(2, 2), thing(2, 2.5), room("here", 1.9, 1.9, 2.1, 2.1)])
def test_already_there(target):
    assert path_length(plan(scene_of(), WEST, target)) < 0.1


@pytest.mark.parametrize("start", [Pose2D(3.99, 2), Pose2D(3.9, 0.05), Pose2D(3.8, 2), Pose2D(4.101, 2)])
def test_a_start_too_close_to_a_wall_is_led_out(start):
    scene = scene_of(WALL)
    path = plan(scene, start, (2, 3))
    assert clearance_m(scene, path[6:]) > 0.25


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ((-1, 2), "outside the map"),
        ((1e300, 2), "outside the map"),
        ((4.05, 2), "inside a wall"),
        ((7, 5.5), "unseen"),
        ((math.nan, 2), "not a finite"),
    ],
)
def test_a_bad_start_or_goal_names_its_cause(point, cause):
    scene = scene_of(WALL, unseen=[(6, 5, 8, 6)])
    with pytest.raises(BadStart, match=cause):
        plan(scene, Pose2D(*point), (2, 2))
    with pytest.raises(Unreachable, match=cause):
        plan(scene, WEST, point)


def test_other_refusals_name_their_cause():
    scene = scene_of(WALL)
    for target, cause in [
        ((3.9, 2), "too close"),
        (thing(2, 2, floor=1), "on floor 1"),
        (thing(50, 2), "outside the map"),
        (room("far", 20, 20, 21, 21), "no seen floor"),
    ]:
        with pytest.raises(Unreachable, match=cause):
            plan(scene, WEST, target)
    with pytest.raises(BadStart, match="no room"):
        plan(scene, WEST, (2, 3), radius_m=4)
    with pytest.raises(BadInput, match="no floor grid"):
        Planner(SceneMap(), robot())
    with pytest.raises(BadInput, match="no floor -1"):
        Planner(scene, robot(), floor=-1)
