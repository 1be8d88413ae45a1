import numpy as np
import pytest
import trimesh

from sage_nav.geometry import GridFrame
from sage_nav.mapping.assemble import assemble_map
from sage_nav.scene import FloorGrid, SceneObject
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
