"""How often free descriptions lead to the right object, and requests for what is not there to none.

    python -m benchmarks.descriptions [--maps DIR] [--quick] [--timing]

The requests are those of described_houses.py, model-labelled. Each is parsed by the built-in parser and
grounded from its speaker's pose, as `sage-nav query` does, in the map of its house imported with its names.
Maps are built into `--maps`, which takes minutes each, and are reused if they are there. --quick prints the
mistakes on the tuning half and does not read the other; --timing prints only the times, on the held-out half.

right_first        Descriptions whose target is the first candidate, whatever the status.
right_and_ok       Those that also have the status `ok`, so that the robot would set off without asking.
wrong_and_ok       Descriptions on which it would set off to another object.
absent_not_found   Requests for what the house lacks that get `not_found`.
present_not_found  Plain requests for what it holds that get `not_found`; present_right, that rank it first.
ms                 Wall-clock time to parse and ground a request that is new to a warm process.
"""

from __future__ import annotations

import argparse
import json
import time
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from benchmarks.described_houses import Request, load_requests
from sage_nav.grounding import Grounder
from sage_nav.language import Parser, make_parser
from sage_nav.scene import SceneObject, load_map, save_map
from sage_nav.settings import Settings

_WARM_UP = "Hi, could you go to the nearest red chiar, the one left of the table in the kitchen? I'm tired."


class Outcome(NamedTuple):
    request: Request
    status: str
    first: str | None
    is_right: bool
    ms: float


@cache
def _listener(seed: int, maps: Path) -> tuple[Parser, Grounder]:
    if not (folder := maps / f"house_{seed}").exists():
        from sage_nav.mapping.sources.from_world import map_from_world
        from sage_nav.worlds import generate_house

        maps.mkdir(parents=True, exist_ok=True)
        save_map(map_from_world(generate_house(seed).world, Settings()), folder)
    grounder = Grounder(load_map(folder), Settings())
    parser = make_parser(Settings(), grounder.summary)
    grounder.ground(parser.parse(_WARM_UP).steps[0])
    return parser, grounder


def answer(request: Request, maps: Path) -> Outcome:
    parser, grounder = _listener(request.seed, maps)
    start = time.perf_counter()
    query = parser.parse(request.text)
    place = query.subject or query.topic
    grounding = grounder.ground(place, request.speaker) if place else None
    ms = 1000 * (time.perf_counter() - start)
    first = grounding.candidates[0].target if grounding and grounding.candidates else None
    is_right = isinstance(first, SceneObject) and request.is_target(first.label, first.center)
    status = grounding.status if grounding and query.subject else "not_navigation"
    return Outcome(request, status, first and first.id, is_right, ms)


def score(split: Literal["tune", "held_out"], maps: Path) -> tuple[dict[str, float], list[Outcome]]:
    """The figures of one half, and its mistakes."""
    described = [answer(request, maps) for request in load_requests("descriptions", split)]
    plain = [answer(request, maps) for request in load_requests("absent", split)]
    absent, present = ([each for each in plain if bool(each.request.targets) == has] for has in (False, True))
    times = [each.ms for each in described + plain]
    figures = {
        "right_first": np.mean([each.is_right for each in described]),
        "right_and_ok": np.mean([each.is_right and each.status == "ok" for each in described]),
        "wrong_and_ok": np.mean([not each.is_right and each.status == "ok" for each in described]),
        "described_not_found": np.mean([each.status == "not_found" for each in described]),
        "absent_not_found": np.mean([each.status == "not_found" for each in absent]),
        "present_not_found": np.mean([each.status == "not_found" for each in present]),
        "present_right": np.mean([each.is_right for each in present]),
        "median_ms": np.median(times),
        "p95_ms": np.quantile(times, 0.95),
    }
    mistakes = [each for each in described + present if not each.is_right or each.status == "not_found"]
    mistakes += [each for each in absent if each.status != "not_found"]
    return {name: round(float(value), 3) for name, value in figures.items()}, mistakes


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--maps", type=Path, default=Path("build/benchmark_maps"))
    arguments.add_argument("--quick", action="store_true")
    arguments.add_argument("--timing", action="store_true")
    options = arguments.parse_args()
    for split in ("tune",) if options.quick else ("held_out",) if options.timing else ("tune", "held_out"):
        figures, mistakes = score(split, options.maps)
        shown = {name: value for name, value in figures.items() if name.endswith("_ms") or not options.timing}
        print(json.dumps({"half": split} | shown))
        for each in mistakes if options.quick else ():
            print(json.dumps({"text": each.request.text, "status": each.status, "first": each.first}))


if __name__ == "__main__":
    main()
