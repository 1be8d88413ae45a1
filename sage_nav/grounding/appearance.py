"""Matches words to objects by how they look, through the embeddings that the map stores."""

from __future__ import annotations

import logging
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import softmax

from sage_nav.errors import MissingDependency
from sage_nav.geometry import Array
from sage_nav.grounding.classes import Classes, object_extents_m
from sage_nav.grounding.glimpsed import is_glimpse
from sage_nav.language import vocabulary
from sage_nav.language.sizes import UsualSizes
from sage_nav.language.words import singular
from sage_nav.scene import SceneMap
from sage_nav.semantics import SHARPNESS, Encoder, UnnamedEncoder, encoder_of_map
from sage_nav.settings import Device, Settings

# Two things speak for a match: odds against the rest of the vocabulary, which say that nothing fits better,
# and a likeness of its own, which says that anything fits at all. At these values it is a toss-up.
_EVEN_LOG_ODDS, _EVEN_LOGIT = -2.3, 9.5
_ODDS_SHARE = 0.35
_LEAST_LOG_ODDS = -1.3
_GLIMPSE_DOUBT = 0.7  # of so many glimpses, some resemble anything by chance
_LARGE_M = np.array([1.2, 0, 0])
_SAME_THING_M, _MOST_GLIMPSES = 0.7, 20
_log = logging.getLogger(__name__)


class Appearance:
    """Scores run from 0 to 1 for each object of the map; from 0.5 it counts as a match."""

    def __init__(self, scene: SceneMap, settings: Settings) -> None:
        stored = scene.embeddings
        self._scene = scene
        self._texts = dict(zip(stored.phrases, stored.texts, strict=True)) if stored else {}
        self._encoder = _encoder(stored.encoder, settings.encoder, settings.device) if stored else None
        self._is_glimpse = np.array([is_glimpse(item) for item in scene.objects], bool)

    def match(self, phrase: str) -> Array | None:
        """None if the map has no embeddings, or the phrase needs a model that is not there."""
        if not self._texts or (contest := self._contest(phrase)) is None:
            return None
        likeness, log_odds = contest
        evidence = _ODDS_SHARE * (log_odds - _EVEN_LOG_ODDS) + (1 - _ODDS_SHARE) * (likeness - _EVEN_LOGIT)
        evidence += _credit_for_blur(phrase) - _GLIMPSE_DOUBT * self._is_glimpse
        scores = self._once_each(np.where(self._is_seen, 0.5 + 0.5 * np.tanh(evidence / 8), 0.0))
        # Likeness ranks best, but a microwave is much like an oven: some match must also hold its own.
        best = scores.max(initial=0)
        if best >= 0.5 and not ((scores >= 0.5) & (log_odds > _LEAST_LOG_ODDS)).any():
            return scores * 0.49 / best
        return scores

    def attribute(self, word: str, noun: str) -> Array | None:
        """A material is set against the other materials, any other word against the bare noun."""
        materials = [material for material in vocabulary().materials if material in self._texts]
        if word in materials:
            cosines = self._looks @ self._stored_texts(materials).T
            own = materials.index(word)
            lead = cosines[:, own] - np.quantile(np.delete(cosines, own, axis=1), 0.85, axis=1)
        else:
            described, bare = self._embed(f"{word} {noun}"), self._embed(noun)
            if described is None or bare is None:
                return None
            lead = self._looks @ (described - bare)
        return 0.5 + np.arctan(SHARPNESS * lead.astype(float)) / np.pi

    def color(self, name: str) -> Array | None:
        """[K] the probability of a colour among colours. The encoder allows for the light."""
        return self._colors.get(name)

    def _contest(self, phrase: str) -> tuple[Array, Array] | None:
        """[K] each object's logit for the phrase, and [K] its log odds against all else that it could be."""
        known = vocabulary()
        named = known.object_named(phrase)
        columns = self._columns([entry.label for entry in (named, *known.objects_of_kind(phrase)) if entry])
        own = [self._logits[:, columns]]
        if singular(noun := phrase.rpartition(" ")[2]) != noun:  # a heap of apples has any size
            own = [self._classes.likeness(self._looks)[:, columns].astype(float)]
        own_odds = np.exp(own[0] + self._classes.prior[columns]).sum(axis=1)
        stand_ins: tuple[str, ...] = ()
        if not columns or (named and named.label not in self._texts):
            named = named or known.object_named(noun)
            stand_ins = named.like if named else ()
            if (text := self._embed(phrase)) is not None:
                penalty = self._size_penalty(UsualSizes([named.label if named else ""]))
                own.append(SHARPNESS * (self._looks @ text[:, None]).astype(float) - penalty)
                own_odds += np.exp(own[-1][:, 0])
            elif not columns:
                return None
        # "Table" is no rival of "dining table".
        allies = {*columns, *self._columns([named.label, *named.kinds, *stand_ins] if named else [])}
        rival_odds = np.maximum(self._all_odds - self._odds(sorted(allies)), 1e-9)
        return np.hstack(own).max(axis=1), np.log(own_odds / rival_odds)

    def _once_each(self, scores: Array) -> Array:
        """Of the glimpses only the best count, and none that lies beside a better match."""
        kept = ~self._is_glimpse
        best_first = np.flatnonzero(self._is_glimpse)[np.argsort(-scores[self._is_glimpse])]
        for row in best_first[:_MOST_GLIMPSES]:
            better = np.flatnonzero(kept & (scores >= scores[row]))
            gaps_m = np.linalg.norm(self._centers[better] - self._centers[row], axis=1)
            kept[row] = (gaps_m > _SAME_THING_M + self._extents_m[better, 0] / 2).all()
        return scores * kept

    def _columns(self, labels: list[str]) -> list[int]:
        return [self._classes.labels.index(label) for label in labels if label in self._classes.labels]

    def _odds(self, columns: list[int] | slice) -> Array:
        return np.exp(self._logits[:, columns] + self._classes.prior[columns]).sum(axis=1)

    @cached_property
    def _colors(self) -> dict[str, Array]:
        if not (colors := [color for color in vocabulary().colors if color in self._texts]):
            return {}
        logits = SHARPNESS * (self._stored_texts(colors) @ self._looks.T)
        return dict(zip(colors, softmax(logits, axis=0), strict=True))

    @cached_property
    def _all_odds(self) -> Array:
        return self._odds(slice(None))

    @cached_property
    def _looks(self) -> Array:
        assert self._scene.embeddings is not None
        return self._scene.embeddings.objects.astype(np.float32)

    @cached_property
    def _is_seen(self) -> Array:
        return np.count_nonzero(self._looks, axis=1) > 0

    @cached_property
    def _centers(self) -> Array:
        return np.reshape([item.center for item in self._scene.objects], (-1, 3))

    @cached_property
    def _classes(self) -> Classes:
        return Classes(
            [entry for entry in vocabulary().objects if entry.label in self._texts], self._stored_texts
        )

    @cached_property
    def _logits(self) -> Array:
        """[K, C] of each object being each thing of the vocabulary."""
        return self._classes.likeness(self._looks) - self._size_penalty(self._classes.sizes)

    @cached_property
    def _extents_m(self) -> Array:
        return object_extents_m(self._scene)

    def _size_penalty(self, usual: UsualSizes) -> Array:
        # Being too large counts less than for a label: the apples that are asked for may lie in a bowl.
        return np.minimum(3 * usual.too_large(self._extents_m), 2) + 4 * usual.incomplete(self._extents_m)

    def _stored_texts(self, phrases: list[str]) -> Array:
        texts = np.array([self._texts[phrase] for phrase in phrases], np.float32)
        return texts.reshape(len(phrases), self._looks.shape[1])

    def _embed(self, phrase: str) -> Array | None:
        if phrase in self._texts:
            return self._stored_texts([phrase])[0]
        if self._encoder is None:
            return None
        try:
            return self._encoder.embed_texts([phrase])[0]
        except MissingDependency as error:
            _log.log(logging.WARNING if isinstance(error, UnnamedEncoder) else logging.DEBUG, error)
            self._encoder = None  # a robot that only navigates has no model; asking again would be slow
            return None


@lru_cache(maxsize=1)
def _encoder(name: str, named_in_settings: str, device: Device) -> Encoder:
    """All views of a map share one model."""
    return encoder_of_map(name, Settings(encoder=named_in_settings, device=device))


def _credit_for_blur(phrase: str) -> float:
    """Logits, from 0 for furniture to 2 for a mug: the smaller a thing, the less a frame shows of it."""
    named = vocabulary().object_named(phrase) or vocabulary().object_named(phrase.rpartition(" ")[2])
    return min(float(UsualSizes([named.label]).too_large(_LARGE_M)[0]), 2.0) if named else 0.0
