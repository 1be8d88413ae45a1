"""What the Guide makes of an instruction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array
from sage_nav.grounding import Candidate
from sage_nav.navigator.status import Code
from sage_nav.scene import Region, SceneObject


@dataclass(frozen=True, eq=False)
class Leg:
    target: SceneObject | Region | None  # None for a bare point
    name: str  # as the robot says it: "the sofa in the lounge"
    path: Array  # [N, 3] x, y, yaw


@dataclass(frozen=True, eq=False)
class Answer:
    status: Code
    message: str
    candidates: tuple[Candidate, ...] = ()  # best first: for the errand's subject, or the step that failed
    legs: tuple[Leg, ...] = ()  # of a plan that is `ok`, in order; each starts where the last one ends

    @property
    def target(self) -> SceneObject | Region | None:
        """Where the path ends."""
        return self.legs[-1].target if self.legs else None

    @property
    def path(self) -> Array | None:
        return np.vstack([leg.path for leg in self.legs]) if self.legs else None
