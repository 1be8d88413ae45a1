"""The vocabulary's things as classes that an embedding can be put in."""

from __future__ import annotations

import numpy as np
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.language import vocabulary
from sage_nav.semantics import SHARPNESS, Encoder


class Classes:
    def __init__(self, encoder: Encoder) -> None:
        self.entries = vocabulary().objects
        self._texts = encoder.embed_texts([entry.label for entry in self.entries])
        self._is_structure = np.array([entry.structure for entry in self.entries])

    def probabilities(self, embeddings: Array, softening: float = 1.0) -> Array:
        """[..., C]"""
        return softmax(embeddings @ self._texts.T * (SHARPNESS / softening), axis=-1)

    def lead_over_structure(self, embeddings: Array) -> Array:
        """[...] how much more like some thing than like a wall, floor or ceiling, in cosine."""
        similarity = embeddings @ self._texts.T
        return similarity[..., ~self._is_structure].max(-1) - similarity[..., self._is_structure].max(-1)

    def share_of(self, embeddings: Array, label: str) -> Array:
        """[...] the probability of a label and of its kinds."""
        chosen = [label == entry.label or label in entry.kinds for entry in self.entries]
        return self.probabilities(embeddings)[..., chosen].sum(axis=-1)

    def best_thing(self, embedding: Array) -> tuple[str, float]:
        probabilities = np.where(self._is_structure, 0, self.probabilities(embedding))
        return self.entries[probabilities.argmax()].label, float(probabilities.max())
