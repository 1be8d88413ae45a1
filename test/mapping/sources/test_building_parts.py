import numpy as np
import pytest
import trimesh

from sage_nav.mapping.sources.building_parts import is_building, is_nameless_wall, with_floor
from sage_nav.scene import SceneObject
from sage_nav.worlds import Instance, RayCaster, Surface, World

WALL, FLOOR = (3, 0.1, 2.5), (4, 3, 0.1)


@pytest.mark.parametrize(
    ("name", "size", "expected"),
    [
        ("wall_seg3", WALL, True),
        ("wall_divider", WALL, True),
        ("wall_door_left", (0.5, 0.1, 2.5), True),
        ("FloorTile", FLOOR, True),
        ("wall_thingamajig", (0.2, 0.1, 0.3), False),
        ("wall_cabinet", (1, 0.3, 2), False),
        ("floor_lamp", (0.4, 0.4, 1.9), False),
        ("floor_rug", (3, 2, 0.01), False),
        ("door", (0.9, 0.05, 2), False),
    ],
)
def test_size_settles_what_a_name_leaves_open(name, size, expected):
    surface = Surface(np.diag(size).astype(float), np.array([[0, 1, 2]]))
    assert is_building(Instance(name, (surface,))) == expected


@pytest.mark.parametrize(
    ("label", "size", "expected"),
    [("cube", WALL, True), ("cube", (1, 1, 2), False), ("bookshelf", (1, 0.3, 2), False)],
)
def test_a_wall_needs_no_name(label, size, expected):
    assert is_nameless_wall(SceneObject(id="a", label=label, center=(0, 0, 1), size=size)) == expected


def box(name, low, high):
    mesh = trimesh.creation.box(bounds=[low, high])
    return Instance(name, (Surface(mesh.vertices, mesh.faces),))


ROOM = (
    box("wall_1", (0, 0, 0), (5, 0.1, 2.5)),
    box("wall_2", (0, 0, 0), (0.1, 4, 2.5)),
    box("rug", (1, 1, 0), (4, 3, 0.01)),
)


def test_a_world_with_no_floor_gets_one(caplog):
    caster = RayCaster(with_floor(World(ROOM)))
    assert caster.cast(np.array([(4.5, 3.5, 1.0)]), np.array([(0.0, 0.0, -1.0)])) == pytest.approx([1])
    assert "no floor" in caplog.text


@pytest.mark.parametrize("name", ["floor", "Plane.001", "carpet"])
def test_a_gap_in_a_floor_stays(name):
    world = World((*ROOM, box(name, (0, 0, -0.1), (4, 4, 0))))
    assert with_floor(world) is world
