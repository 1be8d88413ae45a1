from dataclasses import replace

import numpy as np
import pytest
import trimesh

from sage_nav.geometry import GridFrame
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.surface.discs import turn_z_onto
from sage_nav.scene import FloorGrid, SceneObject
from sage_nav.sim.rearranging import standing
from sage_nav.splats import Gaussians, sh_from_colors
from sage_nav.splats.moving import joined_gaussians
from sage_nav.worlds import Instance, Surface, World

# Two rooms joined by a door at x = 4, y 1.5 to 2.4. Each box is x0, y0, z0, x1, y1, z1.
FLAT = {
    "floor": [(0, 0, -0.1, 8, 4, 0)],
    "wall": [
        (-0.1, -0.1, 0, 8.1, 0, 2.5),
        (-0.1, 4, 0, 8.1, 4.1, 2.5),
        (-0.1, 0, 0, 0, 4, 2.5),
        (8, 0, 0, 8.1, 4, 2.5),
        (3.95, 0, 0, 4.05, 1.5, 2.5),
        (3.95, 2.4, 0, 4.05, 4, 2.5),
        (3.95, 1.5, 2, 4.05, 2.4, 2.5),
    ],
    "sill": [(3.95, 1.5, 0, 4.05, 2.4, 0.03)],
    "table": [(1, 3, 0.7, 2.5, 4, 0.75), (1, 3, 0, 1.05, 3.05, 0.7), (2.45, 3, 0, 2.5, 3.05, 0.7)],
    "shelf": [(1, 0, 0.4, 2, 0.5, 0.45)],
    "sofa": [(6.5, 2.9, 0, 7.9, 3.9, 0.8)],
}
LOOSE = {
    "crate": [(5.3, 0.8, 0, 5.7, 1.2, 0.4)],
    "carton": [(1.6, 3.3, 0.75, 1.8, 3.5, 0.95)],
    "picture": [(7.96, 1, 1.3, 8, 1.6, 1.7)],
}


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def instance(name, boxes):
    meshes = [trimesh.creation.box(bounds=np.reshape(box, (2, 3))) for box in boxes]
    return Instance(name, tuple(Surface(mesh.vertices, mesh.faces) for mesh in meshes))


@pytest.fixture(scope="session")
def world():
    return World(tuple(instance(name, boxes) for name, boxes in FLAT.items()))


@pytest.fixture(scope="session")
def world_with(world):
    """The same flat, with a box in it that its map does not know."""
    return lambda box: World((*world.instances, instance("crate", [box])))


@pytest.fixture(scope="session")
def scene():
    """The flat's map, drawn from the same boxes."""
    frame = GridFrame(-0.2, -0.2, 0.05, 88, 168)
    x, y = frame.center_of(np.moveaxis(np.indices(frame.shape), 0, -1)).transpose(2, 0, 1)
    obstacle = np.full(frame.shape, np.inf, np.float32)
    wall = np.zeros(frame.shape, bool)
    for name in ("wall", "table", "shelf", "sofa"):
        for x0, y0, z0, x1, y1, _ in FLAT[name]:
            covered = (x0 < x) & (x < x1) & (y0 < y) & (y < y1)
            obstacle[covered] = np.minimum(obstacle[covered], z0)
            wall |= covered & (name == "wall") & (z0 == 0)
    floor = np.where((x > 0) & (x < 8) & (y > 0) & (y < 4), 0, np.nan).astype(np.float32)
    sofa = SceneObject(id="sofa_1", label="sofa", center=(7.2, 3.4, 0.4), size=(1.4, 1, 0.8))
    table = SceneObject(id="table_1", label="table", center=(1.75, 3.5, 0.375), size=(1.5, 1, 0.75))
    return assemble_map((sofa, table), (FloorGrid(frame, floor, obstacle, obstacle, wall),))


def discs(boxes, row, color, spacing, rng):
    """Gaussians on all faces of the boxes that a camera in the flat could see, with 3 mm of noise."""
    points, normals = [], []
    for low, high in np.reshape(boxes, (-1, 2, 3)):
        counts = np.ceil((high - low) / spacing).astype(int)
        middles = [a + (b - a) * (np.arange(n) + 0.5) / n for a, b, n in zip(low, high, counts, strict=True)]
        for axis in range(3):
            face = np.meshgrid(*middles[:axis], (low[axis], high[axis]), *middles[axis + 1 :])
            points.append(np.stack(face, axis=-1).reshape(-1, 3))
            normals.append(np.tile(np.eye(3)[axis], (len(points[-1]), 1)))
    points, normals = np.vstack(points), np.vstack(normals)
    seen = ((points >= (0, 0, 0 if row < 0 else 0.001)) & (points <= (8, 4, 2.4))).all(axis=1)
    count = seen.sum()
    return Gaussians(
        np.float32(points[seen] + normals[seen] * rng.normal(0, 0.003, (count, 1))),
        turn_z_onto(normals[seen]),
        np.tile(np.float32([0.7 * spacing, 0.7 * spacing, 0.001]), (count, 1)),
        np.full(count, 0.98, np.float32),
        sh_from_colors(np.tile(color, (count, 1))),
        object_ids=np.full(count, row, np.int32),
    )


@pytest.fixture(scope="session")
def splat_scene(scene):
    """The flat's map with grey Gaussians, and red things on its floor, on its table and on a wall."""
    things = [
        SceneObject(id=f"{name}_1", label=name, center=tuple((low + high) / 2), size=tuple(high - low))
        for name, boxes in LOOSE.items()
        for low, high in np.reshape(boxes, (1, 2, 3))
    ]
    rng, grey = np.random.default_rng(0), (0.5, 0.5, 0.5)
    gaussians = joined_gaussians(
        discs(FLAT["floor"] + FLAT["wall"], -1, grey, 0.08, rng),
        *(discs(FLAT[name], row, grey, 0.02, rng) for row, name in enumerate(("sofa", "table"))),
        *(discs(boxes, row, (1, 0, 0), 0.02, rng) for row, boxes in enumerate(LOOSE.values(), start=2)),
    )
    floors = [standing(scene.floors[0], things)]
    return assemble_map((*scene.objects, *things), floors, gaussians=replace(gaussians, features=None))
