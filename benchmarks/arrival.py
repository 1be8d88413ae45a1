"""How often the simulated robot gets where it was told to go, and by how direct a way.

    SAGE_NAV_DATA=... python -m benchmarks.arrival [--suite NAME] [--maps DIR] [--quick] [--baseline]
                                               [--robot NAME] [--episodes N]

`labelled`: 300 episodes, shared evenly by the AWS small house and generated houses 100 to 103, each mapped
with its object names. `pixels`: 100 episodes in the AWS house, mapped with the names ignored; the
model-labelled names in data/aws_names.yaml only word and score them. Maps are built into `--maps`, which
takes minutes each, and are reused if they are there. Tuning used houses below 100 and seeds other than 0.

A start is any spot of the world's own free space, under tables too, at least 1 m of travel from the goal; if
the map makes the robot refuse it, the episode fails. A target is any thing but a wall, floor or ceiling whose
goal region can be reached. The instruction is one of ten model-written wordings around the thing's name, at
times with its true room or colour, and is run as with `--best`. Every thing that fits the words is right.

Physics and the scan come from the world's meshes. The robot is told its start, and then has only noisy
odometry and scans. A success ends `arrived`, with no contact, in the goal region: its true centre is within 1
m of a right thing's true footprint, and from the camera's height the thing's middle, or its nearest point at
that level, is hidden by no wall. SPL weighs each success by shortest / driven length, where the shortest is
Dijkstra's to that same region, on a 4 cm lattice of the world with 32 moves.

`--robot` takes another profile than diff_drive, with its own footprint and obstacle sensor. Its starts leave
the body room to stand, but not always to turn; the shortest way is that of a disc of its `radius_m`.

`--baseline` also drives the same episodes with HOSG-Nav's planner (hosg_baseline.py).

It prints a line for each failure, each world and each suite, with the planner's name.
"""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.arrival_truth import Episode, Thing, Truth
from benchmarks.hosg_baseline import HosgGuide
from sage_nav.bench.metrics import directness
from sage_nav.geometry import path_length
from sage_nav.language import is_structure, label_from_name
from sage_nav.mapping.sources.from_world import map_from_world
from sage_nav.navigator import Code, Guide
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.scene import SceneMap, load_map, save_map
from sage_nav.settings import Settings
from sage_nav.sim import Drive, Simulator, drive
from sage_nav.userfiles import read_document
from sage_nav.worlds import World, generate_house, read_world

EPISODES = {"labelled": 300, "pixels": 100}
QUICK_EPISODES = 20
GUIDES = {"sage": Guide, "hosg": HosgGuide}
_SAME_THING_M = (
    0.3  # from the centre of the map's object to a true footprint; it only names a failure's cause
)


class Site(NamedTuple):
    name: str  # also that of its map's folder
    world: World
    things: list[Thing]
    ignore_names: bool = False


class Outcome(NamedTuple):
    failure: str | None
    spl: float
    contacts: int
    cpu_s: float


def aws_site(ignore_names: bool) -> Site:
    world = read_world(Path(os.environ["SAGE_NAV_DATA"]) / "aws_small_house")
    plain = read_document(Path(__file__).parent / "data" / "aws_names.yaml")
    things = [
        Thing(name, tuple(plain[name.split("_")[0]]) if ignore_names else (label_from_name(name),))
        for name in (instance.name for instance in world.instances)
        if not is_structure(label_from_name(name))
    ]
    return Site("aws_pixels" if ignore_names else "aws", world, things, ignore_names)


def house_site(seed: int) -> Site:
    house = generate_house(seed)
    rooms = {room.id: room.label for room in house.rooms}
    things = [Thing(item.name, (item.label,), rooms[item.room], item.color) for item in house.items]
    return Site(f"house_{seed}", house.world, things)


def map_of(site: Site, maps: Path) -> SceneMap:
    if not (maps / site.name).exists():
        maps.mkdir(parents=True, exist_ok=True)
        save_map(map_from_world(site.world, Settings(), ignore_names=site.ignore_names), maps / site.name)
    return load_map(maps / site.name)


def run_site(
    site: Site, scene: SceneMap, robot: RobotProfile, count: int, seed: int, planner: str
) -> Iterator[Outcome]:
    rng = np.random.default_rng([seed, *site.name.encode()])
    truth, guide = Truth(site.world, site.things, robot), GUIDES[planner](scene, robot, Settings())
    episodes = list(islice(truth.episodes(rng), count))
    simulator = Simulator(site.world, robot, episodes[0].start)
    guide.warm_up()
    for episode in episodes:
        simulator.reset(episode.start, int(rng.integers(2**32)))
        began_s = time.process_time()
        driven = drive(guide, simulator, episode.text, best=True)
        cpu_s, failure = time.process_time() - began_s, cause_of_failure(driven, episode, truth)
        if failure:
            where = np.round([episode.start, driven.trajectory[-1]], 2).tolist()
            details = {"text": episode.text, "start_end": where, "said": driven.message}
            report(world=site.name, planner=planner, failure=failure, **details)
        spl = 0.0 if failure else directness(path_length(driven.trajectory), episode.shortest_m)
        yield Outcome(failure, spl, driven.contacts, cpu_s)


def cause_of_failure(driven: Drive, episode: Episode, truth: Truth) -> str | None:
    if driven.contacts:
        return "contact"
    if driven.status is not Code.ARRIVED:
        return driven.status.value
    if any(truth.goal(thing).is_met(driven.trajectory[-1:])[0] for thing in episode.right):
        return None
    center = getattr(driven.target, "center", None)
    if center and any(truth.distance_m(thing, center[:2]) <= _SAME_THING_M for thing in episode.right):
        return "not_close"
    return "wrong_target"


def summary(outcomes: list[Outcome]) -> dict[str, Any]:
    return {
        "episodes": len(outcomes),
        "success": round(float(np.mean([outcome.failure is None for outcome in outcomes])), 3),
        "spl": round(float(np.mean([outcome.spl for outcome in outcomes])), 3),
        "contacts": sum(outcome.contacts for outcome in outcomes),
        "failures": dict(Counter(outcome.failure for outcome in outcomes if outcome.failure).most_common()),
        "median_cpu_s": round(float(np.median([outcome.cpu_s for outcome in outcomes])), 3),
    }


def report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--suite", choices=list(EPISODES), help="default: both")
    parser.add_argument("--maps", type=Path, default=Path("build/benchmark_maps"))
    parser.add_argument("--houses", type=int, nargs="*", default=[100, 101, 102, 103], metavar="SEED")
    parser.add_argument("--robot", nargs="+", default=["diff_drive"], metavar="NAME")
    parser.add_argument("--episodes", type=int, metavar="N", help="of a suite, in place of its own number")
    parser.add_argument("--no-aws", action="store_true", help="only the generated houses")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--quick", action="store_true", help=f"{QUICK_EPISODES} episodes a suite, on one house"
    )
    parser.add_argument("--baseline", action="store_true", help="also score HOSG-Nav's planner")
    options = parser.parse_args()

    for suite in [options.suite] if options.suite else EPISODES:
        houses = options.houses[: 1 if options.quick else None] if suite == "labelled" else []
        sites = [
            *([] if options.no_aws and houses else [aws_site(suite == "pixels")]),
            *map(house_site, houses),
        ]
        count = options.episodes or (QUICK_EPISODES if options.quick else EPISODES[suite])
        shares = np.array_split(range(count), len(sites))
        for robot, planner in product(
            map(load_robot, options.robot), GUIDES if options.baseline else ["sage"]
        ):
            outcomes = []
            for site, share in zip(sites, shares, strict=True):
                scene = map_of(site, options.maps)
                of_site = list(run_site(site, scene, robot, len(share), options.seed, planner))
                report(world=site.name, robot=robot.name, planner=planner, **summary(of_site))
                outcomes += of_site
            report(suite=suite, robot=robot.name, planner=planner, **summary(outcomes))


if __name__ == "__main__":
    main()
