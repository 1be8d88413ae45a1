"""How well a bare splat gives up, floor and free space.

The Gaussians of each map that is named get one random floater for every hundred, and a random turn and
shift. Geometry alone then has to find the floor again. Free cells for `diff_drive` are compared with the
map's own grid, which is a second estimate and not the truth; a cell counts as wrongly free if it lies more
than one cell within what that grid blocks. With --trained-on CAPTURE, the map's discs are first replaced
by a splat that is trained on that capture's photographs (benchmarks/plain_splat.py).
"""

import argparse
import json
import time
from collections import Counter

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from benchmarks.plain_splat import train
from sage_nav.capture import read_capture
from sage_nav.geometry import transform_points
from sage_nav.mapping.sources.bare.splat import floors_of_splat, stand_up
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, load_map
from sage_nav.settings import Settings
from sage_nav.splats import Gaussians, sh_from_colors
from sage_nav.splats.moving import joined_gaussians, moved_gaussians


def floaters(among, rng):
    count = len(among) // 100
    means = rng.uniform(among.means.min(axis=0), among.means.max(axis=0), (count, 3))
    quats = Rotation.random(count, random_state=0).as_quat()
    scales_m = np.exp(rng.uniform(np.log(0.01), np.log(0.08), (count, 3)))
    arrays = means, quats, scales_m, rng.uniform(0.1, 0.9, count), sh_from_colors(rng.random((count, 3)))
    return Gaussians(*(array.astype(np.float32) for array in arrays))


def score(name, seed, capture=None):
    scene, rng, dropped = load_map(name), np.random.default_rng(seed), Counter()
    source_from_map = np.eye(4)
    source_from_map[:3] = np.column_stack(
        [Rotation.random(random_state=seed).as_matrix(), rng.normal(0, 5, 3)]
    )
    gaussians = scene.gaussians
    if capture:
        gaussians = train(gaussians, read_capture(capture).moved(scene.map_from_source))
    added = floaters(gaussians, rng)
    source = moved_gaussians(joined_gaussians(gaussians, added), source_from_map)
    started_s = time.process_time()
    splat = stand_up(source, None, None, dropped)
    found, *upper_floors = floors_of_splat(splat, Settings())
    cpu_s, found_from_map = time.process_time() - started_s, splat.map_from_source @ source_from_map

    def share_free(cells):
        points = np.pad(scene.floors[0].frame.center_of(np.argwhere(cells)), ((0, 0), (0, 1)))
        free = found.cells(load_robot()) == FREE
        return round(found.frame.values_at(free, transform_points(found_from_map, points)[:, :2]).mean(), 4)

    cells = scene.floors[0].cells(load_robot())
    return {
        "map": name,
        "tilt_deg": round(np.degrees(np.arccos(min(found_from_map[2, 2], 1))), 3),
        "floor_error_m": round(found_from_map[2, 3], 4),
        "floors": 1 + len(upper_floors),
        "floaters_added": len(added),
        "floaters_dropped": dropped["floaters"],
        "free_recovered": share_free(cells == FREE),
        "blocked_but_free": share_free(ndimage.binary_erosion(cells == OCCUPIED)),
        "cpu_s": round(cpu_s, 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["demo"])
    parser.add_argument("--quick", action="store_true", help="only the first map")
    parser.add_argument("--trained-on", metavar="CAPTURE", help="the capture that the map was built from")
    arguments = parser.parse_args()
    for seed, name in enumerate(arguments.maps[: 1 if arguments.quick else None]):
        print(json.dumps(score(name, seed, arguments.trained_on)), flush=True)
