"""The same episodes in a generated house, and in the world that `build` makes from a video of it.

    python -m benchmarks.rebuilt [--house SEED] [--kind phone|panoramas] [--folder DIR] [--quick]

The whole house is filmed (filming.py), and only the camera's height is given. The map is built without
refinement, and laid on the house by its cameras' places, with no change of scale. Episodes, goals and our
stack's own map are those of sage_bench.py's labelled suite; only physics and scans differ between the two
runs. An episode at whose start the robot does not fit is a failure. `--quick` runs 20 episodes, not 100.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks import video
from benchmarks.filming import HEIGHTS_M, film
from benchmarks.labelled_houses import FOLDER
from benchmarks.sage_bench import write_file
from sage_nav.bench.entrants import Entrant
from sage_nav.bench.episodes import read_episodes, read_header
from sage_nav.bench.trial import Trial, arena_of, run_trial
from sage_nav.capture.video.footage import find_streams
from sage_nav.mapping.build import build_map
from sage_nav.mapping.video import Yardstick, reconstructed
from sage_nav.scene import load_map, save_map
from sage_nav.settings import Settings

ALL_ROOMS = 99


def rebuilt_map(seed, kind, folder):
    if not (folder / "map").exists():
        streams = find_streams(film(seed, folder, kind, ALL_ROOMS))
        with reconstructed(streams, Yardstick("camera_height", HEIGHTS_M[kind][0]), lambda *_: None) as found:
            capture, true = found.capture, video.true_poses(found.capture.names, folder)
            scores = {"placed": found.placed_share} | video.pose_scores(capture.world_from_camera, true)
            print(json.dumps({"views": len(capture)} | {k: round(float(v), 4) for k, v in scores.items()}))
            laid = capture.moved(video.world_from_level(capture, true).matrix())
            save_map(build_map(laid, Settings(), refined=False), folder / "map")
    return load_map(folder / "map")


def report(world, file):
    header, agent = read_header(file), Entrant("sage", Settings())
    trials = (Trial(header.scenes[0], each, header.robot, agent, False, 0) for each in read_episodes(file))
    ends = Counter(result.get("void") or result["failure"] or "success" for result in map(run_trial, trials))
    print(json.dumps({"world": world, "sr": ends["success"] / ends.total(), "ends": ends}), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--house", type=int, default=104)
    parser.add_argument("--kind", choices=HEIGHTS_M, default="phone")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    rebuilt = rebuilt_map(options.house, options.kind, options.folder / f"{options.kind}_{options.house}")
    write_file(
        file := options.folder / f"rebuilt_{options.house}.jsonl",
        [options.house],
        20 if options.quick else 100,
    )
    report("source", file)
    header = read_header(file)
    arena = arena_of(header.scenes[0], header.robot)
    arena.env = type(arena.env)(rebuilt, header.robot)
    report("rebuilt", file)


if __name__ == "__main__":
    main()
