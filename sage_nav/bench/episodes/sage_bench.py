"""SAGE-Bench's trajectory files, as its evaluator reads them. Their frame is the map's, turned half round."""

from __future__ import annotations

import json
import logging
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import BeforeValidator, ConfigDict, Field

from sage_nav.bench.episodes.files import replacing
from sage_nav.bench.episodes.model import Episode, Kind, Pose, Scene, Stop
from sage_nav.bench.episodes.nouns import in_words
from sage_nav.errors import BadInput
from sage_nav.geometry import resample, wrap_angle
from sage_nav.scene import SceneMap, shape_of, with_zones
from sage_nav.scene.things import Point3
from sage_nav.userfiles import StrictModel, read_bytes, validate

_TYPES: dict[Kind, str] = {
    "add_object": "Add_Object",
    "scenario": "Scenario_Driven",
    "relation": "Relative_Relationship",
    "attribute": "Attribute-based",
    "area": "Area-based",
    "single_goal": "Default",
    "base_action": "Base-Action",
}
_KINDS = {in_words(name): kind for kind, name in _TYPES.items()}
_OUR_OPENING = b'{"dataset_metadata": {"name": "GVLN", "written_by": "sage_nav"}, "scenes": [{"scene_id": 0, '
_NO_GOAL = "goal less"
_HEIGHT_M, _SPACING_M = 0.5, 0.05
_TARGET_WITHIN_M = 2.0
_MAX_BYTES = 2**30
_log = logging.getLogger(__name__)


class _Part(StrictModel):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class _Goal(_Part):
    """What their format has no place for. Their evaluator passes over it."""

    stops: tuple[Stop, ...]
    end: Pose


class _Instruction(_Part):
    generated_instruction: str
    instruction_type: str = ""
    end: str = ""
    sage_nav: _Goal | None = None


def _as_instruction(entry: Any) -> Any:
    return {"generated_instruction": entry} if isinstance(entry, str) else entry


class _Point(_Part):
    position: Point3
    rotation: tuple[float, float, float, float]


class _Sample(_Part):
    trajectory_id: str
    instructions: list[Annotated[_Instruction, BeforeValidator(_as_instruction)]]
    points: list[_Point] = Field(min_length=1)


class _Scene(_Part):
    scene_name: str
    samples: list[_Sample]


class _File(_Part):
    scenes: list[_Scene] = Field(min_length=1)


def read_sage_bench(path: Path, scenes: Sequence[Scene]) -> Iterator[Episode]:
    """One episode for each instruction. A scene named 839920 is set in the map 839920 or 0001_839920."""
    try:
        content = json.loads(read_bytes(path, _MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is neither an episodes file nor SAGE-Bench's JSON: {error}") from error
    for theirs in validate(_File, content, path).scenes:
        named = [scene for scene in scenes if f"_{scene.name}".endswith(f"_{theirs.scene_name}")]
        named = [scene for scene in named if scene.name == theirs.scene_name] or named
        if len(named) != 1:
            name = theirs.scene_name
            raise BadInput(f"{path} is set in {name}: give one map whose folder is named {name} or *_{name}")
        if any(point.rotation[2] for sample in theirs.samples for point in sample.points):
            raise BadInput(f"{path} is in the frame of their 2D map: give the file with _trans in its name")
        scene_map, left_out = named[0].load(), 0
        for sample in theirs.samples:
            episodes = list(_episodes(sample, named[0].name, scene_map))
            left_out += len(sample.instructions) - len(episodes)
            yield from episodes
        if left_out:
            _log.warning("%s: %d instructions with no words or no goal are left out", path, left_out)


def write_sage_bench(folder: Path, episodes: Iterable[Episode]) -> None:
    """A file for each scene, since their evaluator reads only a file's first."""
    written = set()
    for name, own in groupby(episodes, lambda episode: episode.scene):
        path = folder / "trajectories_{}_trans.json".format(re.sub(r"[^\w.-]", "_", name))
        if path in written:
            raise BadInput(f"the episodes of {name} must follow one another, to go into one file")
        written.add(path)
        with replacing(path) as file:
            file.write(_OUR_OPENING + f'"scene_name": {json.dumps(name)}, "samples": ['.encode())
            for number, episode in enumerate(own):
                file.write((b",\n" if number else b"\n") + json.dumps(_sample(str(number), episode)).encode())
            file.write(b"\n]}]}\n")


def check_folder(folder: Path) -> None:
    """SAGE-Bench's own files have the same names as ours."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is not a folder, and SAGE-Bench's format has a file for each scene")
    for path in folder.glob("trajectories_*.json"):
        with path.open("rb") as file:
            if file.read(len(_OUR_OPENING)) != _OUR_OPENING:
                raise BadInput(
                    f"will not write beside {path}, which sage_nav did not write: give another folder"
                )


def _episodes(sample: _Sample, scene: str, scene_map: SceneMap) -> Iterator[Episode]:
    path = [(-point.position[0], -point.position[1]) for point in sample.points]
    start = (*path[0], _yaw_of(sample.points[0]))
    end = (*path[-1], _yaw_of(sample.points[-2:][0]))  # the last point's own rotation is a placeholder
    for number, said in enumerate(sample.instructions):
        if said.generated_instruction.strip() and in_words(said.instruction_type) != _NO_GOAL:
            kind = _KINDS.get(in_words(said.instruction_type), "single_goal")
            goal = said.sage_nav or _Goal(stops=_stops(kind, said.end, path[-1], scene_map), end=end)
            yield Episode(
                id=f"{scene}/{sample.trajectory_id}-{number}",
                scene=scene,
                kind=kind,
                text=said.generated_instruction,
                start=start,
                path=path if len(path) > 1 else 2 * path,
                **dict(goal),
            )


def _stops(kind: Kind, end_name: str, end_xy: tuple[float, float], scene: SceneMap) -> tuple[Stop, ...]:
    """Their counters skip some boxes, so the target is the nearest to the path's end that has the label."""
    end, label = shapely.Point(end_xy), in_words(re.sub(r"_\d+$", "", end_name))
    if kind == "area":
        ids = [
            each.id for each in with_zones(scene.regions) if not each.floor and shape_of(each).contains(end)
        ]
        return ((ids[0],),) if ids else ()
    named = [item for item in scene.objects if not item.floor and in_words(item.label) == label]
    gaps_m = {item.id: shape_of(item).distance(end) for item in named}
    near = [id_ for id_, gap_m in gaps_m.items() if gap_m <= _TARGET_WITHIN_M]
    if not near or kind == "base_action":
        return ()
    return ((end_name if end_name in near else min(near, key=gaps_m.__getitem__),),)


def _yaw_of(point: _Point) -> float:
    return wrap_angle(2 * math.atan2(-point.rotation[0], point.rotation[3]))


def _sample(trajectory_id: str, episode: Episode) -> dict[str, Any]:
    points = np.vstack([resample(np.array(episode.path), _SPACING_M)[:-1], episode.path[-1]])
    points = points if len(points) > 1 else np.array(episode.path)
    dx, dy = np.diff(points, axis=0).T
    yaws = [episode.start[2], *np.arctan2(dy, dx)[1:].tolist(), 0.0]
    instruction = {
        "generated_instruction": episode.text,
        "instruction_type": _TYPES[episode.kind],
        "start": episode.stops[0][0] if len(episode.stops) > 1 else "",
        "end": episode.stops[-1][0] if episode.stops else "",
        "sage_nav": {"stops": episode.stops, "end": episode.end},
    }
    return {
        "trajectory_id": trajectory_id,
        "instructions": [instruction],
        "points": [
            {
                "point": str(number),
                "position": [-x, -y, _HEIGHT_M],
                "rotation": [round(-math.sin(yaw / 2), 6), 0.0, 0.0, round(math.cos(yaw / 2), 6)],
            }
            for number, ((x, y), yaw) in enumerate(zip(points.round(3).tolist(), yaws, strict=True))
        ],
    }
