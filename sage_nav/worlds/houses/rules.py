"""The typed form of rules.yaml."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal

from sage_nav.userfiles import StrictModel, read_model


class Kind(StrictModel):
    models: tuple[str, ...]  # ids in the furniture library
    size_m: tuple[float, float, float] | None = None  # width, depth, height, in place of the catalogue's
    elevation_m: float = 0.0
    painted: bool = False  # in one paint within a room, and in another in each other room
    color: str | None = None  # of an unpainted kind that has just one


class Group(StrictModel):
    """A piece of furniture and the pieces that go with it."""

    kind: str
    chance: float = 1.0
    required: bool = False  # a floor plan in which it does not fit is dropped
    at: Literal["wall", "corner", "middle"] = "wall"
    facing: str | None = None  # a kind placed earlier in the room
    gap_m: float = 0.0  # from the piece that it goes with
    left: tuple[Group, ...] = ()  # in a row, backs in line
    right: tuple[Group, ...] = ()
    front: tuple[Group, ...] = ()  # side by side, turned towards the piece
    back: tuple[Group, ...] = ()
    top: tuple[Group, ...] = ()
    above: tuple[Group, ...] = ()  # on the wall, at their own elevation


class RoomRule(StrictModel):
    counts: tuple[int, ...]  # one is drawn for each house
    area_m2: float  # typical
    narrowest_m: float
    private: bool = False  # has one door, and is no way through
    floors: tuple[Literal["planks", "tiles", "carpet"], ...]
    furniture: tuple[Group, ...]


class Rules(StrictModel):
    paints: dict[str, tuple[int, int, int]]
    kinds: dict[str, Kind]  # by label
    rooms: dict[str, RoomRule]


@cache
def house_rules() -> Rules:
    return read_model(Rules, Path(__file__).with_name("rules.yaml"))
