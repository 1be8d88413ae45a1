"""The report: one HTML page that needs no other file and runs no script."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sage_nav.bench.episodes import Episode, Scene
from sage_nav.bench.images import data_url
from sage_nav.bench.summary import Result, Summary
from sage_nav.errors import require
from sage_nav.scene import Region, SceneMap
from sage_nav.scene.pictures.picture import Route, draw_map

MARK = '<!doctype html><meta name="generator" content="sage_nav bench">'
_MOST_PICTURES, _MOST_ALIKE = 24, 3
_WIDTH_PX = 980
_COUNTS = " (goal)"
_GOAL_COLOR, _OTHER_COLOR = (70, 200, 110), (205, 208, 214)


class Gallery:
    """The failures to show: the first few of each kind of instruction, for each cause."""

    def __init__(self) -> None:
        self.failures: list[tuple[Scene, Episode, Result]] = []
        self._alike = Counter[tuple[str, str]]()

    def offer(self, scene: Scene, episode: Episode, result: Result) -> None:
        if result.get("failure") and len(self.failures) < _MOST_PICTURES:
            self._alike[key := (episode.kind, result["failure"])] += 1
            if self._alike[key] <= _MOST_ALIKE:
                self.failures.append((scene, episode, result))


def render_report(facts: dict[str, Any], summary: Summary, gallery: Gallery) -> str:
    jinja2 = require("jinja2", "bench")
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    load = lru_cache(maxsize=1)(Scene.load)
    failures = [
        result | {"picture": _picture(load(scene), episode, result)}
        for scene, episode, result in gallery.failures
    ]
    return MARK + str(pages.get_template("report.html").render(facts, summary=summary, shown=failures))


def _picture(scene: SceneMap, episode: Episode, result: Result) -> str:
    routes = [Route(np.array(result["trajectory"]), "driven")]
    if "reference_m" in result:
        routes.append(Route(np.array(episode.path), "reference"))
        scene = _marked(scene, {name for names in episode.stops for name in names})
    image = draw_map(scene, routes, color_of=lambda label: _GOAL_COLOR if _COUNTS in label else _OTHER_COLOR)
    image.thumbnail((_WIDTH_PX, 2 * _WIDTH_PX))
    return data_url(image, "jpeg")


def _marked(scene: SceneMap, goals: set[str]) -> SceneMap:
    def marked(thing: Any) -> Any:
        zones = {"zones": tuple(map(marked, thing.zones))} if isinstance(thing, Region) else {}
        return thing.model_copy(update=zones | {"label": thing.label + _COUNTS * (thing.id in goals)})

    return replace(
        scene, objects=tuple(map(marked, scene.objects)), regions=tuple(map(marked, scene.regions))
    )
