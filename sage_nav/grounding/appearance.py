"""Matches words to objects by how they look, through the embeddings that the map stores."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from sage_nav.errors import MissingDependency
from sage_nav.geometry import Array
from sage_nav.language import vocabulary
from sage_nav.language.sizes import UsualSizes
from sage_nav.scene import SceneMap
from sage_nav.semantics import SHARPNESS, Encoder
from sage_nav.settings import Settings

# Two things speak for a match: odds against the rest of the vocabulary, which say that nothing fits better,
# and a likeness of its own, which says that anything fits at all. At these values it is a toss-up.
_EVEN_LOG_ODDS, _EVEN_LOGIT = -2.3, 9.5
_LEAST_LOG_ODDS = -1.3


class Appearance:
    """Scores run from 0 to 1 for each object of the map; from 0.5 it counts as a match."""

    def __init__(self, scene: SceneMap, settings: Settings) -> None:
        self._stored = scene.embeddings
        self._encoder = Encoder(self._stored.encoder, settings.device) if self._stored else None
        self._rows = {phrase: row for row, phrase in enumerate(self._stored.phrases if self._stored else ())}
        self._labels = [entry.label for entry in vocabulary().objects if entry.label in self._rows]
        self._scene = scene

    def match(self, phrase: str) -> Array | None:
        """None if the map has no embeddings, or the phrase needs a model that is not there."""
        if self._stored is None:
            return None
        if (contest := self._contest(phrase)) is None:
            return None
        own, rivals = contest
        log_odds = np.log(np.exp(own).sum(axis=1) / np.maximum(rivals, 1e-9))
        evidence = 0.2 * (log_odds - _EVEN_LOG_ODDS) + 0.8 * (own.max(axis=1) - _EVEN_LOGIT)
        scores = np.where(self._stored.objects.any(axis=1), 0.5 + 0.5 * np.tanh(evidence / 8), 0.0)
        # Likeness ranks best, but a microwave is much like an oven: some match must also hold its own.
        best = scores.max(initial=0)
        if best >= 0.5 and not ((scores >= 0.5) & (log_odds > _LEAST_LOG_ODDS)).any():
            return scores * 0.49 / best
        return scores

    def _contest(self, phrase: str) -> tuple[Array, Array] | None:
        """Logits [K, N] of the things that the phrase covers, and the summed odds [K] of their rivals."""
        assert self._stored is not None
        named = vocabulary().object_named(phrase)
        entries = [*([named] if named else []), *vocabulary().objects_of_kind(phrase)]
        if columns := self._columns([entry.label for entry in entries]):
            own = self._logits[:, columns]
        elif (text := self._embed(phrase)) is not None:
            named = vocabulary().object_named(phrase.split()[-1])
            own = SHARPNESS * (self._stored.objects @ text[:, None]).astype(float)
            own -= self._size_penalty([named.label if named else ""])
        else:
            return None
        # "Table" is no rival of "dining table".
        allies = sorted({*columns, *self._columns([named.label, *named.kinds] if named else [])})
        return own, self._total - np.exp(self._logits[:, allies]).sum(axis=1)

    def _columns(self, labels: list[str]) -> list[int]:
        return [self._labels.index(label) for label in labels if label in self._labels]

    def attribute(self, word: str, noun: str) -> Array | None:
        """A material is set against the other materials, any other word against the bare noun."""
        if self._stored is None:
            return None
        if word in vocabulary().materials and word in self._rows:
            others = [self._rows[m] for m in vocabulary().materials if m != word and m in self._rows]
            lead = self._similarities[:, self._rows[word]] - np.quantile(
                self._similarities[:, others], 0.85, 1
            )
        else:
            described, bare = self._embed(f"{word} {noun}"), self._embed(noun)
            if described is None or bare is None:
                return None
            lead = self._stored.objects @ (described - bare)
        return 0.5 + np.arctan(SHARPNESS * lead) / np.pi

    @cached_property
    def _similarities(self) -> Array:
        assert self._stored is not None
        return (self._stored.objects.astype(np.float32) @ self._stored.texts.T.astype(np.float32)).astype(
            float
        )

    @cached_property
    def _logits(self) -> Array:
        """[K, C] of each object being each thing of the vocabulary."""
        columns = [self._rows[label] for label in self._labels]
        return SHARPNESS * self._similarities[:, columns] - self._size_penalty(self._labels)

    @cached_property
    def _total(self) -> Array:
        return np.exp(self._logits).sum(axis=1)

    @cached_property
    def _extents_m(self) -> Array:
        levels = {number: grid.level_z for number, grid in enumerate(self._scene.floors)}
        rows = [
            (max(o.size[:2]), o.center[2] - levels.get(o.floor, 0), o.size[2]) for o in self._scene.objects
        ]
        length_m, middle_m, height_m = np.reshape(rows, (-1, 3)).T
        return np.column_stack([length_m, middle_m - height_m / 2, middle_m + height_m / 2])

    def _size_penalty(self, labels: list[str]) -> Array:
        usual = UsualSizes(labels)
        # Being too large counts less than for a label: the apples that are asked for may lie in a bowl.
        return np.minimum(3 * usual.too_large(self._extents_m), 3) + 4 * usual.incomplete(self._extents_m)

    def _embed(self, phrase: str) -> Array | None:
        if self._stored and phrase in self._rows:
            return self._stored.texts[self._rows[phrase]].astype(np.float32)
        if self._encoder is None:
            return None
        try:
            return self._encoder.embed_texts([phrase])[0]
        except MissingDependency:
            self._encoder = None  # a robot that only navigates has no model; asking again would be slow
            return None
