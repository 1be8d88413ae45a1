"""Projects one patch of the map into an image, and reads what the camera saw there, 16 points at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array, Intrinsics
from sage_nav.localization.visual.discs import COLOR, NORMAL, POINT
from sage_nav.localization.visual.pyramid import NEARNESS
from sage_nav.localization.visual.reference import FIELDS, GROUPS, PRESENT
from sage_nav.splats.cpu.lanes import (
    LANES,
    Lanes,
    floor,
    gather,
    inlined,
    kernel,
    load,
    maximum,
    minimum,
    store,
    total,
    where_above,
)

# A sample has a patch's fields, in the camera's frame, and then these. The first three are one for each tone.
SEEN, BY_U, BY_V = FIELDS, FIELDS + 3, FIELDS + 6
U, V, HAS_DEPTH, GAP = range(FIELDS + 9, FIELDS + 13)  # the gap is how much deeper the reading lies
FEWEST_POINTS = 12
_NEAREST_M = 0.1


class Moments(NamedTuple):
    """Of one tone over a patch."""

    seen_mean: float
    mapped_mean: float
    seen_variance: float
    mapped_variance: float
    shared: float  # twice the covariance


@kernel
def empty_samples() -> Array:
    return np.empty((GAP + 1, GROUPS, LANES), np.float32)


@inlined
def field(samples: Array, name: int, group: int) -> Lanes:
    return load(samples, name * GROUPS + group)


@inlined
def vector(samples: Array, name: int, group: int) -> tuple[Lanes, Lanes, Lanes]:
    return field(samples, name, group), field(samples, name + 1, group), field(samples, name + 2, group)


@inlined
def patch_sum(samples: Array, name: int, weight: int) -> float:
    """Of the product of two fields."""
    sums = field(samples, name, 0) * field(samples, weight, 0)
    for group in range(1, GROUPS):
        sums = sums + field(samples, name, group) * field(samples, weight, group)
    return total(sums)


@inlined
def moments(samples: Array, tone: int, count: float) -> Moments:
    seen, mapped = SEEN + tone, COLOR + tone
    a, b = patch_sum(samples, seen, PRESENT) / count, patch_sum(samples, mapped, PRESENT) / count
    aa, bb = patch_sum(samples, seen, seen) / count, patch_sum(samples, mapped, mapped) / count
    ab = patch_sum(samples, seen, mapped) / count
    return Moments(a, b, max(aa - a * a, 0.0), max(bb - b * b, 0.0), 2 * (ab - a * b))


@inlined
def turned(pose: Array, x: Lanes, y: Lanes, z: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    return (
        pose[0, 0] * x + pose[0, 1] * y + pose[0, 2] * z,
        pose[1, 0] * x + pose[1, 1] * y + pose[1, 2] * z,
        pose[2, 0] * x + pose[2, 1] * y + pose[2, 2] * z,
    )


@inlined
def sample(
    patches: Array, patch: int, pixels: Array, lens: Intrinsics, camera_from_map: Array, samples: Array
) -> float:
    """Fill `samples`, and give the count of points in view. The others' tones are zero."""
    for group in range(GROUPS):
        _project(patches, (patch * GROUPS + group) * FIELDS, lens, camera_from_map, samples, group)
    count = patch_sum(samples, PRESENT, PRESENT)
    if count >= FEWEST_POINTS:
        for group in range(GROUPS):
            _read(pixels, samples, group)
    return count


@inlined
def _project(patches: Array, first: int, lens: Intrinsics, pose: Array, samples: Array, group: int) -> None:
    at = first + POINT
    x, y, z = turned(pose, load(patches, at), load(patches, at + 1), load(patches, at + 2))
    x, y, z = x + pose[0, 3], y + pose[1, 3], maximum(z + pose[2, 3], _NEAREST_M)
    u, v = lens.fx * x / z + lens.cx, lens.fy * y / z + lens.cy
    margin = minimum(minimum(u, lens.width - 1 - u), minimum(v, lens.height - 1 - v))
    present = where_above(minimum(margin, z - _NEAREST_M), 0, load(patches, first + PRESENT), 0)
    at = first + NORMAL
    point, normal = (x, y, z), turned(pose, load(patches, at), load(patches, at + 1), load(patches, at + 2))
    for k in range(3):
        store(samples, (POINT + k) * GROUPS + group, point[k])
        store(samples, (NORMAL + k) * GROUPS + group, normal[k])
        store(samples, (COLOR + k) * GROUPS + group, load(patches, first + COLOR + k) * present)
    store(samples, PRESENT * GROUPS + group, present)
    store(samples, U * GROUPS + group, where_above(present, 0, u, 0))
    store(samples, V * GROUPS + group, where_above(present, 0, v, 0))


@inlined
def _read(pixels: Array, samples: Array, group: int) -> None:
    """Bilinearly, with the slopes that go with it."""
    u, v, present = field(samples, U, group), field(samples, V, group), field(samples, PRESENT, group)
    width, channels = pixels.shape[1:]
    places, du, dv = (floor(v) * width + floor(u)) * channels, u - floor(u), v - floor(v)
    for k in range(NEARNESS + 1):
        below = k + width * channels
        a, b = gather(pixels, places, k), gather(pixels, places, k + channels)
        c, d = gather(pixels, places, below), gather(pixels, places, below + channels)
        upper, lower = a + du * (b - a), c + du * (d - c)
        value = upper + dv * (lower - upper)
        if k == NEARNESS:
            has_depth = where_above(minimum(minimum(a, b), minimum(c, d)), 0, present, 0)
            gap_m = 1 / maximum(value, 1e-3) - field(samples, POINT + 2, group)
            store(samples, HAS_DEPTH * GROUPS + group, has_depth)
            store(samples, GAP * GROUPS + group, gap_m * has_depth)
        else:
            store(samples, (SEEN + k) * GROUPS + group, value * present)
            store(samples, (BY_U + k) * GROUPS + group, b - a + dv * (d - c - b + a))
            store(samples, (BY_V + k) * GROUPS + group, lower - upper)
