"""The slow half of tracking with a camera. A Look touches no tracker, so any thread may run it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sage_nav.geometry import Pose2D, View, invert
from sage_nav.localization.belief import Belief, Reading, firm_part
from sage_nav.localization.fixes import Fix, Guess, Lost
from sage_nav.localization.terrain import Terrain
from sage_nav.localization.trust import Trust, Verdict

if TYPE_CHECKING:
    from sage_nav.localization.visual import VisualLocalizer

_GAIT_M, _GAIT_RAD = 0.02, 0.04  # of the camera, beyond what the odometry knows
_WIDE_M = 0.12  # a belief that is looser than this is tried from several starts
_LOOSEST_M = 0.15
_MOST_LIFT_M, _MOST_TILT_RAD = 0.4, math.radians(25)
_PLANAR = np.ix_((0, 1, 5), (0, 1, 5))


class LookResult(NamedTuple):
    """What came of a Look."""

    look: Look
    verdict: Verdict
    reading: Reading | None = None
    trouble: str = ""
    twins: tuple[Pose2D, ...] = ()  # places of the base that a search could not tell apart


class Look(NamedTuple):
    view: View
    terrain: Terrain
    belief: Belief | None  # None: search the whole map
    trust: Trust  # names the hypothesis that was current; never read here

    def run(self, localizer: VisualLocalizer) -> LookResult:
        image, belief = self.view[:3], self.belief
        if belief is None:
            answer = localizer.search(*image)
        else:
            sigmas = belief.sigma_m + _GAIT_M, belief.sigma_rad + _GAIT_RAD
            follow = localizer.recover if belief.sigma_m > _WIDE_M else localizer.track
            map_from_base = belief.pose.matrix(self._floor_z(belief.pose))
            answer = follow(*image, Guess(map_from_base @ self.view.base_from_camera, *sigmas))
        return self._found(answer) if isinstance(answer, Fix) else self._missed(answer)

    def _found(self, fix: Fix) -> LookResult:
        map_from_base = fix.map_from_camera @ invert(self.view.base_from_camera)
        pose = Pose2D.from_matrix(map_from_base)
        lift_m = map_from_base[2, 3] - self._floor_z(pose)
        is_upright = map_from_base[2, 2] > math.cos(_MOST_TILT_RAD)
        if abs(lift_m) > _MOST_LIFT_M or not is_upright:
            trouble = "the view fits only with the robot off this floor; check the camera's mount"
            return LookResult(self, Verdict.CONTRADICTS, trouble=trouble)
        to_base = np.eye(6)  # a turn of the camera swings the base round it
        to_base[:3, 3:] = np.cross(np.eye(3), map_from_base[:3, 3] - fix.map_from_camera[:3, 3]).T
        covariance = (to_base @ fix.covariance @ to_base.T)[_PLANAR]
        information, _ = firm_part(np.linalg.inv(covariance), _LOOSEST_M)
        confirms = fix.is_distinct and np.linalg.matrix_rank(information, tol=1.0) == 3
        return LookResult(self, Verdict.CONFIRMS if confirms else Verdict.AGREES, Reading(pose, information))

    def _missed(self, lost: Lost) -> LookResult:
        twins = tuple(Pose2D.from_matrix(pose @ invert(self.view.base_from_camera)) for pose in lost.twins)
        return LookResult(
            self, Verdict.CONTRADICTS if lost.contradicts else Verdict.UNSURE, None, lost.reason, twins
        )

    def _floor_z(self, pose: Pose2D) -> float:
        cell = self.terrain.frame.cell_of(pose[:2])
        floor_z = self.terrain.floor_z[tuple(cell)] if self.terrain.frame.contains(cell) else math.nan
        return self.terrain.level_z if math.isnan(floor_z) else float(floor_z)
