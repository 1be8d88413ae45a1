"""The episodes file: a line of JSON that names the scenes and the robot, then a line for each episode."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import Field, model_validator

from sage_nav.bench.episodes.model import Episode, Scene
from sage_nav.bench.jobs import locked_file
from sage_nav.errors import BadInput
from sage_nav.robots import RobotProfile
from sage_nav.userfiles import StrictModel, validate

FORMAT_VERSION = 1
_FORMAT = "sage_nav episodes"
_LONGEST_LINE = 16 * 2**20


class Header(StrictModel):
    format: Literal["sage_nav episodes"] = "sage_nav episodes"
    format_version: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    robot: RobotProfile  # that the paths leave room for
    scenes: tuple[Scene, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_differ(self) -> Header:
        if len({scene.name for scene in self.scenes}) < len(self.scenes):
            raise ValueError("two scenes have the same name")
        return self


def read_header(path: Path) -> Header:
    """A relative path in the file is taken from the file's own folder."""
    where, content = _first_record(path)
    if not _is_ours(content):
        raise BadInput(f"{path} is not an episodes file: its first line does not name the format")
    if isinstance(version := content.get("format_version"), int) and version > FORMAT_VERSION:
        raise BadInput(
            f"{path} has format version {version!r}, and this release reads up to {FORMAT_VERSION}: "
            "a newer file needs a newer sage_nav"
        )
    header, folder = validate(Header, content, where), path.absolute().parent
    return header.model_copy(update={"scenes": tuple(_found_from(folder, each) for each in header.scenes)})


def read_episodes(path: Path) -> Iterator[Episode]:
    """One at a time, so that a file of any length can be read."""
    names = {scene.name for scene in read_header(path).scenes}
    records = _records(path)
    next(records)
    for where, content in records:
        if _is_ours(content):
            raise BadInput(
                f"{where} starts a second episodes file; join files with: sage-nav episodes --read"
            )
        episode = validate(Episode, content, where)
        if episode.scene not in names:
            raise BadInput(f"{where}: the first line lists no scene {episode.scene!r}")
        yield episode


def write_episodes(path: Path, header: Header, episodes: Iterable[Episode]) -> None:
    """All or nothing."""
    check_destination(path)
    with replacing(path) as file:
        file.writelines(f"{record.model_dump_json()}\n".encode() for record in chain([header], episodes))


def is_episodes_file(path: Path) -> bool:
    try:
        return _is_ours(_first_record(path)[1])
    except BadInput:
        return False


def check_destination(path: Path) -> None:
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_episodes_file(path))):
        raise BadInput(f"will not replace {path}, which is not an episodes file")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.new")
    with locked_file(draft) as file:
        try:
            file.truncate(0)
            yield file
            file.flush()
            os.fsync(file.fileno())
            draft.replace(path)
        except BaseException:
            draft.unlink()
            raise


def _is_ours(content: Any) -> bool:
    return isinstance(content, dict) and content.get("format") == _FORMAT


def _found_from(folder: Path, scene: Scene) -> Scene:
    map_name = scene.map if scene.map == "demo" else str(folder / scene.map)
    return scene.model_copy(update={"map": map_name, "world": scene.world and folder / scene.world})


def _first_record(path: Path) -> tuple[str, Any]:
    return next(_records(path), (str(path), None))


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    """Where each line is, and what it holds."""
    where = str(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number in count(1):
                where = f"{path}, line {number}"
                if not (line := file.readline(_LONGEST_LINE)):
                    return
                if line.strip():
                    yield where, json.loads(line)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text, as an episodes file is") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{where} is not one whole JSON object, as each line of an episodes file is"
        ) from error
