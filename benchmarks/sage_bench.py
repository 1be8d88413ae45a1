"""SAGE-Bench's task, in generated houses that nothing was tuned on, with wordings that are held out too.

    python -m benchmarks.sage_bench [--suite labelled|pixels] [--folder DIR] [--quick] [--ray]
                                    [--maps DIR] [--houses SEED ...] [--agents NAME ...]

Episodes come from `sage-nav episodes`, on maps of the houses' true labels (labelled_houses.py), and are
scored by `sage-nav bench`. Physics and sensors come from each house's meshes, and the odometry is noisy.

labelled  1,148 episodes over houses 100 to 134, with no images. Our stack has that map, and a scanner.
pixels    120 episodes over houses 100 to 105. Our stack has a map built from a noisy recording,
          with no names, and corrects its pose from scans and from RGB-D images. A map takes minutes to make.

`--houses` keeps each house's share of the episodes. `--quick` runs the tuning wordings in one tuning house.
Houses, maps, episodes, results and reports stay in the folder; houses and maps are reused, and a run resumes.
It prints a line for each agent, and one for each kind of instruction.
"""

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.labelled_houses import FOLDER, HELD_OUT_SEEDS, TUNING_SEEDS, labelled_house
from benchmarks.noisy_capture import NOISY_MAPS, noisy_map
from sage_nav.bench.entrants import Entrant
from sage_nav.bench.episodes import Header, write_episodes
from sage_nav.bench.episodes.generation import generate
from sage_nav.bench.episodes.scenes import scenes_of
from sage_nav.bench.jobs import Ray
from sage_nav.bench.scoring import score
from sage_nav.bench.summary import Summary
from sage_nav.robots import load_robot
from sage_nav.settings import Settings
from sage_nav.worlds import generate_house

# Episodes, houses, and agents.
SUITES = {
    "labelled": (1148, HELD_OUT_SEEDS, ["sage", "motionless"]),
    "pixels": (120, HELD_OUT_SEEDS[:6], ["sage-camera"]),
}


def write_file(file: Path, seeds: Sequence[int], count: int) -> None:
    maps, worlds = zip(*(labelled_house(seed, file.parent) for seed in seeds), strict=True)
    split = "test" if min(seeds) in HELD_OUT_SEEDS else "val"
    header = Header(robot=load_robot(), scenes=scenes_of(list(map(str, maps)), worlds, split))
    with generate(header, count, beside=file) as episodes:
        write_episodes(file, header, episodes)


def maps_from_pixels(seeds: Sequence[int], folder: Path) -> Path:
    for seed in seeds:
        noisy_map(generate_house(seed).world, folder / f"house_{seed}")
    return folder


def run_agent(file: Path, entrant: Entrant, ray: Ray | None) -> None:
    report, results = (file.with_name(f"{file.stem}_{entrant.name}.{kind}") for kind in ("html", "jsonl"))
    began_s = time.process_time()
    fields = score(file, entrant, report=report, results=results, ray=ray)
    print(json.dumps(fields | {"cpu_s": round(time.process_time() - began_s)}), flush=True)
    summary = Summary()
    for line in results.read_text().splitlines():
        summary.add(json.loads(line))
    for kind, episodes, scores in summary.slices()["kind"]:
        means = {name: round(scores[name].mean, 3) for name in ("sr", "spl", "csr", "icp", "ps")}
        print(json.dumps({"agent": entrant.name, "kind": kind, "episodes": episodes} | means), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--suite", choices=list(SUITES), default="labelled")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--maps", type=Path, default=NOISY_MAPS)
    parser.add_argument("--houses", type=int, nargs="+", metavar="SEED")
    parser.add_argument("--agents", nargs="+", metavar="NAME")
    parser.add_argument("--ray", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()

    count, all_seeds, agents = SUITES[options.suite]
    seeds = options.houses or (TUNING_SEEDS[:1] if options.quick else all_seeds)
    file = options.folder / f"{options.suite}_{seeds[0]}_{seeds[-1]}.jsonl"
    write_file(file, seeds, count * len(seeds) // len(all_seeds))
    maps = maps_from_pixels(seeds, options.maps) if options.suite == "pixels" else None
    for agent in options.agents or agents:
        run_agent(file, Entrant(agent, Settings(), maps), Ray() if options.ray else None)


if __name__ == "__main__":
    main()
