import numpy as np
import pytest

from sage_nav.geometry import GridFrame
from sage_nav.scene import FREE, OCCUPIED, FloorGrid, Region, SceneMap, SceneObject, new_ids, save_map
from sage_nav.scene.formats.nav2 import level_floor

ROOMS = {"kitchen": 0, "living room": 4, "bedroom": 8}  # each 4 m by 5 m, from this x
FURNITURE = [  # label, centre, size, attributes
    ("table", (1.5, 4.0, 0.375), (1.2, 0.8, 0.75), ["brown"]),
    ("mug", (1.5, 4.0, 0.8), (0.1, 0.1, 0.1), []),
    ("chair", (1.5, 3.3, 0.45), (0.45, 0.45, 0.9), ["red"]),
    ("chair", (3.3, 0.6, 0.45), (0.45, 0.45, 0.9), ["blue"]),
    ("Refrigerator", (0.5, 0.5, 0.9), (0.8, 0.8, 1.8), ["white"]),
    ("couch", (6.0, 0.55, 0.4), (2.0, 0.9, 0.8), ["gray"]),
    ("plant", (7.4, 0.5, 0.7), (0.5, 0.5, 1.4), ["green"]),
    ("plant", (4.6, 0.5, 0.25), (0.3, 0.3, 0.5), ["green"]),
    ("coffee table", (6.0, 1.6, 0.2), (1.0, 0.5, 0.4), []),
    ("television", (6.0, 4.8, 1.0), (1.0, 0.2, 0.6), ["black"]),
    ("armchair", (4.6, 4.4, 0.4), (0.8, 0.8, 0.8), ["green"]),
    ("bed", (11.0, 4.0, 0.3), (1.6, 1.8, 0.6), []),
    ("chair", (8.6, 0.6, 0.45), (0.45, 0.45, 0.9), ["orange"]),
]


def make_flat(furniture=FURNITURE, margin=0):
    """Three rooms in a row, with doorways from y = 2 to 3. `margin` makes it another building."""
    frame = GridFrame(0.0, 0.0, 0.05, 100, 240 + margin)
    wall = np.pad(np.zeros((96, 236), bool), ((2, 2), (2, 2 + margin)), constant_values=True)
    wall[:, 79:81] = wall[:, 159:161] = True
    wall[40:60, 2:238] = False
    regions = [
        Region(id=label, label=label, polygon=[(x, 0), (x + 4, 0), (x + 4, 5), (x, 5)])
        for label, x in ROOMS.items()
    ]
    objects, solid = [], wall.copy()
    for id_, (label, center, size, attributes) in zip(
        new_ids(f[0] for f in furniture), furniture, strict=True
    ):
        room = regions[int(center[0] // 4)].id
        objects.append(
            SceneObject(id=id_, label=label, center=center, size=size, attributes=attributes, region=room)
        )
        low, high = frame.cell_of(objects[-1].outline()[[0, 2]]).clip(0)
        solid[low[0] : high[0] + 1, low[1] : high[1] + 1] = True
    grid = level_floor(frame, np.where(solid, OCCUPIED, FREE))
    grid = FloorGrid(frame, grid.floor_z, grid.clear_m, grid.obstacle_m, wall)
    return SceneMap(tuple(objects), tuple(regions), (grid,))


@pytest.fixture(scope="session")
def flat_with():
    return make_flat


@pytest.fixture(scope="session")
def flat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps") / "0001_800001"
    save_map(make_flat(), folder)
    return folder
