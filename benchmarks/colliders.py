"""Scores colliders against the true mesh: python -m benchmarks.colliders MAP WORLD [--meshes|--coacd]

WORLD is the mesh world that MAP was made from: a path, or the seed of a generated house. The colliders come
from the map's Gaussians alone, or with --meshes from the world's meshes, with an empty cache.

Error: rays in random directions leave random places 0.2 to 1.8 m over the floor that a robot reaches. Each
hit on the true mesh gives its distance to the colliders, and each hit on a collider its distance to the true
mesh. A distance is the shortest of 200 rays from the hit, which overstates it a little. The error is the mean
of the two ways, over all hits, and over those on objects alone.

Passage: both are cut at a robot's height on a 2 cm raster. A doorway counts if the robot's disc gets from one
side of it to the other, within 1 m of it, in the true mesh. `floor` is the share of the floor that the robot
reaches in the true mesh which it also reaches among the colliders. --quick casts fewer rays.

--coacd compares two ways from Gaussians to hulls on every eighth object: ours, and CoACD on the closed skin
of the same 3 cm voxels. The error is from where rays at the object first hit the hulls, to the true mesh.
"""

from __future__ import annotations

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.measure import marching_cubes

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.geometry.groups import unit
from sage_nav.geometry.hulls import hull_faces
from sage_nav.mapping.sources.building_parts import is_building
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.scene import SceneMap, load_map
from sage_nav.sim import in_map_frame
from sage_nav.sim.colliders import map_bodies, world_bodies
from sage_nav.sim.colliders.meshes import _coacd
from sage_nav.sim.colliders.points import inside_thing
from sage_nav.sim.colliders.skins import CELL_SPACINGS, SPACING_M
from sage_nav.sim.colliders.splats import surface_points, thing_hulls
from sage_nav.sim.obstacles import slice_meshes
from sage_nav.worlds import Instance, RayCaster, Surface, World, generate_house, read_world
from sage_nav.worlds.houses.doors import Doorway

RAYS, QUICK_RAYS, PROBES = 20_000, 3000, 200


class Space:
    """Where a robot's centre can be."""

    def __init__(self, meshes: Sequence[Array], ground_z: float, robot: RobotProfile) -> None:
        self.frame, solid = slice_meshes(meshes, ground_z + robot.max_step_m, ground_z + robot.height_m)
        self.free = ndimage.distance_transform_edt(~solid) * self.frame.resolution_m >= robot.radius_m

    def on(self, frame: GridFrame) -> Array:
        return self.frame.values_at(self.free, frame.center_of(np.moveaxis(np.indices(frame.shape), 0, -1)))

    def passes(self, doorway: Doorway) -> bool:
        window = np.stack(np.meshgrid(np.arange(-50, 51), np.arange(-50, 51)), axis=-1) * 0.02
        free = self.frame.values_at(self.free, Pose2D(*doorway.center, doorway.yaw).apply(window))
        parts, _ = ndimage.label(free)
        return bool(set(parts[:30].ravel()) & set(parts[-30:].ravel()) - {0})


def largest_part(mask: Array) -> Array:
    parts, _ = ndimage.label(mask)
    return parts == np.bincount(parts[mask]).argmax()


def gaps_cm(
    source: RayCaster, target: RayCaster, things: Array, eyes: Array, rays: Array
) -> tuple[Array, Array]:
    """From all hits on the source to the target, and from those on the instances that are `things`."""
    hits = source.intersect(eyes, rays)
    hit = hits.triangles >= 0
    points = (eyes + rays * (np.where(hit, hits.distances, 0)[:, None] - 0.001))[hit]
    probes = unit(np.random.default_rng(1).normal(size=(PROBES, 3)))
    gaps = 100 * target.cast(points[:, None], probes).min(axis=1)
    counts = [sum(len(surface.faces) for surface in part.surfaces) for part in source.world.instances]
    return gaps, gaps[np.repeat(things, counts)[hits.triangles[hit]]]


def by_coacd(points: Array) -> list[Array]:
    solid = np.vstack([points, inside_thing(points, CELL_SPACINGS * SPACING_M, sides=3)])
    cells = np.rint((solid - solid.min(axis=0)) / SPACING_M).astype(int) + 3
    filled = np.zeros(cells.max(axis=0) + 4, bool)
    filled[tuple(cells.T)] = True
    vertices, faces, *_ = marching_cubes(
        ndimage.binary_closing(filled) | filled, 0.5, gradient_direction="ascent"
    )
    return _coacd((vertices.astype(float) - 3) * SPACING_M + solid.min(axis=0), [faces])


def beside_coacd(scene: SceneMap, truth: World) -> None:
    rng, gaussians = np.random.default_rng(0), scene.gaussians
    true = KDTree(truth.sample_surfaces(0.015, rng)[0], balanced_tree=False)
    things = [
        surface_points(gaussians.take(gaussians.object_ids == row)) for row in range(0, len(scene.objects), 8)
    ]
    for name, method in ("ours", lambda points: thing_hulls(points, None)), ("CoACD", by_coacd):
        start_s, errors_cm = sum(os.times()[:4]), []
        made = [(points, hulls) for points in things if (hulls := method(points))]
        line = {"by": name, "objects": len(made), "cpu_s": round(sum(os.times()[:4]) - start_s, 1)}
        for points, hulls in made:
            caster = RayCaster(World((Instance("", tuple(Surface(h, hull_faces(h)) for h in hulls)),)))
            rays = unit(rng.normal(size=(1000, 3)))
            eyes = rng.choice(points, len(rays)) - 5 * rays
            hits = eyes + rays * caster.cast(eyes, rays)[:, None]
            errors_cm.append(100 * true.query(hits[np.isfinite(hits).all(axis=1)])[0].mean())
        line |= {"hulls": sum(len(hulls) for _, hulls in made), "error_cm": round(np.mean(errors_cm), 2)}
        print(json.dumps(line), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map")
    parser.add_argument("world")
    parser.add_argument("--meshes", action="store_true")
    parser.add_argument("--coacd", action="store_true")
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    house = generate_house(int(args.world)) if args.world.isdigit() else None
    scene = replace(load_map(args.map), read_meshes=None)
    truth = in_map_frame(house.world if house else read_world(args.world), scene)
    is_thing = np.array([not is_building(part) for part in truth.instances])

    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"], start_s = cache, sum(os.times()[:4])
        if args.coacd:
            return beside_coacd(scene, truth)
        bodies = world_bodies(truth) if args.meshes else map_bodies(scene)
        cpu_s = sum(os.times()[:4]) - start_s
    made = World(tuple(Instance(b.name, tuple(Surface(h, hull_faces(h)) for h in b.hulls)) for b in bodies))
    line = {"map": args.map, "from": "meshes" if args.meshes else "Gaussians", "cpu_s": round(cpu_s, 1)}
    line["hulls"] = len(made.surfaces)

    true_caster, made_caster, rng = RayCaster(truth), RayCaster(made), np.random.default_rng(0)
    true_meshes = [part.mesh.triangles for part in truth.instances]
    made_meshes = [hull.vertices[hull.faces] for hull in made.surfaces]
    for name in ("h1", "diff_drive"):
        true, ours = (
            Space(meshes, truth.ground_z, load_robot(name)) for meshes in (true_meshes, made_meshes)
        )
        reached = largest_part(true.free)
        doorways = [doorway for doorway in (house.doorways if house else ()) if true.passes(doorway)]
        line[name] = {
            "doorways": len(doorways),
            "passable": sum(map(ours.passes, doorways)),
            "floor": round(float(largest_part(ours.on(true.frame) & reached).sum() / reached.sum()), 3),
        }
    count = QUICK_RAYS if args.quick else RAYS
    places = true.frame.center_of(rng.choice(np.argwhere(reached), count))
    eyes = np.column_stack([places, truth.ground_z + rng.uniform(0.2, 1.8, count)])
    rays = unit(rng.normal(size=(count, 3)))
    made_things = is_thing if args.meshes else np.array([body.item is not None for body in bodies])
    there = gaps_cm(true_caster, made_caster, is_thing, eyes, rays)
    back = gaps_cm(made_caster, true_caster, made_things, eyes, rays)
    for name, one, other in zip(("all", "objects"), there, back, strict=True):
        line[f"{name}_cm"] = round(float(one.mean() + other.mean()) / 2, 2)
        line[f"{name}_p95_cm"] = round(float(np.percentile(np.append(one, other), 95)), 1)
    print(json.dumps(line))


if __name__ == "__main__":
    main()
