"""Metres for a reconstruction that has no unit."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sage_nav.capture.video.footage import Stream
from sage_nav.capture.video.marks import Distance, Mark, read_distance
from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.mapping.video.views import Views
from sage_nav.scene.disk.manifest import ScaleSource

_HAND_HELD_M = 1.4  # on the low side, so that gaps come out too narrow more often than too wide
_HEIGHTS_M = (0.1, 4.0)
_log = logging.getLogger(__name__)


class Scale(NamedTuple):
    m_per_unit: float
    camera_height_m: float  # stated, or following from what was


@dataclass(frozen=True)
class Yardstick:
    """What is known of the footage's size."""

    source: ScaleSource
    camera_height_m: float = _HAND_HELD_M
    distance: Distance | None = None

    @classmethod
    def stated(
        cls, streams: Sequence[Stream], camera_height_m: float | None, distance: str | None
    ) -> Yardstick:
        if camera_height_m is None and distance is None:
            if streams[0].has_metres:
                return cls("poses")
            _log.warning(
                f"colour alone does not tell sizes, so the camera is taken to be {_HAND_HELD_M:g} m over the "
                "floor. For a map that a real robot may drive on, give --camera-height or --distance"
            )
            return cls("assumed")
        if camera_height_m is None:
            return cls("distance", distance=read_distance(str(distance), streams))
        if distance is not None:
            raise BadInput("give --camera-height or --distance, not both")
        if not _HEIGHTS_M[0] <= camera_height_m <= _HEIGHTS_M[1]:
            raise BadInput("--camera-height is in metres, from {:g} to {:g}".format(*_HEIGHTS_M))
        return cls("camera_height", camera_height_m)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.distance.ends if self.distance else ()

    def measure(self, views: Views, eyes: Array) -> Scale:
        """`eyes` [N, 3] are the views' places, with z over the lowest floor."""
        streams = np.array([still.stream for still in views.stills])
        heights = eyes[streams == streams[0], 2]
        downstairs = heights < 1.6 * np.percentile(heights, 10)
        height = float(np.median(heights[downstairs])) if downstairs.any() else 0.0
        if self.distance:
            apart = math.dist(*(_place_of(mark, views, eyes) for mark in self.marks))
            m_per_unit = self.distance.metres / max(apart, 1e-9)
        elif self.source == "poses":
            m_per_unit = 1.0
        elif streams[0]:
            raise BadInput(
                "the camera's height is that of the first stream, of which no frame could be placed"
            )
        else:
            m_per_unit = self.camera_height_m / max(height, 1e-9)
        if not 0.99 * _HEIGHTS_M[0] < (height_m := height * m_per_unit) < 1.01 * _HEIGHTS_M[1]:
            raise BadInput(
                f"by the {self.source.replace('_', ' ')} given, the camera was {height_m:.3g} m high: "
                "check that, or give --camera-height"
            )
        return Scale(m_per_unit, height_m)


def _place_of(mark: Mark, views: Views, eyes: Array) -> Array:
    for still, eye in zip(views.stills, eyes, strict=True):
        if mark in still.marks:
            return eye
    raise BadInput(f"--distance names {mark.text}, which could not be placed: measure from another spot")
