"""Rooms, doors, floors and free space, against the truth of mesh worlds.

    SAGE_NAV_DATA=... python -m benchmarks.structure [SITE...] [--work FOLDER] [--encoder] [--nav2] [--quick]
    python -m benchmarks.structure --load

A site is "aws", or the seed of a generated house, with "d" for doors and "u" for an upper storey. The default
seeds were held out from tuning; the AWS house was not. Each is recorded by `noisy_capture`, at 240x180 (AWS:
480x360), and fused. By default no encoder runs: objects have their true labels and boxes, and every upright
surface is offered as wall, so that geometry alone must tell walls from furniture. `--encoder` scores the maps
of semantics.py instead, in which names are ignored; they take minutes each. `--nav2` scores the rooms and
doors of a bare Nav2 map: the world's slice at 0.2 m, furniture included, with no labels.

structure_truth.py defines the scores. A door is matched within 0.4 m. `--load` times `load_map`, in a process
that has imported it, on a map of 2 million Gaussians, 2,000 objects and 1,000 m2.
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from scipy import ndimage

from benchmarks.noisy_capture import CAMERA, noisy_capture, noisy_map
from benchmarks.structure_truth import Site, door_counts, free_masks, room_counts
from sage_nav.capture import depth_noise_m
from sage_nav.errors import BadStart, Unreachable
from sage_nav.geometry import GridFrame, Pose2D
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.layout.stairways import find_stairways
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.planning import Building
from sage_nav.robots import load_robot
from sage_nav.scene import FloorGrid, SceneObject, load_map, read_nav2_map, save_map
from sage_nav.scene.formats.nav2 import write_nav2_map
from sage_nav.sim.obstacles import slice_meshes
from sage_nav.splats import Gaussians, sh_from_colors
from sage_nav.worlds import World, generate_house, read_world
from sage_nav.worlds.houses.shell import STOREY_M

HELD_OUT = ["100d", "101d", "102", "103d", "104u", "aws"]


def open_site(name):
    if name == "aws":
        return Site.of_aws(read_world(Path(os.environ["SAGE_NAV_DATA"]) / "aws_small_house"))
    return Site.of_house(generate_house(int(name.rstrip("du")), doors="d" in name, upstairs="u" in name))


def record(name, site, work):
    return noisy_capture(
        site.world, work / name, camera=CAMERA if name == "aws" else CAMERA.resized(240, 180)
    )


def fused(capture, cache):
    if not cache.exists():
        noise_m = depth_noise_m(capture)
        np.savez(cache, noise_m=noise_m, **vars(fuse(capture, noise_m)))
    arrays = dict(np.load(cache))
    return float(arrays.pop("noise_m")), Surfels(**arrays)


def map_from_geometry(name, site, work):
    capture = record(name, site, work)
    noise_m, surfels = fused(capture, work / f"{name}.npz")
    ground = Ground(surfels, tolerance_m(noise_m), site.world.ground_z)
    floors = survey_floors(ground, surfels, np.ones(len(surfels), bool), capture)
    return assemble_map(site.objects(), floors, stairways=find_stairways(ground, floors))


def map_from_pixels(name, site, work):
    return noisy_map(site.world, work / ("aws_pixels" if name == "aws" else f"house_{name}"))


def map_from_slice(name, site, work):
    """As a scanner's SLAM leaves it: the rims of things are occupied, and what lies within is unknown."""
    height_z = site.world.ground_z + 0.2
    fine, solid = slice_meshes(
        [World((i,)).triangles for i in site.world.instances], height_z, height_z + 0.01
    )
    frame = GridFrame.covering(site.world.bounds[:, :2], 0.05, 0.5)
    blocked = np.zeros(frame.shape, bool)
    blocked[tuple(frame.cell_of(fine.center_of(np.argwhere(solid))).T)] = True
    rooms = shapely.union_all(
        [shapely.Polygon(room.polygon).buffer(0.1) for room in site.rooms if not room.floor]
    )
    free = ~blocked & shapely.contains_xy(rooms, *frame.center_of(np.indices(frame.shape).T).T)
    rim = blocked & ndimage.maximum_filter(free, 3)
    grid = FloorGrid(
        frame, np.where(free, 0, np.nan), free * 2.0, np.where(rim, 0, np.inf), np.zeros_like(rim)
    )
    write_nav2_map(work / f"{name}.yaml", grid, load_robot())
    return assemble_map([], [read_nav2_map(work / f"{name}.yaml")])


def grid_counts(site, scene):
    counts = Counter(
        floors=site.storeys, floors_found=len(scene.floors), stairways_found=len(scene.stairways)
    )
    world_from_map = np.linalg.inv(scene.map_from_source)
    on_plan = Pose2D.from_matrix(world_from_map)
    for floor, grid in enumerate(scene.floors[: site.storeys]):
        free, blocked, true = free_masks(site, grid, floor, on_plan)
        masks = {
            "free": free,
            "free_but_blocked": free & blocked,
            "true_free": true,
            "recovered": free & true,
        }
        counts.update({name: int(mask.sum()) for name, mask in masks.items()})
    if site.storeys > 1:
        counts["objects"] = len(scene.objects)
        counts["on_right_floor"] = sum(item.floor == item.center[2] // STOREY_M for item in scene.objects)
        counts.update(ways_upstairs(site, scene))
    return counts


def ways_upstairs(site, scene):
    """Plans from the stair hall to each upper room, for a robot that climbs and one that does not."""
    counts, start = Counter(), Pose2D(-0.7, 3.0)
    for name, climbs in (("climber_reaches", True), ("roller_reaches", False)):
        building = Building(scene, load_robot().model_copy(update={"climbs_stairs": climbs}))
        counts[name] = 0
        for room in (room for room in site.rooms if room.floor):
            try:
                counts[name] += bool(building.paths(building.planner, start, 0, room, 1))
            except (BadStart, Unreachable):
                continue
    counts["upper_rooms"] = sum(room.floor for room in site.rooms)
    return counts


def report(name, counts):
    shares = {
        "precision": ("precision_sum", "rooms_found"),
        "recall": ("recall_sum", "rooms"),
        "names": ("names_right", "rooms"),
        "blocked_share": ("free_but_blocked", "free"),
        "recovered_share": ("recovered", "true_free"),
    }
    line = {
        key: round(counts[part] / counts[whole], 5) for key, (part, whole) in shares.items() if counts[whole]
    }
    line |= {key: value for key, value in counts.items() if not key.endswith("_sum")}
    print(json.dumps({"site": name} | line), flush=True)


def time_loading(work):
    rng, count, side = np.random.default_rng(0), 2_000_000, 640
    floor_z = rng.normal(0, 0.005, (side, side)).astype(np.float32)
    clear_m = rng.integers(10, 25, floor_z.shape).astype(np.float32) / 10
    grid = FloorGrid(GridFrame(0.0, 0.0, 0.05, side, side), floor_z, clear_m, clear_m + floor_z, floor_z > 1)
    objects = [
        SceneObject(id=f"box_{n}", label="box", center=rng.uniform(1, 31, 3).tolist()) for n in range(2000)
    ]
    means = rng.random((count, 3), np.float32) * np.float32((32, 32, 2.5))
    quaternions, scales_m = (
        np.tile(np.float32([1, 0, 0, 0]), (count, 1)),
        np.full((count, 3), 0.02, np.float32),
    )
    gaussians = Gaussians(
        means, quaternions, scales_m, np.ones(count, np.float32), sh_from_colors(means / 32)
    )
    save_map(assemble_map(objects, [grid], gaussians=gaussians), work / "large")
    started, started_cpu = time.perf_counter(), time.process_time()
    scene = load_map(work / "large")
    times = {"load_s": time.perf_counter() - started, "load_cpu_s": time.process_time() - started_cpu}
    print(json.dumps({"gaussians": scene.gaussian_count} | {key: round(s, 3) for key, s in times.items()}))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", nargs="*", default=HELD_OUT)
    parser.add_argument("--work", type=Path, help="keeps the recordings and their fusion for the next run")
    for flag in ("--encoder", "--nav2", "--load", "--quick"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    make_map = map_from_slice if options.nav2 else map_from_pixels if options.encoder else map_from_geometry
    with tempfile.TemporaryDirectory() as scratch:
        work, total = options.work or Path(scratch), Counter()
        work.mkdir(parents=True, exist_ok=True)
        if options.load:
            return time_loading(work)
        for name in options.sites[: 1 if options.quick else None]:
            site = open_site(name)
            if options.nav2:
                doors = site.doors and [d for d in site.doors if not d.floor and d.state != "closed"]
                site = replace(site, rooms=[room for room in site.rooms if not room.floor], doors=doors)
            scene = make_map(name, site, work)
            counts = Counter(room_counts(site, scene) | door_counts(site, scene))
            counts.update({} if options.nav2 else grid_counts(site, scene))
            report(name, counts)
            total.update(counts)
        return report("all", total)


if __name__ == "__main__":
    main()
