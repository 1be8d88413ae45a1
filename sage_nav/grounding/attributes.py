"""How well things bear a describing word, from what the map lists and measures."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from sage_nav.geometry import Array
from sage_nav.grounding.layout import Layout
from sage_nav.grounding.ordering import log_size
from sage_nav.language import color_names, vocabulary
from sage_nav.language.words import split_words
from sage_nav.scene import SceneObject

UNKNOWN = 0.6  # the map does not say
CONTRADICTED = 0.2  # the map says otherwise, so this is not the thing
_OTHER_MATERIAL = 0.4  # things are made of several, so another does not rule this one out
_SIMILAR_COLOR = 0.5
_SECOND_COLOR = 0.8
# Names that one surface gets under different lights. Only measured colours are doubted in this way.
_NEIGHBOURS = (
    "white gray", "gray black", "white beige", "gray beige", "beige brown", "beige yellow", "brown orange",
    "blue teal", "teal green",
)  # fmt: skip
_OPPOSITES = ("open closed", "empty full", "clean dirty", "old new", "round square", "round rectangular")


def _partners(word: str, pairs: tuple[str, ...]) -> list[str]:
    return [other for pair in map(str.split, pairs) if word in pair for other in pair if other != word]


def _usual_forms(text: str) -> list[str]:
    return [vocabulary().attributes.get(word, word) for word in split_words(text)]


class Attributes:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._strength: dict[str, dict[int, float]] = defaultdict(dict)
        self._lightness = np.full(len(layout.things), np.nan)
        self._color_is_measured = np.zeros(len(layout.things), dtype=bool)
        for row, thing in enumerate(layout.things):
            in_label = [word for word in _usual_forms(thing.label)[:-1] if word in vocabulary().attributes]
            for word in in_label:
                self._strength[word][row] = 1.0
            if isinstance(thing, SceneObject):
                self._add(row, thing, in_label)
        self._bearers = {word: (list(rows), list(rows.values())) for word, rows in self._strength.items()}
        self._has_color = self._bears_any(vocabulary().colors)
        self._has_material = self._bears_any(vocabulary().materials)

    def fit(self, phrase: str, rows: Array) -> Array:
        """[len(rows)] from CONTRADICTED to 1."""
        fits = [self._word_fit(word, rows) for word in _usual_forms(phrase)]
        return np.min(fits, axis=0) if fits else np.ones(len(rows))

    def knows(self, word: str) -> bool:
        return word in self._bearers or word in vocabulary().attributes

    def _add(self, row: int, thing: SceneObject, in_label: list[str]) -> None:
        listed = [word for text in thing.attributes for word in _usual_forms(text)]
        for word in listed:
            self._strength[word][row] = 1.0
        if thing.color is None:
            return
        self._lightness[row] = np.dot(thing.color, (0.3, 0.59, 0.11)) / 255
        seen = color_names(thing.color)
        stated = set(listed + in_label).intersection(vocabulary().colors)
        if stated <= set(seen):  # else a person has said otherwise
            self._color_is_measured[row] = True
            for word, strength in zip(seen, (1.0, _SECOND_COLOR), strict=False):
                self._strength[word][row] = 1.0 if stated == {word} else strength

    def _bears(self, word: str) -> Array:
        strength = np.zeros(len(self._layout.things))
        rows, values = self._bearers.get(word, ([], []))
        strength[rows] = values
        return strength

    def _bears_any(self, words: tuple[str, ...] | list[str]) -> Array:
        return np.any([self._bears(word) for word in ("", *words)], axis=0)

    def _word_fit(self, word: str, rows: Array) -> Array:
        strength = self._bears(word)[rows]
        return np.where(strength > 0, strength, self._unlisted_fit(word, rows))

    def _unlisted_fit(self, word: str, rows: Array) -> Array:
        known, size = vocabulary(), self._layout.size[rows]
        if word in known.colors:
            similar = (self._bears_any(_partners(word, _NEIGHBOURS)) & self._color_is_measured)[rows]
            return np.select([similar, self._has_color[rows]], [_SIMILAR_COLOR, CONTRADICTED], UNKNOWN)
        if word in known.materials:
            return np.where(self._has_material[rows], _OTHER_MATERIAL, UNKNOWN)
        if word in ("dark", "light"):
            lightness = np.nan_to_num(self._lightness[rows], nan=0.5)
            return _graded(2 * (lightness if word == "light" else -lightness))
        if word in ("big", "small"):
            return _graded(log_size(self._layout, rows) * (0.5 if word == "big" else -0.5))
        if word in ("tall", "short"):
            return _graded(np.log(size[:, 2] + 0.05) * (1 if word == "tall" else -1))
        if word in ("long", "narrow"):
            length, width = size[:, :2].max(axis=1) + 0.05, size[:, :2].min(axis=1) + 0.05
            return _graded(np.log(length) if word == "long" else -np.log(width))
        return np.where(self._bears_any(_partners(word, _OPPOSITES))[rows], CONTRADICTED, UNKNOWN)


def _graded(measure: Array) -> Array:
    """Relative to the others in question, and never as sure as a listed word."""
    return 0.85 * np.clip(np.exp(measure - measure.max(initial=-np.inf)), 0.45, 1)
