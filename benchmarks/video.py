"""Poses, depth and free space from colour alone.

    SAGE_NAV_DATA=... python -m benchmarks.video [--only CASE] [--houses SEED...] [--rooms N] [--quick]

office     The office's photos, without their depth, poses or intrinsics. The truth is the HoloLens's own
           poses and depth, so their errors are in the figures, and the grid that they give.
phone      A generated house, filmed as `benchmarks.filming` describes. The truth is the mesh world.
panoramas  The same, as three panoramic streams.

Only the camera's true height is given. `placed` is the share of the picked frames that got a pose. Their
errors are after the best similarity transform, over all of them; `scale_error` is that transform's. Depth is
compared as it is, where both sides have it. The grid is the one that `build` makes without the encoder,
laid on the truth with no change of scale. `free_found` is the share of the true free space that it calls free
(in a house, of the space within 2 m of the walk). `free_but_blocked` is the share of its free cells that are
truly blocked, and `deeper_than_10_cm` the share that lie over 10 cm inside such a place.

Times are seconds of CPU. `--quick` takes 60 photos of the office, and one room.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from benchmarks.filming import HEIGHTS_M, RATE_HZ, film
from benchmarks.structure_truth import Site, free_masks
from sage_nav.capture import depth_noise_m, read_capture
from sage_nav.capture.video.footage import Photo, Stream, find_streams
from sage_nav.capture.video.panoramas import PANORAMA_FROM_FACE
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.gravity import find_map_from_source
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.video import Yardstick, reconstructed
from sage_nav.robots import load_robot
from sage_nav.scene.floor_grid import FREE, OCCUPIED
from sage_nav.worlds import RayCaster, generate_house


def office(quick):
    sensed = read_capture(Path(os.environ["SAGE_NAV_DATA"]) / "office_rgbd")
    sensed = sensed.subset(range(20, 80)) if quick else sensed
    sensed = sensed.moved(find_map_from_source(sensed))
    stream = Stream(Path("office"), tuple(Photo(shot.color, shot.name) for shot in sensed.shots))
    yardstick = Yardstick("camera_height", float(np.median(sensed.world_from_camera[:, 2, 3])))
    return measured([stream], yardstick, lambda capture: score_office(capture, sensed))


def house(kind, seed, rooms, quick, scratch):
    videos = film(seed, scratch, kind, 1 if quick else rooms)
    yardstick = Yardstick("camera_height", HEIGHTS_M[kind][0])
    return measured(find_streams(videos), yardstick, lambda capture: score_house(capture, seed, scratch))


def measured(streams, yardstick, score):
    started_s = time.process_time()
    with reconstructed(streams, yardstick, lambda *_: None) as found:
        took_s = time.process_time() - started_s
        return {"views": len(found.capture), "placed": found.placed_share, "cpu_s": took_s} | score(
            found.capture
        )


def score_office(capture, sensed):
    true = sensed.subset([sensed.names.index(name) for name in capture.names])
    grid, world_from_map = grid_of(capture, true.world_from_camera)
    reference, xy = _floor_grid(sensed), world_from_map.apply(_cell_centers(grid))
    cells = np.pad(reference.cells(load_robot()), 1, constant_values=-1)
    there = cells[
        tuple(np.moveaxis((reference.frame.cell_of(xy) + 1).clip(0, np.array(cells.shape) - 1), -1, 0))
    ]
    is_free = grid.cells(load_robot()) == FREE
    return (
        pose_scores(capture.world_from_camera, true.world_from_camera)
        | depth_scores(capture, true.depth_m)
        | grid_scores(is_free, there == OCCUPIED, np.sum(is_free & (there == FREE)) / np.sum(cells == FREE))
    )


def score_house(capture, seed, folder):
    site, poses = Site.of_house(generate_house(seed)), true_poses(capture.names, folder)
    caster = RayCaster(site.world)
    grid, world_from_map = grid_of(capture, poses)
    is_free, is_blocked, is_open = free_masks(site, grid, 0, world_from_map)
    is_near = KDTree(poses[:, :2, 3]).query(world_from_map.apply(_cell_centers(grid)))[0] < 2
    return (
        pose_scores(capture.world_from_camera, poses)
        | depth_scores(capture, lambda i: caster.render(poses[i], capture.intrinsics).depth_m)
        | grid_scores(is_free, is_blocked, is_free[is_open & is_near].mean())
    )


def true_poses(names, folder):
    """A panorama's name comes once for each of its faces."""
    poses = []
    for index, name in enumerate(names):
        video, time_s = name.split("@")
        pose = np.load((folder / video).with_suffix(".npy"))[round(float(time_s) * RATE_HZ)]
        if video.startswith("panoramas"):
            pose[:3, :3] = pose[:3, :3] @ PANORAMA_FROM_FACE[names[:index].count(name)]
        poses.append(pose)
    return np.array(poses)


def pose_scores(poses, true):
    ours, theirs = (p[:, :3, 3] - p[:, :3, 3].mean(axis=0) for p in (poses, true))
    turned = Rotation.align_vectors(theirs, ours)[0].apply(ours)
    scale = (turned * theirs).sum() / (ours**2).sum()
    errors_m = np.linalg.norm(scale * turned - theirs, axis=1)
    return {
        "rmse_m": np.sqrt(np.mean(errors_m**2)),
        "median_m": np.median(errors_m),
        "scale_error": 1 / scale - 1,
    }


def depth_scores(capture, true_depth_m):
    ours, true = np.array(
        [(capture.depth_m(i), true_depth_m(i)) for i in range(0, len(capture), 7)]
    ).swapaxes(0, 1)
    errors = ours[(ours > 0) & (true > 0)] / true[(ours > 0) & (true > 0)] - 1
    return {
        "with_depth": np.mean(ours > 0),
        "median_depth_error": np.median(np.abs(errors)),
        "too_near_by_10%": np.mean(errors < -0.1),
        "too_far_by_10%": np.mean(errors > 0.1),
    }


def grid_scores(is_free, is_blocked, found):
    return {
        "free_m2": is_free.sum() * 0.05**2,
        "free_found": found,
        "free_but_blocked": is_blocked[is_free].mean(),
        "deeper_than_10_cm": (ndimage.distance_transform_edt(is_blocked) > 2)[is_free].mean(),
    }


def grid_of(capture, true):
    """The floor grid, and `world_from_map` by the cameras' places."""
    frames = capture.moved(find_map_from_source(capture))
    return _floor_grid(frames), world_from_level(frames, true)


def world_from_level(frames, true):
    ours, theirs = (poses[:, :2, 3] @ (1, 1j) for poses in (frames.world_from_camera, true))
    yaw = np.angle(np.vdot(ours - ours.mean(), theirs - theirs.mean()))
    shift = theirs.mean() - ours.mean() * np.exp(1j * yaw)
    return Pose2D(shift.real, shift.imag, yaw)


def _floor_grid(frames):
    noise_m = depth_noise_m(frames)
    surfels = fuse(frames, noise_m)
    return survey_floors(
        Ground(surfels, tolerance_m(noise_m)), surfels, np.zeros(len(surfels), bool), frames
    )[0]


def _cell_centers(grid):
    return grid.frame.center_of(np.moveaxis(np.indices(grid.frame.shape), 0, -1))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["office", *HEIGHTS_M])
    parser.add_argument("--houses", type=int, nargs="+", default=[100])
    parser.add_argument("--films", type=Path, help="keeps the videos")
    parser.add_argument("--rooms", type=int, default=2)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    for case in [options.only] if options.only else ["office", *HEIGHTS_M]:
        for seed in [None] if case == "office" else options.houses:
            with tempfile.TemporaryDirectory() as scratch:
                folder = (options.films or Path(scratch)) / f"{seed}_{1 if options.quick else options.rooms}"
                try:
                    row = (
                        office(options.quick)
                        if seed is None
                        else house(case, seed, options.rooms, options.quick, folder)
                    )
                    fields = {key: round(float(value), 4) for key, value in row.items()}
                except BadInput as error:
                    fields = {"refused": str(error)}
            print(json.dumps({"case": case, "house": seed} | fields), flush=True)


if __name__ == "__main__":
    main()
