"""Builds the office capture with the command line, and asks the map for model-labelled targets.

Time and peak memory are those of the whole `sage-nav build` process. Each target is asked for as "go to the
TEXT". A candidate is right if its centre lies within 0.5 m (and, separately, 0.8 m) of a labelled point on
any instance that fits the words. The targets were labelled from the frames before any tuning; thresholds
were chosen on the "tune" half only. Things that are absent from the office must get `not_found`.

    SAGE_NAV_DATA=... python -m benchmarks.office [--map FOLDER] [--quick]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from sage_nav.geometry import transform_points
from sage_nav.navigator import Guide
from sage_nav.robots import load_robot
from sage_nav.scene import SceneObject, load_map
from sage_nav.settings import Settings

RADII_M = (0.5, 0.8)


def timed_build(folder):
    capture = Path(os.environ["SAGE_NAV_DATA"]) / "office_rgbd"
    started = time.perf_counter()
    command = [sys.executable, "-m", "sage_nav.cli", "build", capture, "-o", folder, "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    peak_gb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    return {"build_s": round(time.perf_counter() - started, 1), "peak_gb": round(peak_gb, 2)}


def read_half(half):
    return json.loads((Path(__file__).parent / "data" / f"office_targets_{half}.json").read_text())


def misses_m(scene, target, candidates):
    """[10] how far each candidate's centre lies from the nearest labelled point."""
    points = np.array([point for instance in target["instances"] for point in instance["points"]])
    points = transform_points(scene.map_from_source, points)
    distances = np.full(10, np.inf)
    for rank, candidate in enumerate(candidates):
        if isinstance(candidate.target, SceneObject):
            distances[rank] = np.linalg.norm(points - candidate.target.center, axis=1).min()
    return distances


def score(guide, half):
    truth = read_half(half)
    answers = [guide.query(f"go to the {target['text']}") for target in truth["targets"]]
    pairs = zip(truth["targets"], answers, strict=True)
    distances = np.array([misses_m(guide.scene, target, answer.candidates) for target, answer in pairs])
    row = {"half": half, "targets": len(answers)}
    for radius_m in RADII_M:
        row[f"first_{radius_m}m"] = float(np.mean(distances[:, 0] < radius_m))
        row[f"in_ten_{radius_m}m"] = float(np.mean(distances.min(axis=1) < radius_m))
    row["present_refused"] = float(np.mean([answer.status == "not_found" for answer in answers]))
    absent = [guide.query(f"go to the {text}").status == "not_found" for text in truth["absent"]]
    return row | {"absent_refused": round(float(np.mean(absent)), 3)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--map", type=Path, help="keep the map here; one that is there already is not rebuilt"
    )
    parser.add_argument("--quick", action="store_true", help="the tuning half only")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.map or Path(scratch) / "office"
        if not folder.exists():
            print(json.dumps(timed_build(folder)), flush=True)
        guide = Guide(load_map(folder), load_robot(), Settings())
        for half in ("tune",) if options.quick else ("tune", "held_out"):
            print(json.dumps(score(guide, half)), flush=True)


if __name__ == "__main__":
    main()
