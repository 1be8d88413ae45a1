"""Held-out views, fused and refined: python -m benchmarks.quality [office] [aws] [--baseline] [--quick]

Frames 0, 8, 16... are held out. They are rendered from the capture's own poses and compared on all pixels;
nothing is fitted to them, neither pose nor exposure. Settings were tuned on one corner of the office, with
frames 4, 12, 20... held out as well. No encoder runs: the Gaussians' features, which only give the semantic
loss its work, are random for each half metre. The refinement is the one that `build` takes on this machine,
and its time includes reading the frames and judging the result.

aws: the AWS house as `import` sees it, with exact depth and poses.
--baseline (needs a GPU): also benchmarks/plain_gsplat.py; then ours, at a quarter, a half, once and
twice its length, until one reaches the baseline's PSNR. `time_share` is that run's time, with fusion, over
the baseline's.
--quick: 64 frames, and a tenth of the baseline's steps.
"""

from __future__ import annotations

import argparse
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sage_nav.capture import depth_noise_m, read_capture
from sage_nav.geometry import Frame
from sage_nav.geometry.groups import unit, voxel_groups
from sage_nav.mapping.checkpoints import Checkpoints
from sage_nav.mapping.quality import score_gaussians
from sage_nav.mapping.refinement import refine
from sage_nav.mapping.refinement.rounds import optimise
from sage_nav.mapping.refinement.schedule import ON_GPU
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse
from sage_nav.mapping.surface.gravity import find_map_from_source
from sage_nav.splats import FEATURE_SIZE, Gaussians

HOLDOUT = 8
Split = tuple[Sequence[Frame], Sequence[Frame], float]  # mapped, held out, the depth's noise


def office(data: Path, most: int | None) -> Split:
    capture = read_capture(data / "office_rgbd")
    capture = capture.subset(range(len(capture))[:most])
    mapped, held_out = capture.moved(find_map_from_source(capture.split(HOLDOUT)[0])).split(HOLDOUT)
    return mapped, held_out, depth_noise_m(mapped)


def aws(data: Path, most: int | None) -> Split:
    from sage_nav.worlds import VIEW, RayCaster, place_cameras, read_world

    world = read_world(data / "aws_small_house")
    caster = RayCaster(world)
    frames = [replace(caster.render(pose, VIEW), instance_ids=None) for pose in place_cameras(world)[:most]]
    return [frame for i, frame in enumerate(frames) if i % HOLDOUT], frames[::HOLDOUT], 0.0


def fused_gaussians(frames: Sequence[Frame], noise_m: float) -> Gaussians:
    surfels = fuse(frames, noise_m)
    cells = voxel_groups(surfels.points, 0.5)
    features = unit(np.random.default_rng(0).normal(size=(cells.max() + 1, FEATURE_SIZE)))
    return make_gaussians(surfels, np.full(len(surfels), -1), features, cells)


def measure(work: Callable[[], Gaussians], held_out: Sequence[Frame]) -> tuple[Gaussians, dict[str, float]]:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    gaussians = work()
    times = {"seconds": time.perf_counter() - wall_s, "cpu_seconds": time.process_time() - cpu_s}
    return gaussians, score_gaussians(gaussians, held_out, "auto") | times | {"gaussians": len(gaussians)}


def rows(split: Split, baseline: bool, quick: bool) -> Iterator[dict[str, Any]]:
    mapped, held_out, noise_m = split
    fused, fusion = measure(partial(fused_gaussians, mapped, noise_m), held_out)
    yield {"method": "fused"} | fusion
    yield {"method": "refined"} | measure(partial(refine, fused, mapped), held_out)[1]
    if not baseline:
        return
    from benchmarks.plain_gsplat import STEPS, train

    plain = measure(partial(train, fused, list(mapped), STEPS // 10 if quick else STEPS), held_out)[1]
    yield {"method": "plain gsplat"} | plain
    for length in (0.25, 0.5, 1, 2):
        schedule = replace(ON_GPU, visits=tuple(max(round(length * count), 1) for count in ON_GPU.visits))
        ours = measure(partial(optimise, fused, mapped, schedule, Checkpoints()), held_out)[1]
        share, reached = (
            (fusion["seconds"] + ours["seconds"]) / plain["seconds"],
            ours["psnr"] >= plain["psnr"],
        )
        yield {"method": f"{sum(schedule.visits)} visits", "reached": reached, "time_share": share} | ours
        if reached:
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="*", default=["office"])
    parser.add_argument("--baseline", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    for name in options.scenes:
        split = {"office": office, "aws": aws}[name](
            Path(os.environ["SAGE_NAV_DATA"]), 64 if options.quick else None
        )
        for row in rows(split, options.baseline, options.quick):
            print(json.dumps({"scene": name} | row), flush=True)


if __name__ == "__main__":
    main()
