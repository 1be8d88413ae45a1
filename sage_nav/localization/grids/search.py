"""Rough places for one outline on another: at each turn, every shift is scored at once by FFT."""

from __future__ import annotations

import math

import numpy as np
import scipy

from sage_nav.geometry import Array, GridFrame, Pose2D, wrap_angle
from sage_nav.localization.grids.outline import Outline

_FINEST_M = 0.15
_RADIUS_CELLS, _MOST_CELLS = 50, 1_000_000  # of the turned outline; of the other
_PEAKS_A_TURN = 4
_APART_CELLS = 4
_CONFLICT = 1.0  # the cost of a claim in empty space, where a claim on a face earns 1


def rough_fits(a: Outline, b: Outline, count: int) -> list[Pose2D]:
    """Distinct `a_from_b`, likeliest first."""
    if _disc(b)[1] > _disc(a)[1]:  # turning the smaller takes fewer steps
        return [pose.inverse() for pose in rough_fits(b, a, count)]
    center, radius_m = _disc(b)
    extent_m = np.ptp(a.faces, axis=0) + 2 * radius_m
    cell_m = max(_FINEST_M, radius_m / _RADIUS_CELLS, math.sqrt(extent_m.prod() / _MOST_CELLS))
    reach = math.ceil(radius_m / cell_m) + 2
    left, bottom = center - (reach + 0.5) * cell_m
    b_frame = GridFrame(left, bottom, cell_m, 2 * reach + 1, 2 * reach + 1)
    a_frame = GridFrame.covering(a.faces, cell_m, margin_m=2 * cell_m)
    size = [scipy.fft.next_fast_len(side + 2 * reach, real=True) for side in a_frame.shape]
    a_spectra, b_layers = scipy.fft.rfft2(_layers(a, a_frame), size), _layers(b, b_frame)[::-1]

    peaks = []
    for yaw in np.linspace(-math.pi, math.pi, 4 * math.ceil(1.25 * reach), endpoint=False).tolist():
        # Half a turn more makes the convolution a correlation.
        b_spectra = scipy.fft.rfft2([_turned(layer, yaw + math.pi) for layer in b_layers], size)
        for score, cell in _peaks(scipy.fft.irfft2((a_spectra * b_spectra).sum(axis=0), size)):
            x, y = a_frame.center_of(cell - reach).tolist()
            peaks.append((score, Pose2D(x, y, yaw)))
    places = _distinct([place for _, place in sorted(peaks, reverse=True)], cell_m, reach, count)
    return [place.compose(Pose2D(*(-center).tolist())) for place in places]


def _disc(outline: Outline) -> tuple[Array, float]:
    """The centre and radius that hold all but stray points, such as returns through a window."""
    center = np.percentile(outline.faces, (1, 99), axis=0).mean(axis=0)
    return center, float(np.percentile(np.linalg.norm(outline.faces - center, axis=1), 99))


def _layers(outline: Outline, frame: GridFrame) -> Array:
    """[2, rows, cols]: where it has claims, and what a claim of the other earns at each cell."""
    cells = frame.cell_of(outline.claims)
    claims = np.zeros(frame.shape)
    claims[tuple(cells[frame.contains(cells)].T)] = 1
    centers = frame.center_of(np.indices(frame.shape).reshape(2, -1).T)
    nearness = np.exp(-((outline.distances_m(centers, 3 * frame.resolution_m) / frame.resolution_m) ** 2) / 2)
    earnings = nearness - _CONFLICT * (1 - nearness) * outline.is_empty_at(centers)
    return np.array([claims, earnings.reshape(frame.shape)], np.float32)


def _turned(image: Array, yaw: float) -> Array:
    """Anticlockwise in the map's axes, about its middle."""
    cos, sin, middle = math.cos(yaw), math.sin(yaw), (np.array(image.shape) - 1) / 2
    back = np.array([[cos, -sin], [sin, cos]])
    return scipy.ndimage.affine_transform(image, back, middle - back @ middle, order=1)


def _peaks(scores: Array) -> list[tuple[float, Array]]:
    peaks = []
    for _ in range(_PEAKS_A_TURN):
        cell = np.array(np.unravel_index(scores.argmax(), scores.shape))
        peaks.append((float(scores[tuple(cell)]), cell))
        (top, left), (bottom, right) = np.maximum(cell - _APART_CELLS, 0), cell + _APART_CELLS + 1
        scores[top:bottom, left:right] = -np.inf
    return peaks


def _distinct(places: list[Pose2D], cell_m: float, reach: int, count: int) -> list[Pose2D]:
    kept: list[Pose2D] = []
    for place in places:
        gaps = (
            max(math.dist(place[:2], k[:2]) / cell_m, abs(wrap_angle(place.yaw - k.yaw)) * reach / 2)
            for k in kept
        )
        if len(kept) < count and all(gap > _APART_CELLS for gap in gaps):
            kept.append(place)
    return kept
