import numpy as np
import pytest
import trimesh

from sage_nav.worlds import Instance, Surface, World

# Two rooms with a doorway at y = 1.5 to 2.4. The low and high corner, and the colour, of each box.
BOXES = {
    "floor": [(0, 0, -0.1), (7, 4, 0), (150, 150, 150)],
    "wall_1": [(0, 0, 0), (7, 0.1, 2.5), (230, 230, 230)],
    "wall_2": [(0, 3.9, 0), (7, 4, 2.5), (230, 230, 230)],
    "wall_3": [(0, 0, 0), (0.1, 4, 2.5), (230, 230, 230)],
    "wall_4": [(6.9, 0, 0), (7, 4, 2.5), (230, 230, 230)],
    "wall_5": [(5.5, 0, 0), (5.6, 1.5, 2.5), (230, 230, 230)],
    "wall_6": [(5.5, 2.4, 0), (5.6, 4, 2.5), (230, 230, 230)],
    "sofa": [(0.2, 0.2, 0), (2.2, 1.1, 0.8), (200, 30, 30)],
    "chair_2": [(3, 2, 0), (3.5, 2.5, 0.9), (30, 60, 200)],
    "wardrobe": [(0.1, 2.5, 0), (1.5, 3.9, 2.2), (120, 80, 40)],
}


@pytest.fixture
def boxes():
    return {name: np.array(box, float) for name, box in BOXES.items()}


@pytest.fixture
def world_of():
    def build(boxes):
        meshes = {name: trimesh.creation.box(bounds=box[:2]) for name, box in boxes.items()}
        surfaces = {
            name: Surface(np.array(mesh.vertices), np.array(mesh.faces), np.array(boxes[name][2]) / 255)
            for name, mesh in meshes.items()
        }
        return World(tuple(Instance(name, (surface,)) for name, surface in surfaces.items()))

    return build
