"""Sets of segments that are on their way to being objects."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_means, unit
from sage_nav.grounding.classes import Classes
from sage_nav.mapping.things.segments import Segments
from sage_nav.mapping.things.spans import extents_m, join_spans
from sage_nav.semantics.priors import FLAT

_DEPICTED_LOGITS = 4.0


@dataclass(frozen=True)
class Pieces:
    segments: Segments
    classes: Classes
    in_wall: Array  # [S] whether each segment is flush with a wall
    of_segment: Array  # [S] index of the piece, or -1
    sums: Array  # [K, D] of the unit embeddings from each way of looking at it

    def __len__(self) -> int:
        return len(self.sums)

    @property
    def of_node(self) -> Array:
        return self.of_segment[self.segments.of_node]

    @property
    def sizes(self) -> Array:
        return self.total(self.segments.sizes)

    @property
    def spans(self) -> Array:
        return join_spans(self.of_segment, self.segments.spans)

    def total(self, of_segments: Array) -> Array:
        """[K] sums of values [S]."""
        return np.bincount(self.of_segment + 1, of_segments)[1:]

    def logits(self, *, whole: bool) -> Array:
        """[K, C] as whole things, or as parts of them."""
        classes = self.classes
        judge = classes.logits_of_wholes if whole else classes.logits_of_parts
        return judge(unit(self.sums), extents_m(self.spans)) - _DEPICTED_LOGITS * self._only_as_pictures()

    def lead_over_structure(self) -> Array:
        """[K] logits by which each looks more like some whole thing than like a wall, floor or ceiling."""
        return self.classes.lead_over_structure(self.logits(whole=True))

    def is_depicted(self) -> Array:
        """[K] whether each looks most like a thing that it can only be a picture of."""
        best = (self.classes.likeness(unit(self.sums)) + self.classes.prior).argmax(axis=1)
        return self._only_as_pictures()[np.arange(len(self)), best]

    def _only_as_pictures(self) -> Array:
        """[K, C] pieces that are flush with a wall, and things that never are."""
        classes = self.classes
        is_flat = self.total(self.in_wall * self.segments.sizes) > 0.85 * self.sizes
        return np.outer(is_flat, classes.is_familiar & ~classes.among(FLAT) & ~classes.is_structure)

    def plus(self, embeddings: Array) -> Pieces:
        return replace(self, sums=self.sums + embeddings)

    def where(self, kept: Array) -> Pieces:
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        return replace(self, of_segment=numbers[self.of_segment], sums=self.sums[kept])

    def joined(self, clusters: Array) -> Pieces:
        """`clusters` [K] are numbered from 0 without gaps."""
        if not len(self):
            return self
        sums = group_means(clusters, self.sums, self.sizes)
        return replace(self, of_segment=np.append(clusters, -1)[self.of_segment], sums=sums)
