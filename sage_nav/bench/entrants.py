"""Who is scored: from the name that the user gives, to an agent for each episode."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from sage_nav.bench.agents import Agent
from sage_nav.bench.agents.baselines import Motionless, Random, Shortest
from sage_nav.bench.agents.plugin import Plugin, source_of
from sage_nav.bench.agents.remote import Remote
from sage_nav.bench.agents.sage import Eyes, Sage
from sage_nav.bench.agents.vlm import Vlm
from sage_nav.bench.arena import Arena
from sage_nav.bench.episodes import Episode, Scene
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.navigator import Guide, Lookout
from sage_nav.scene import Notebook, load_map
from sage_nav.settings import LlmSettings, Settings

_OURS = ("sage", "sage-camera")
_BUILT_IN = (*_OURS, "shortest", "random", "motionless", "vlm")
_SCHEMES = ("http://", "https://")


@dataclass(frozen=True)
class Entrant:
    name: str  # a built-in agent, a URL, FILE.py:CLASS or MODULE:CLASS
    settings: Settings
    maps: Path | None = None  # holds a map for each scene, by its name, for our stack to use in its place

    def __post_init__(self) -> None:
        if self.name.startswith(_SCHEMES):
            _check_url(self.name)
        elif self.name not in _BUILT_IN and ":" not in self.name:
            raise BadInput(
                f"unknown agent {self.name!r}: give one of {', '.join(_BUILT_IN)}, "
                "a policy's URL, or a Python class as FILE.py:CLASS or MODULE:CLASS"
            )
        if self.maps and self.name not in _OURS:
            raise BadInput(f"only {' and '.join(_OURS)} use a map, so --maps has no use with another agent")

    def identity(self, scenes: Iterable[Scene]) -> tuple[object, ...]:
        """A run does not resume with a class whose file has changed, or with other maps."""
        is_class = self.name not in _BUILT_IN and not self.name.startswith(_SCHEMES)
        source = hashlib.sha256(source_of(self.name) if is_class else b"").hexdigest()
        map_ids = [load_map(self.maps / scene.name).map_id for scene in scenes] if self.maps else []
        return self.name, self.settings, source, map_ids

    def agent_for(self, arena: Arena, episode: Episode) -> Agent:
        if self.name == "shortest":
            return Shortest(episode, arena.stops(episode), arena.env.simulator)
        if self.name not in _OURS:
            return _mapless(self.name, self.settings.llm)
        guide, eyes = _stack(self, arena)
        own_from_map = guide.scene.map_from_source @ np.linalg.inv(arena.map.map_from_source)
        placed = own_from_map @ Pose2D(*episode.start).matrix()
        start = Pose2D.from_matrix(placed)
        return Sage(guide, start, arena.env.simulator.scan, eyes)


def forget_agents() -> None:
    _mapless.cache_clear()
    _stack.cache_clear()


@cache
def _mapless(name: str, llm: LlmSettings | None) -> Agent:
    if name in ("random", "motionless"):
        return Random() if name == "random" else Motionless()
    if name == "vlm":
        return Vlm(llm)
    return Remote(name) if name.startswith(_SCHEMES) else Plugin(name)


@lru_cache(maxsize=1)
def _stack(entrant: Entrant, arena: Arena) -> tuple[Guide, Eyes | None]:
    scene, notes = arena.map, arena.notes
    if entrant.maps:
        scene = load_map(entrant.maps / arena.name)
        notes = Notebook.of(entrant.maps / arena.name, scene).read()
    settings = entrant.settings.model_copy(update={"assume_travel": True})  # as every episode does
    guide = Guide(scene, arena.robot, settings, notes)
    if entrant.name == "sage":
        return guide, None
    from sage_nav.localization.visual import VisualLocalizer

    return guide, Eyes(VisualLocalizer(scene, settings.device), Lookout(scene, settings))


def _check_url(text: str) -> None:
    """The message does not repeat it, and the report does; so it must hold no secret."""
    try:
        url = urlsplit(text)
        is_plain = url.hostname and url.port != 0 and not ("@" in url.netloc or url.query or url.fragment)
    except ValueError:
        is_plain = False
    if not (is_plain and text.isascii()):
        raise BadInput("a policy's URL is a host, and perhaps a port and a path, with no login or query")
