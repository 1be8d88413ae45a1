"""The vocabulary's things as classes that an embedding can be put in."""

from __future__ import annotations

import numpy as np
from scipy.special import softmax

from sage_nav.geometry import Array
from sage_nav.language import vocabulary
from sage_nav.language.sizes import UsualSizes
from sage_nav.semantics import SHARPNESS, Encoder

_TOO_LARGE_LOGITS, _INCOMPLETE_LOGITS = 6.0, 4.0


class Classes:
    def __init__(self, encoder: Encoder) -> None:
        self._entries = vocabulary().objects
        self.labels = [entry.label for entry in self._entries]
        self.sizes = UsualSizes(self.labels)
        self._texts = encoder.embed_texts(self.labels)
        self._is_structure = np.array([entry.structure for entry in self._entries])

    def logits_of_parts(self, embeddings: Array, extents_m: Array) -> Array:
        """[N, C]. A part may be smaller than its thing, but not larger."""
        return SHARPNESS * embeddings @ self._texts.T - _TOO_LARGE_LOGITS * self.sizes.too_large(extents_m)

    def logits_of_wholes(self, embeddings: Array, extents_m: Array) -> Array:
        return self.logits_of_parts(embeddings, extents_m) - _INCOMPLETE_LOGITS * self.sizes.incomplete(
            extents_m
        )

    def lead_over_structure(self, logits: Array) -> Array:
        """[N] how much more like some thing than like a wall, floor or ceiling."""
        return logits[:, ~self._is_structure].max(axis=1) - logits[:, self._is_structure].max(axis=1)

    def share_of(self, logits: Array, label: str) -> Array:
        """[N] the probability of a label and of its kinds."""
        chosen = [label == entry.label or label in entry.kinds for entry in self._entries]
        return softmax(logits, axis=1)[:, chosen].sum(axis=1)

    def best_thing(self, logits: Array) -> tuple[str, float]:
        """The label for one row of logits, and its probability."""
        probabilities = np.where(self._is_structure, 0, softmax(logits))
        return self.labels[probabilities.argmax()], float(probabilities.max())
