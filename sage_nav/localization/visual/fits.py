"""Poses on trial: each is aligned at one level of detail, and the best go on to the next."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from sage_nav.geometry import Array
from sage_nav.localization.visual.alignment import after_step, align
from sage_nav.localization.visual.evidence import Evidence, weigh
from sage_nav.localization.visual.pyramid import Level

_MOST_STEPS = (6, 20, 30, 20)  # by level, finest first
# Against shifts and against turns. A coarse image tells the two apart badly, so there the camera turns first.
_STIFFNESS = np.repeat([(3.0, 3.0), (1.0, 1.0), (2.0, 2.0), (20.0, 3.0)], 3, axis=1)
_SLIDES_M = (-0.6, -0.3, 0.3, 0.6)
_SAME_POSE_M, _SAME_POSE_RAD = 0.1, 0.05


class Trial(NamedTuple):
    patches: dict[int, Array]  # by level, of a view from near this pose
    camera_from_map: Array


class Fit(NamedTuple):
    patches: dict[int, Array]
    camera_from_map: Array
    evidence: Evidence


def improve(trial: Trial | Fit, pyramid: list[Level], level: int) -> Trial:
    patches, start = trial.patches, trial.camera_from_map
    return Trial(patches, align(patches[level], pyramid[level], start, _STIFFNESS[level], _MOST_STEPS[level]))


def judge(trial: Trial, pyramid: list[Level], level: int) -> Fit:
    return Fit(*trial, weigh(trial.patches[level], pyramid[level], trial.camera_from_map))


def narrow(trials: Iterable[Trial | Fit], pyramid: list[Level], level: int, keep: int) -> list[Fit]:
    """The best distinct fits at this level, best first."""
    fits = [judge(improve(trial, pyramid, level), pyramid, level) for trial in trials]
    kept: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: -fit.evidence.score):
        if not any(
            is_within(fit.camera_from_map, k.camera_from_map, _SAME_POSE_M, _SAME_POSE_RAD) for k in kept
        ):
            kept.append(fit)
        if len(kept) == keep:
            break
    return kept


def challenge(fits: list[Fit], pyramid: list[Level]) -> list[Fit]:
    """Adds fits that start to either side of the best, along the direction that it fixes least.

    They find the true pose beside a partial fit, or show that the view fits all along a wall.
    """
    patches, pose, evidence = fits[0]
    covariance = evidence.covariance()
    variances, directions = np.linalg.eigh(covariance[:3, :3])
    step = covariance[:, :3] @ directions[:, -1] / variances[-1]  # a metre, and the turn that goes with it
    slid = [Trial(patches, after_step(pose, distance_m * step)) for distance_m in _SLIDES_M]
    slid_fits = narrow((improve(trial, pyramid, 2) for trial in slid), pyramid, level=1, keep=len(slid))
    return sorted(fits + slid_fits, key=lambda fit: -fit.evidence.score)


def motions(shifts_m: ArrayLike = (0, 0, 0), turns_rad: ArrayLike = (0, 0, 0)) -> Array:
    """[N, 4, 4] from shifts [N, 3] or rotation vectors [N, 3]."""
    shifts_m, turns_rad = np.broadcast_arrays(shifts_m, turns_rad)
    moves = np.tile(np.eye(4), (len(shifts_m), 1, 1))
    moves[:, :3, :3], moves[:, :3, 3] = Rotation.from_rotvec(np.array(turns_rad, float)).as_matrix(), shifts_m
    return moves


def is_within(a_from_map: Array, b_from_map: Array, distance_m: float, angle_rad: float) -> bool:
    a_from_b = a_from_map[:3, :3] @ b_from_map[:3, :3].T
    shift = a_from_map[:3, 3] - a_from_b @ b_from_map[:3, 3]
    return shift @ shift <= distance_m**2 and a_from_b.trace() >= 1 + 2 * math.cos(min(angle_rad, math.pi))
