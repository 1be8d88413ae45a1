import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D, wrap_angle
from sage_nav.navigator import Guide
from sage_nav.robots import load_robot
from sage_nav.settings import Settings
from sage_nav.sim import run_errand
from sage_nav.worlds import World

START = Pose2D(1, 1.5, 3.0)
SOFA, TABLE = shapely.box(6.5, 2.9, 7.9, 3.9), shapely.box(1, 3, 2.5, 4)


@pytest.fixture(scope="module")
def guide(scene):
    return Guide(scene, load_robot(), Settings())


@pytest.mark.parametrize("meshes", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_the_robot_arrives_facing_the_sofa(guide, world, meshes, seed):
    drive = run_errand(guide, "go to the sofa", START, world=world if meshes else None, seed=seed)
    x, y, yaw = drive.trajectory[-1]
    assert (drive.status, drive.target.id, drive.contacts) == ("arrived", "sofa_1", 0)
    assert drive.trajectory[0] == pytest.approx(START)
    assert SOFA.distance(shapely.Point(x, y)) < 1
    assert abs(wrap_angle(math.atan2(3.4 - y, 7.2 - x) - yaw)) < 0.15
    assert (
        shapely.LineString(drive.path[:, :2]).buffer(0.07).covers(shapely.MultiPoint(drive.trajectory[:, :2]))
    )


def test_two_places_are_visited_in_order(guide, world):
    drive = run_errand(guide, "go to the sofa, then go to the table", START, world=world)
    points = shapely.points(drive.trajectory[:, :2])
    assert (drive.status, drive.target.id) == ("arrived", "table_1")
    assert SOFA.distance(points).min() < 1
    assert TABLE.distance(points[-1]) < 1


def test_a_refusal_moves_nothing(guide):
    drive = run_errand(guide, "go to the piano", START)
    assert (drive.status, drive.target, len(drive.trajectory)) == ("not_found", None, 1)


def test_a_blocked_door_stops_the_robot_without_contact(guide, world_with):
    drive = run_errand(guide, "go to the sofa", START, world=world_with((3.8, 1.7, 0, 4.2, 2.2, 1)))
    assert (drive.status, drive.contacts) == ("blocked", 0)


def test_what_the_scanner_cannot_see_counts_as_a_contact(guide, world_with):
    drive = run_errand(guide, "go to the sofa", START, world=world_with((3.8, 1.5, 0, 4.2, 2.4, 0.1)))
    assert (drive.status, drive.contacts) == ("no_progress", 1)


def test_a_world_in_another_frame_is_laid_over_the_map(scene, world):
    source_from_map = np.array([[0, -1, 0, 5], [1, 0, 0, -3], [0, 0, 1, 2], [0, 0, 0, 1.0]])
    moved = World(tuple(instance.transformed(source_from_map) for instance in world.instances))
    guide = Guide(replace(scene, map_from_source=np.linalg.inv(source_from_map)), load_robot(), Settings())
    drive = run_errand(guide, "go to the sofa", START, world=moved)
    assert (drive.status, drive.contacts) == ("arrived", 0)
    assert SOFA.distance(shapely.Point(drive.trajectory[-1, :2])) < 1


def test_labels_alone_cannot_be_driven_even_in_a_world(scene, world):
    guide = Guide(replace(scene, floors=()), load_robot(), Settings())
    with pytest.raises(BadInput, match="no floor grid"):
        run_errand(guide, "go to the sofa", START, world=world)
