import numpy as np
import pytest
import shapely
import trimesh

from sage_nav.errors import BadInput
from sage_nav.geometry import GridFrame
from sage_nav.sim.obstacles import RESOLUTION_M, Obstacles, slice_meshes


def outline(obstacles):
    return shapely.union_all(shapely.box(*obstacles.boxes().round(6).T))


@pytest.mark.parametrize("seed", range(10))
def test_boxes_tile_the_solid_cells_exactly(seed):
    rng = np.random.default_rng(seed)
    solid = rng.random((12, 17)) < seed / 9
    covered = np.zeros(solid.shape, int)
    for x0, y0, x1, y1 in Obstacles(GridFrame(-3, 5, 1.0, 12, 17), solid).boxes().astype(int):
        covered[y0 - 5 : y1 - 5, x0 + 3 : x1 + 3] += 1
    assert (covered == solid).all()


@pytest.mark.parametrize("seed", range(10))
def test_a_slice_is_the_shadow_of_the_part_between_the_heights(seed):
    rng = np.random.default_rng(seed)
    triangle = np.column_stack([rng.uniform(-1, 1, (3, 2)), [-0.5, rng.uniform(-0.5, 1), 1.0]])
    points = rng.dirichlet(np.full(3, 0.5), 20_000) @ triangle
    inside = shapely.MultiPoint(points[(points[:, 2] > 0.04) & (points[:, 2] < 0.5), :2]).convex_hull
    shadow = outline(slice_meshes([triangle[None]], 0.04, 0.5))
    assert shadow.covers(inside)
    assert inside.buffer(2.5 * RESOLUTION_M).covers(shadow)


@pytest.mark.parametrize(("side_m", "solid"), [(1.5, True), (4.0, False)])
def test_a_closed_cupboard_is_solid_and_a_closed_room_is_not(side_m, solid):
    shell = trimesh.creation.box((side_m, side_m, 3))
    assert outline(slice_meshes([shell.triangles], 0.04, 0.5)).contains(shapely.Point(0, 0)) == solid


def test_bare_ground_has_no_boxes_and_a_vast_world_is_refused():
    assert len(slice_meshes([trimesh.creation.box((5, 5, 0.02)).triangles], 0.04, 0.5).boxes()) == 0
    with pytest.raises(BadInput, match="too large"):
        slice_meshes([trimesh.creation.box((5000, 5000, 3)).triangles], 0.04, 0.5)
