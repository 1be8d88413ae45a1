"""How often the built-in parser finds the goal in sentences that people wrote.

    SAGE_NAV_DATA=FOLDER python -m benchmarks.language [--quick]

A checksum of its words puts each sentence in the "tuning" half or the "held_out" half. The parser was written
from the tuning half alone; --quick prints the mistakes on that half and does not read the other.

huric_goal       Commands with a Motion or Arriving frame that has a Goal. Right if the head word of every
                 such goal is in the object or region of a `go` step; an anchor does not count.
huric_no_travel  Commands whose frames are all statements, switching, opening, connecting, looking, grasping
                 or releasing. Right if no step would move the robot.
huric_handling   Commands that only take, put, give or inspect, where travel is a matter of opinion: the share
                 that moves nothing.
alfred_goal      Sentences that spell out their target as whole words. Right if a `go` step's object has them.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from sage_nav.language import Query, make_parser
from sage_nav.settings import Settings

_STATIONARY = {
    "Being_located", "Being_in_category", "Change_operational_state", "Closure", "Attaching",
    "Perception_active", "Manipulation", "Releasing",
}  # fmt: skip
_HANDLING = {"Taking", "Placing", "Giving", "Inspecting"}


class Case(NamedTuple):
    task: str
    text: str
    goals: tuple[str, ...]  # none: nothing may move


def half_of(text: str) -> str:
    return "held_out" if zlib.crc32(" ".join(text.lower().split()).encode()) % 2 else "tuning"


def huric_cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("en/*/*.hrc")):
        command = ElementTree.parse(path)
        text = command.findtext(".//sentence", "")
        words = {token.get("id"): token.get("surface", "") for token in command.findall(".//tokens/token")}
        frames = {frame.get("name") for frame in command.findall(".//frame")}
        goals = tuple(
            words[goal.get("semanticHead")]
            for name in ("Motion", "Arriving")
            for goal in command.findall(
                f".//frame[@name='{name}']//frameElement[@type='Goal'][@semanticHead]"
            )
        )
        if goals:
            yield Case("huric_goal", text, goals)
        elif frames <= _STATIONARY | _HANDLING:
            yield Case("huric_no_travel" if frames <= _STATIONARY else "huric_handling", text, ())


def alfred_cases(folder: Path) -> Iterator[Case]:
    for row in map(json.loads, (folder / "goto.jsonl").read_text(encoding="utf-8").splitlines()):
        if spells(row["text"], row["target"]):
            yield Case("alfred_goal", row["text"].strip(), (row["target"],))


def spells(text: str, name: str) -> bool:
    """Whether the text holds the name, as in "coffee tables" for "coffeetable"."""
    return bool(re.search(rf"\b{'[ -]?'.join(map(re.escape, name))}(e?s)?\b", text, re.IGNORECASE))


def is_right(case: Case, query: Query) -> bool:
    if not case.goals:
        return all(step.action in ("stop", "wait") for step in query.steps)
    places = [f"{step.region or ''} {step.object or ''}" for step in query.steps if step.action == "go"]
    return all(any(spells(place, goal) for place in places) for goal in case.goals)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--quick", action="store_true")
    quick = arguments.parse_args().quick
    if "SAGE_NAV_DATA" not in os.environ:
        arguments.error("set SAGE_NAV_DATA to the folder that holds huric/ and alfred_goto/")
    data = Path(os.environ["SAGE_NAV_DATA"])
    parser = make_parser(Settings())
    cases = [*huric_cases(data / "huric"), *alfred_cases(data / "alfred_goto")]
    for half in ("tuning",) if quick else ("tuning", "held_out"):
        for task in sorted({case.task for case in cases}):
            chosen = [case for case in cases if case.task == task and half_of(case.text) == half]
            wrong = [case for case in chosen if not is_right(case, parser.parse(case.text))]
            result = {
                "task": task,
                "half": half,
                "sentences": len(chosen),
                "right": round(1 - len(wrong) / len(chosen), 3),
            }
            print(json.dumps(result | ({"mistakes": [case[1:] for case in wrong]} if quick else {})))


if __name__ == "__main__":
    main()
