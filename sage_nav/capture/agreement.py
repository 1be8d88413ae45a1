"""Compares depth between nearby frames: a check of units and conventions, and a measure of noise."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sage_nav.capture.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, invert, transform_points

_PAIRS = 16
_STRIDE_PX = 6
_BASELINE_M = 0.5
_AGREES, _SAME_SURFACE = 0.02, 0.08  # of the depth
_INDOOR_DEPTH_M = (0.2, 20.0)
_FLIP_Y_AND_Z = np.diag([1.0, -1.0, -1.0, 1.0])
_Pair = tuple[Frame, Frame]


def check_agreement(capture: Capture) -> None:
    """Raises BadInput, with the likely cause, if depth and poses do not describe one rigid scene."""
    pairs = _pairs(capture)
    readings = np.concatenate([frame.depth_m[frame.depth_m > 0] for pair in pairs for frame in pair])
    if not len(readings):
        raise BadInput("the depth images hold no readings; is depth in the wrong unit?")
    units, median_m = capture.depth_units_per_m, float(np.median(readings))
    if not _INDOOR_DEPTH_M[0] < median_m < _INDOOR_DEPTH_M[1]:
        raise BadInput(
            f"depth seems to be in the wrong unit: at {units:g} units per metre the median depth is "
            f"{median_m:.3g} m; give the right number with --depth-scale"
        )
    as_given = _agreement(pairs)
    suspects = {
        "the poses seem to be world-to-camera; they must be camera-to-world": _agreement(
            [(_inverted(a), _inverted(b)) for a, b in pairs]
        ),
        "the poses seem to use OpenGL camera axes; they must have x right, y down, z forward": _agreement(
            [(_flipped(a), _flipped(b)) for a, b in pairs]
        ),
    }
    for other in {100, 256, 500, 1000, 2000, 4000, 5000, 6553.5, 10000} - {units}:
        cause = f"depth seems to be in the wrong unit; try --depth-scale {other:g} (units per metre)"
        suspects[cause] = _agreement(
            [(_scaled(a, units / other), _scaled(b, units / other)) for a, b in pairs]
        )
    cause = max(suspects, key=suspects.__getitem__)
    if suspects[cause] < max(as_given + 0.1, 0.25):
        if as_given >= 0.15:
            return
        cause = "check that poses are in metres and in the images' order, the depth unit, and the intrinsics"
    raise BadInput(f"only {as_given:.0%} of the depth agrees between nearby frames: {cause}")


def depth_noise_m(capture: Capture) -> float:
    """The typical distance between two frames' readings of one surface, pose error included."""
    errors = np.concatenate([_errors(*pair) for pair in _pairs(capture)])
    same_surface = errors[errors[:, 0] < _SAME_SURFACE * errors[:, 1], 0]
    return float(np.median(same_surface)) if len(same_surface) else 0.01


def _pairs(capture: Capture) -> list[_Pair]:
    """Frames that look the same way, from far enough apart that a wrong unit shows."""
    positions, rotations = capture.world_from_camera[:, :3, 3], capture.world_from_camera[:, :3, :3]
    pairs = []
    for first in np.unique(np.linspace(0, len(capture) - 1, _PAIRS).astype(int)):
        apart_m = np.linalg.norm(positions - positions[first], axis=1)
        misfit = np.abs(apart_m - _BASELINE_M) + np.linalg.norm(rotations - rotations[first], axis=(1, 2)) / 2
        misfit[first] = np.inf
        pairs.append((capture[first], capture[misfit.argmin()]))
    return pairs


def _errors(a: Frame, b: Frame) -> Array:
    """[N, 2] the depth error and the depth, for the points of `a` that land on a reading of `b`."""
    depth_m = a.depth_m[::_STRIDE_PX, ::_STRIDE_PX]
    points_a = (a.intrinsics.rays()[::_STRIDE_PX, ::_STRIDE_PX] * depth_m[..., None])[depth_m > 0]
    points_b = transform_points(invert(b.world_from_camera) @ a.world_from_camera, points_a)
    points_b = points_b[points_b[:, 2] > 1e-3]
    pixels = np.rint(b.intrinsics.project(points_b)).astype(np.int64)
    inside = ((pixels >= 0) & (pixels < (b.intrinsics.width, b.intrinsics.height))).all(axis=1)
    seen_m = b.depth_m[pixels[inside, 1], pixels[inside, 0]]
    return np.column_stack([np.abs(seen_m - points_b[inside, 2]), seen_m])[seen_m > 0]


def _agreement(pairs: list[_Pair]) -> float:
    errors = np.concatenate([_errors(*pair) for pair in pairs])
    return float(np.mean(errors[:, 0] < _AGREES * errors[:, 1])) if len(errors) > 100 else 0.0


def _inverted(frame: Frame) -> Frame:
    return replace(frame, world_from_camera=invert(frame.world_from_camera))


def _flipped(frame: Frame) -> Frame:
    return replace(frame, world_from_camera=frame.world_from_camera @ _FLIP_Y_AND_Z)


def _scaled(frame: Frame, factor: float) -> Frame:
    return replace(frame, depth_m=frame.depth_m * factor)
