"""Camera pose against the map: python -m benchmarks.localize [office] [simulator] [adam] [--quick]

office: a map of geometry and colour is fused from the office capture without frames 0, 8, 16..., and those
frames are located; the truth is the capture's own poses. Settings were tuned with frames 4, 12, 20... held
out.

simulator: a map is fused from views of a mesh world (--world; the AWS house by default) that are all taken
1.5 m above the floor, or is read from --map. Frames are cast 0.3 m above seeded spots of open floor, with
the pitch and roll of a gait, 5 pixels of motion blur, exposure within 30%, and noise in colour and depth.
Settings were tuned on the demo home.

Each case runs with depth and from colour alone. A guess is off by exactly the stated distance and angle, in
seeded directions, and has the default deviations, as on the command line; "tracking" states its own.
"person" pastes a textured, nearer board over a quarter of the width. "other building" offers frames of
elsewhere, with a guess and without. `within` is the share that is `ok` and within 5 cm and 5 degrees;
`wrong` counts those that are `ok` and over 25 cm off; medians count `lost` as infinite. Times are wall-
clock, warm, from arrays to answer.

adam (needs a GPU): on the office frames, beside the paper's way, in benchmarks/adam_baseline.py.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from sage_nav.capture import depth_noise_m, read_capture, read_depth, read_image
from sage_nav.geometry import Array, Frame, Intrinsics, camera_pose
from sage_nav.localization.visual import Fix, Guess, VisualLocalizer
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.gravity import find_map_from_source
from sage_nav.mapping.things.survey import Ground
from sage_nav.robots import load_robot
from sage_nav.scene import SceneMap, load_map
from sage_nav.scene.floor_grid import FREE
from sage_nav.splats import FEATURE_SIZE

Case = tuple[Frame, Guess | None]
Method = Callable[[Frame, Guess | None], Array | None]
NOWHERE = np.eye(4) + 1e3 * np.eye(4, k=3)  # the pose of a frame from another building


def fused_map(frames: Sequence[Frame], noise_m: float, floor_z: float = 0.0) -> SceneMap:
    """With no objects, so that no network runs."""
    surfels = fuse(frames, noise_m)
    nothing = np.zeros(len(surfels), int)
    gaussians = make_gaussians(surfels, nothing, np.zeros((1, FEATURE_SIZE)), nothing)
    [grid] = survey_floors(Ground(surfels, tolerance_m(noise_m), floor_z), surfels, nothing > 0, frames)
    return SceneMap(floors=(grid,), read_gaussians=lambda: gaussians)


def office(data: Path) -> tuple[SceneMap, list[Frame]]:
    capture = read_capture(data / "office_rgbd")
    mapped, held_out = capture.moved(find_map_from_source(capture.split(8)[0])).split(8)
    return fused_map(list(mapped), depth_noise_m(mapped)), list(held_out)


def simulator(world_path: Path, map_path: Path | None, count: int) -> tuple[SceneMap, list[Frame]]:
    from sage_nav.worlds import VIEW, RayCaster, place_cameras, read_world

    world, rng, robot = read_world(world_path), np.random.default_rng(0), load_robot()
    caster = RayCaster(world)
    if map_path:
        scene = load_map(map_path)
    else:
        views = [
            camera_pose(
                (*pose[:2, 3], world.ground_z + 1.5), rng.uniform(0, math.tau), rng.uniform(-0.7, 0.1)
            )
            for pose in place_cameras(world)
        ]
        scene = fused_map([caster.render(pose, VIEW) for pose in views], 0.0, world.ground_z)
    floor = scene.floors[0]
    clearance_m = ndimage.distance_transform_edt(floor.cells(robot) == FREE) * floor.frame.resolution_m
    frames = []
    for cell in rng.choice(np.argwhere(clearance_m > 0.3), count):
        position = (*floor.frame.center_of(cell), floor.level_z + 0.3)
        pose = camera_pose(position, rng.uniform(0, math.tau), rng.uniform(-0.1, 0.1))
        pose[:3, :3] = pose[:3, :3] @ Rotation.from_rotvec((0, 0, rng.uniform(-0.04, 0.04))).as_matrix()
        frames.append(spoilt(caster.render(pose, robot.camera.intrinsics), rng))
    return scene, frames


def spoilt(frame: Frame, rng: np.random.Generator) -> Frame:
    rgb = ndimage.uniform_filter1d(frame.rgb * rng.uniform(0.7, 1.3), 5, axis=0)
    depth_m = frame.depth_m + rng.normal(0, 0.003 * frame.depth_m**2)
    return replace(
        frame, rgb=rng.normal(rgb, 2).clip(0, 255).astype(np.uint8), depth_m=depth_m.astype(np.float32)
    )


def dining_room(data: Path) -> list[Frame]:
    folder, lens = data / "slambook_rgbd", Intrinsics(518.0, 519.0, 325.5, 253.5, 640, 480)
    return [
        Frame(read_image(path, "RGB"), read_depth(folder / "depth" / f"{path.stem}.pgm"), lens, NOWHERE)
        for path in sorted(folder.glob("color/*.png"))
    ]


def with_person(frame: Frame, clothes: Array, rng: np.random.Generator) -> Frame:
    (height, width), rgb, depth_m = frame.depth_m.shape, frame.rgb.copy(), frame.depth_m.copy()
    left = rng.integers(width - width // 4)
    board = np.s_[height // 8 :, left : left + width // 4]
    rgb[board], depth_m[board] = (
        clothes[:height, :width][board],
        0.6 * np.percentile(depth_m[depth_m > 0], 20),
    )
    return replace(frame, rgb=rgb, depth_m=depth_m)


def guessed(frames: Sequence[Frame], off_m: float, off_deg: float, stated: bool = False) -> list[Case]:
    rng, cases = np.random.default_rng(1), []
    for frame in frames:
        along, about = (axis / np.linalg.norm(axis) for axis in rng.normal(size=(2, 3)))
        error = np.eye(4)
        error[:3, :3], error[:3, 3] = (
            Rotation.from_rotvec(off_deg * about, degrees=True).as_matrix(),
            off_m * along,
        )
        sigmas = (off_m, math.radians(off_deg)) if stated else ()
        cases.append((frame, Guess(frame.world_from_camera @ error, *sigmas)))
    return cases


def make_cases(frames: list[Frame], strangers: list[Frame], repeats: int) -> dict[str, list[Case]]:
    rng = np.random.default_rng(2)
    crowded = [with_person(frame, strangers[0].rgb, rng) for frame in frames]
    misplaced = [(strangers[i % len(strangers)], Guess(f.world_from_camera)) for i, f in enumerate(frames)]
    return {
        "0.1 m, 5 deg": guessed(frames * repeats, 0.1, 5),
        "0.3 m, 10 deg": guessed(frames * repeats, 0.3, 10),
        "tracking: 0.05 m, 2 deg": guessed(frames, 0.05, 2, stated=True),
        "person: 0.1 m, 5 deg": guessed(crowded, 0.1, 5),
        "no guess": [(frame, None) for frame in frames],
        "other building": misplaced + [(frame, None) for frame in strangers],
    }


def ours(localizer: VisualLocalizer, depth: bool) -> Method:
    def locate(frame: Frame, guess: Guess | None) -> Array | None:
        fix = localizer.locate(frame.rgb, frame.depth_m if depth else None, frame.intrinsics, guess)
        return fix.map_from_camera if isinstance(fix, Fix) else None

    return locate


def score(method: Method, cases: Sequence[Case]) -> dict[str, Any]:
    method(*cases[0])
    rows = []
    for frame, guess in cases:
        start_s = time.perf_counter()
        pose = method(frame, guess)
        ms, truth = 1000 * (time.perf_counter() - start_s), frame.world_from_camera
        if pose is None:
            rows.append((math.inf, math.inf, ms))
        else:
            turn = Rotation.from_matrix(truth[:3, :3].T @ pose[:3, :3])
            rows.append((100 * math.dist(pose[:3, 3], truth[:3, 3]), math.degrees(turn.magnitude()), ms))
    cm, deg, times_ms = np.array(rows).T
    figures = {
        "within": np.mean((cm < 5) & (deg < 5)),
        "median_cm": np.median(cm),
        "median_deg": np.median(deg),
        "median_ms": np.median(times_ms),
        "p95_ms": np.percentile(times_ms, 95),
    }
    counts = {
        "trials": len(cm),
        "ok": int(np.isfinite(cm).sum()),
        "wrong": int((np.isfinite(cm) & (cm > 25)).sum()),
    }
    return counts | {name: round(value, 3) if np.isfinite(value) else None for name, value in figures.items()}


def measure(scene: SceneMap, cases: dict[str, list[Case]]) -> Iterator[dict[str, Any]]:
    start_s = time.perf_counter()
    localizer = VisualLocalizer(scene, "cpu")
    localizer.warm_up()
    yield {"gaussians": len(scene.gaussians or ()), "warm_up_s": round(time.perf_counter() - start_s, 1)}
    for name, trials in cases.items():
        for depth in (True, False):
            yield {"case": name, "depth": depth} | score(ours(localizer, depth), trials)


def beside_adam(scene: SceneMap, frames: list[Frame]) -> Iterator[dict[str, Any]]:
    from benchmarks.adam_baseline import AdamLocalizer

    assert scene.gaussians is not None
    localize, adam = ours(VisualLocalizer(scene, "cuda"), depth=True), AdamLocalizer(scene.gaussians)
    stated = guessed(frames, 0.1, 5, stated=True)
    yield {"method": "100 Adam steps"} | score(adam.locate, stated)
    yield {"method": "ours, told how far off the guess is"} | score(localize, stated)
    yield {"method": "ours, default deviations"} | score(localize, guessed(frames, 0.1, 5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", default=["office", "simulator"])
    parser.add_argument("--world", type=Path)
    parser.add_argument("--map", type=Path)
    parser.add_argument("--cases", nargs="+", default=[""], help="only those whose names begin so")
    parser.add_argument("--quick", action="store_true")
    args, data = parser.parse_args(), Path(os.environ["SAGE_NAV_DATA"])
    for suite in args.suites:
        if suite == "simulator":
            scene, frames = simulator(args.world or data / "aws_small_house", args.map, 100)
        else:
            scene, frames = office(data)
        frames, repeats = (frames[::5], 1) if args.quick else (frames, 200 // len(frames))
        cases = make_cases(frames, dining_room(data), repeats)
        cases = {name: trials for name, trials in cases.items() if name.startswith(tuple(args.cases))}
        for line in beside_adam(scene, frames) if suite == "adam" else measure(scene, cases):
            print(json.dumps({"suite": suite} | line), flush=True)


if __name__ == "__main__":
    main()
