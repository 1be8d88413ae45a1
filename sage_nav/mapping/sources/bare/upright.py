"""Finds up and the floor among surfaces, and says when their size is not that of a building."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.geometry.groups import unit
from sage_nav.mapping.sources.bare.facets import Sample, core_of, even_sample
from sage_nav.splats import Gaussians
from sage_nav.worlds.reading import HEIGHT_RANGE_M, WIDTH_RANGE_M, nearest_axis, world_from_up

_STOREY_RANGE_M, _USUAL_STOREY_M = (1.5, 6.0), 2.6
_PARALLEL, _NEARLY = math.cos(math.radians(15)), math.cos(math.radians(30))
_OUTER_PLANE, _INNER_PLANE = 0.15, 0.5  # of the largest: what may be a floor or ceiling, outermost or not
_USUAL_UP = np.array([(0, 0, 1), (0, 1, 0), (0, -1, 0)])
_LEAST_STANDING, _LEAST_LEAD = 0.08, 0.2
_LOWEST_CEILING_M = 2.25
_AS_IT_IS_RAD, _AS_IT_IS_M = 0.003, 0.01


class Floor(NamedTuple):
    level_from_source: Array  # [4, 4] rigid: z is up, and the lowest floor is at z = 0
    roughness_m: float  # a standard deviation


def find_floor(discs: Gaussians, up: str | None, *, is_scaled: bool) -> Floor:
    """`up` names the axis that is roughly up. `is_scaled` means that a person has given the scale."""
    core, radius_m = core_of(discs)
    sample = even_sample(discs.take(core), float(np.clip(0.08, radius_m / 200, radius_m / 30)))
    if len(sample.points) < 100:
        raise BadInput("the Gaussians form no surfaces, so there is no floor to find; check --scale")
    if up is None:
        direction, rival = _guess_up(sample)
    else:
        direction, rival = _commonest_axis(sample.normals, world_from_up(up)[2, :3]), None
    floor = _fit_floor(sample, direction)
    _check_size(sample, floor, is_scaled)
    if rival is not None:
        first, second = nearest_axis(direction), nearest_axis(rival)
        raise BadInput(f"cannot tell which way is up: give --up, most likely {first} or {second}")
    return floor


def planes_along(sample: Sample, axis: Array) -> tuple[Array, Array]:
    """The levels, rising, of the large planes across an axis, and the number of points in each."""
    levels_m, step_m = (sample.points @ axis)[np.abs(sample.normals @ axis) > _PARALLEL], sample.spacing_m
    if not len(levels_m):
        return np.zeros(1), np.zeros(1)
    counts, edges = np.histogram(
        levels_m, np.arange(levels_m.min() - 2 * step_m, levels_m.max() + 3 * step_m, step_m / 2)
    )
    areas = np.convolve(counts, [0.5, 0.9, 1, 0.9, 0.5], "same")
    peaks = (areas == ndimage.maximum_filter1d(areas, 7)) & (areas >= _OUTER_PLANE * areas.max())
    return edges[:-1][peaks] + step_m / 4, areas[peaks]


def _guess_up(sample: Sample) -> tuple[Array, Array | None]:
    """Of the six directions along a building's axes: floors are large and close together, and bear things.

    The second is a rival that fits about as well, if there is one.
    """
    first = _commonest_axis(sample.normals)
    across = sample.normals[np.abs(sample.normals @ first) < 0.2]
    second = _commonest_axis(across) if len(across) else np.eye(3)[np.abs(first).argmin()]
    third = unit(np.cross(first, second))

    def score(up: Array) -> float:
        height_m = max(np.ptp(np.percentile(sample.points @ up, [2, 98])), sample.spacing_m)
        flatness = math.log((_slabs(sample, up)[1].sum() + 1) / height_m)
        is_usual, is_low = (_USUAL_UP @ up).max() > _NEARLY, height_m < _LOWEST_CEILING_M
        # Capped, since all of a scan that has only one wall stands on that wall.
        return flatness + 2.5 * min(_standing(sample, up), 0.6) + 0.4 * is_usual - 0.8 * is_low

    ups = [sign * axis for axis in (first, np.cross(third, first), third) for sign in (1, -1)]
    scores = np.array([score(up) for up in ups])
    best, next_best = np.argsort(-scores)[:2]
    is_sure = (
        scores[best] - scores[next_best] > _LEAST_LEAD and _standing(sample, ups[best]) > _LEAST_STANDING
    )
    return ups[best], None if is_sure else ups[next_best]


def _commonest_axis(normals: Array, near: Array | None = None) -> Array:
    if near is not None:
        normals = normals[np.abs(normals @ near) > _NEARLY]
        if not len(normals):
            raise BadInput("no surface lies across the axis given with --up, so there is no floor")
    normals = normals[:: len(normals) // 20_000 + 1]
    seeds = normals[:: len(normals) // 200 + 1]
    axis = seeds[(np.abs(seeds @ normals.T) > _PARALLEL).sum(axis=1).argmax()]
    for cone_deg in (20, 15, 10):
        along = normals @ axis
        axis = unit(np.sign(along) * (np.abs(along) > math.cos(math.radians(cone_deg))) @ normals)
    return axis if near is None else axis * np.sign(axis @ near)


def _slabs(sample: Sample, axis: Array) -> tuple[Array, Array]:
    """The planes that may be floors and ceilings: a bed is neither, unless it is outermost."""
    levels_m, areas = planes_along(sample, axis)
    chosen = areas >= _INNER_PLANE * areas.max()
    chosen[[0, -1]] = True
    return levels_m[chosen], areas[chosen]


def _standing(sample: Sample, up: Array) -> float:
    """From -1 to 1. Table tops are nearer the slab below than the one above, and nothing is under all."""
    slabs_m, areas = _slabs(sample, up)
    levels_m, margin_m = sample.points @ up, 2.5 * sample.spacing_m
    over = np.searchsorted(slabs_m, levels_m)
    below_m, above_m = levels_m - np.r_[-1e30, slabs_m][over], np.r_[slabs_m, 1e30][over] - levels_m
    tells = (np.abs(sample.normals @ up) > _NEARLY) | (over == 0) | (over == len(slabs_m))
    tells &= np.minimum(below_m, above_m) > margin_m
    votes = (above_m - below_m)[tells] / (above_m + below_m)[tells]
    at_origin = np.abs(slabs_m[[0, -1]]) < sample.spacing_m  # whoever levels a scene puts its floor there
    return float(votes.sum() / (len(votes) + 0.05 * areas.max() + 1) + 0.15 * (at_origin @ (1, -1)))


def _fit_floor(sample: Sample, up: Array) -> Floor:
    level = sample.points[np.abs(sample.normals @ up) > _PARALLEL]
    height_m, roughness_m = float(planes_along(sample, up)[0][0]), 0.0
    for band in (2, 1, 0.5):
        on_floor = level[np.abs(level @ up - height_m) < band * sample.spacing_m]
        if len(on_floor) < 30:
            raise BadInput("no floor was found among the Gaussians; check --up and --scale")
        variances, axes = np.linalg.eigh(np.cov(on_floor.T))
        if variances[1] > (3 * sample.spacing_m) ** 2:
            up = axes[:, 0] * np.sign(axes[:, 0] @ up)
        height_m = float(np.median(on_floor @ up))
        roughness_m = 1.48 * float(np.median(np.abs(on_floor @ up - height_m)))
    level_from_source = world_from_up(nearest_axis(up))
    tilt = Rotation.align_vectors([[0, 0, 1]], [level_from_source[:3, :3] @ up])[0]
    if tilt.magnitude() > _AS_IT_IS_RAD:
        level_from_source[:3, :3] = tilt.as_matrix() @ level_from_source[:3, :3]
    height_m = float(np.median(on_floor @ level_from_source[2, :3]))
    level_from_source[2, 3] = -height_m if abs(height_m) > min(_AS_IT_IS_M, sample.spacing_m / 4) else 0.0
    return Floor(level_from_source, roughness_m)


def _check_size(sample: Sample, floor: Floor, is_scaled: bool) -> None:
    """A splat trained on photographs alone has no unit, and a wrong one would misjudge every gap."""
    rotation = floor.level_from_source[:3, :3]
    low, high = np.percentile(sample.points @ rotation.T, [1, 99], axis=0)
    x, y, z = high - low
    storey_m = np.diff([*_slabs(sample, rotation[2])[0], high[2]]).max()
    if is_scaled:
        fits = HEIGHT_RANGE_M[0] <= z <= HEIGHT_RANGE_M[1]
    else:
        fits = _STOREY_RANGE_M[0] <= (z if z < 2 * _STOREY_RANGE_M[0] else storey_m) <= _STOREY_RANGE_M[1]
    if not (fits and WIDTH_RANGE_M[0] <= max(x, y) <= WIDTH_RANGE_M[1]):
        advice = "check --scale and --up" if is_scaled else "give the metres in its unit with --scale"
        if not is_scaled and storey_m > 0:
            advice += f" ({_USUAL_STOREY_M / storey_m:.2g} makes a usual room; 1 if it is in metres)"
        raise BadInput(
            f"the scale is implausible for a building: the scene measures {x:.3g} x {y:.3g} m and "
            f"{z:.3g} m high; {advice}"
        )
