from dataclasses import replace

import numpy as np
import pytest
import shapely
import trimesh
from scipy.spatial import ConvexHull

from sage_nav.errors import BadInput, SageNavError
from sage_nav.geometry import GridFrame, Pose2D, transform_points
from sage_nav.hub import cache_folder
from sage_nav.scene import FloorGrid, SceneObject
from sage_nav.scene.assets import SourceMesh
from sage_nav.sim.colliders import decompose, map_bodies, meshes, skins, with_movable
from sage_nav.sim.colliders.grids import is_floor

DOORWAY = [(4, y, z) for y in (1.55, 1.95, 2.35) for z in (0.1, 1, 1.93)]
UNDER_TABLE = [(x, y, z) for x in (1.15, 1.75, 2.35) for y in (3.02, 3.5) for z in (0.06, 0.3, 0.63)]


def distances(hulls, points):
    """Roughly, from each point to the nearest hull; 0 inside one."""
    planes = [ConvexHull(corners).equations for corners in hulls]
    return np.min([(np.array(points) @ p[:, :3].T + p[:, 3]).max(axis=1) for p in planes], axis=0).clip(0)


def arch():
    """One closed solid, 1 m wide, with an opening of 0.8 by 0.7 m."""
    outline = shapely.box(0, 0, 1, 0.8) - shapely.box(0.1, -1, 0.9, 0.7)
    triangles = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline)).reshape(-1, 4, 2)
    corners, faces = np.unique(triangles[:, :3].reshape(-1, 2), axis=0, return_inverse=True)
    mesh = trimesh.creation.extrude_triangulation(corners, faces.reshape(-1, 3), 0.5)
    return mesh.vertices[:, [0, 2, 1]] * (1, -1, 1), np.array(mesh.faces)


@pytest.fixture(scope="module")
def mesh_scene(scene, world):
    """The source is in centimetres."""
    parts = [
        SourceMesh(f"{i.name}_1", 100 * np.array(i.mesh.vertices), i.mesh.faces) for i in world.instances
    ]
    return replace(scene, map_from_source=np.diag([0.01, 0.01, 0.01, 1]), read_meshes=lambda: tuple(parts))


@pytest.mark.parametrize("source", ["mesh_scene", "splat_scene"])
def test_surfaces_are_solid_and_doorways_and_the_space_under_tables_are_open(request, source):
    bodies = {body.name: body for body in map_bodies(request.getfixturevalue(source))}
    hulls = [corners for body in bodies.values() for corners in body.hulls]
    rng = np.random.default_rng(0)
    for name, low, high in [
        ("floor", (0, 0, 0), (8, 4, 0)),
        ("structure", (0.1, 0, 0.1), (7.9, 0, 2.3)),
        ("structure", (3.95, 0.1, 0.1), (3.95, 1.48, 2.3)),
        ("table_1", (1.02, 3.02, 0.75), (2.48, 3.98, 0.75)),
        ("table_1", (1.02, 3, 0.1), (1.03, 3, 0.7)),
        ("sofa_1", (6.5, 2.92, 0.1), (6.5, 3.88, 0.78)),
    ]:
        assert distances(bodies[name].hulls, rng.uniform(low, high, (200, 3))).max() < 0.02, name
    rooms = rng.uniform((0.05, 0.6, 0.05), (3.9, 2.95, 2.3), (300, 3))
    assert distances(hulls, [*DOORWAY, *UNDER_TABLE, *rooms]).min() > 0
    assert max(map(len, hulls)) <= 64 and len(hulls) < 200


def test_a_map_with_only_a_grid_has_walls_and_boxes(scene):
    bodies = {body.name: body for body in map_bodies(scene)}
    assert distances(bodies["structure"].hulls, [(4, 0.5, 1), (4, 1.95, 1), (7, 3.4, 0.3)]) == pytest.approx(
        [0, 0.45, 0.6], abs=0.03
    )
    assert np.ptp(bodies["sofa_1"].hulls[0], axis=0) == pytest.approx((1.4, 1, 0.8))


def test_coacd_cuts_a_concave_solid_and_its_copies_share_the_result(monkeypatch):
    monkeypatch.setattr(skins.Skin, "hulls", None)
    vertices, faces = arch()
    there = Pose2D(5, -3, 1).matrix(2)
    hulls, copy = meshes.decompose_all([(vertices, faces), (transform_points(there, vertices), faces)])
    assert sum(ConvexHull(corners).volume for corners in hulls) == pytest.approx(0.12, rel=0.25)
    assert distances(hulls, [(0.5, -0.25, 0.35)])[0] > 0.25 and distances(hulls, vertices).max() < 0.005
    assert np.vstack(copy) == pytest.approx(transform_points(there, np.vstack(hulls)))


def test_a_mesh_that_coacd_dies_on_still_gets_hulls(monkeypatch, tmp_path):
    monkeypatch.setattr(meshes, "_COACD_PROGRAM", tmp_path / "fails.py")
    vertices, faces = arch()
    (tmp_path / "fails.py").write_text("raise MemoryError")
    with pytest.raises(SageNavError, match="MemoryError"):  # that is no fault of the mesh, and is not cached
        decompose(vertices + np.array([0, 0, 1]), faces)
    (tmp_path / "fails.py").write_text(
        "import os, resource as r; r.setrlimit(r.RLIMIT_CORE, (0, 0)); os.abort()"
    )
    hulls = decompose(vertices + np.array([0, 0, 1]), faces)
    assert distances(hulls, [(0.5, -0.25, 1.35), (0.05, -0.25, 1.35)]) == pytest.approx((0.35, 0), abs=0.05)


def test_the_cache_is_used_mended_and_done_without(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    box = trimesh.creation.box((0.2, 0.3, 0.4))

    def volume():
        [corners] = decompose(box.vertices, box.faces)
        return ConvexHull(corners).volume

    assert volume() == pytest.approx(0.024)
    with monkeypatch.context() as patch:
        patch.setattr(meshes, "_hulls_of", pytest.fail)
        assert volume() == pytest.approx(0.024)
    [entry] = cache_folder("colliders").iterdir()
    for junk in (b"", b"junk", entry.read_bytes()[:200]):
        entry.write_bytes(junk)
        assert volume() == pytest.approx(0.024)
    monkeypatch.setenv("XDG_CACHE_HOME", str(entry))  # no folder can be made in a file
    assert volume() == pytest.approx(0.024)


@pytest.mark.parametrize("points", [[(1, 2, 3)], [(0, 0, 0), (1, 1, 1)], [(0, 0, 0), (1, 0, 0), (0, 1, 1)]])
def test_a_point_a_line_and_a_sheet_get_a_volume(points):
    corners = skins.hull_around(np.array(points, float))
    assert ConvexHull(corners).volume > 5e-7 and distances([corners], points).max() < 1e-9


def test_objects_are_chosen_by_id_or_label(scene):
    assets = with_movable(with_movable(scene, ["Sofa"]), ["sofa_1", "table_1"]).assets
    assert [asset.object_id for asset in assets] == ["sofa_1", "table_1"]
    assert assets[0].mass_kg == pytest.approx(1.4 * 1 * 0.8 * 150)
    with pytest.raises(BadInput, match="did you mean sofa_1"):
        with_movable(scene, ["sofa_2"])
    with pytest.raises(BadInput, match="no size"):
        with_movable(replace(scene, objects=(SceneObject(id="a", label="key", center=(1, 1, 1)),)), ["a"])


def test_a_bump_is_floor_only_where_the_grid_saw_that_height_to_be_clear():
    clear_m = np.float32([[2.0, 0.0]])
    grid = FloorGrid(GridFrame(0, 0, 1.0, 1, 2), np.zeros_like(clear_m), clear_m, clear_m, clear_m < 0)
    heights_m = (-0.1, 0.02, 0.1, 0.2)
    on_open_floor, under_a_thing = (np.array([(x, 0.5, z) for z in heights_m]) for x in (0.5, 1.5))
    assert is_floor(on_open_floor, [grid]).tolist() == [False, True, True, False]
    assert is_floor(under_a_thing, [grid]).tolist() == [False, True, False, False]
