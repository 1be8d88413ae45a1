"""Generated houses, each as a mesh world and a labelled map, for benchmarks that need no images.

    python -m benchmarks.labelled_houses [--folder DIR] [--seeds N ...]

A map holds what an InteriorGS scene gives beside its splat: the true labels and rooms, the walls, and the
occupancy up to 1.2 m, cut from the meshes. So its names, boxes, colours and rooms are exact, it has no
Gaussians, and it says nothing about how well we map. It takes seconds, where `import` of the mesh takes over
a minute. What is in the folder already is reused. It prints a line for each house.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sage_nav.geometry import Array, GridFrame
from sage_nav.language import label_from_name
from sage_nav.mapping.assemble import assemble_map
from sage_nav.scene import FREE, OCCUPIED, UNSEEN, FloorGrid, read_labels, save_map
from sage_nav.scene.disk.manifest import MANIFEST
from sage_nav.scene.formats.nav2 import level_floor
from sage_nav.sim.obstacles import slice_meshes
from sage_nav.worlds import Instance, World, generate_house

TUNING_SEEDS = range(10, 14)
HELD_OUT_SEEDS = range(100, 135)
FOLDER = Path("build/labelled_houses")
_BAND_M = (0.04, 1.2)
_RESOLUTION_M = 0.05


class LabelledHouse(NamedTuple):
    map: Path
    world: Path  # a GLB; `read_world` gives it in the map's frame


def labelled_house(seed: int, folder: Path = FOLDER) -> LabelledHouse:
    made = LabelledHouse(folder / f"house_{seed}", folder / f"house_{seed}.glb")
    if not (made.map / MANIFEST).exists():
        house = generate_house(seed)
        folder.mkdir(parents=True, exist_ok=True)
        house.save(made.world)
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "labels.json")).write_text(json.dumps(house.labels()))
            objects, regions, doors, _ = read_labels(file)
        save_map(assemble_map(objects, [_occupancy(house.world)], regions=regions, doors=doors), made.map)
    return made


def _occupancy(world: World) -> FloorGrid:
    """What the outer walls enclose is free, but for any cell that a surface reaches into."""
    points = _cut(world.instances, world.ground_z)
    walls = _cut([part for part in world.instances if label_from_name(part.name) == "wall"], world.ground_z)
    frame = GridFrame.covering(points, _RESOLUTION_M, margin_m=3 * _RESOLUTION_M)
    occupied, wall = np.zeros((2, *frame.shape), bool)
    occupied[tuple(frame.cell_of(points).T)] = wall[tuple(frame.cell_of(walls).T)] = True
    cells = np.select([occupied, ndimage.binary_fill_holes(occupied)], [OCCUPIED, FREE], UNSEEN)
    return replace(level_floor(frame, cells), wall=wall)


def _cut(instances: Sequence[Instance], ground_z: float) -> Array:
    """[N, 2] points that fill the shadow of what they have within the band."""
    frame, solid = slice_meshes([part.mesh.triangles for part in instances], *np.add(ground_z, _BAND_M))
    return frame.center_of(np.argwhere(solid))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--seeds", type=int, nargs="+", default=[*TUNING_SEEDS, *HELD_OUT_SEEDS])
    options = parser.parse_args()
    for seed in options.seeds:
        made = labelled_house(seed, options.folder)
        print(json.dumps({"map": str(made.map), "world": str(made.world)}), flush=True)


if __name__ == "__main__":
    main()
