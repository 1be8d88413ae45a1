"""Gauss-Newton on colour and depth together: moves a camera until the map's patches fit its image.

A step is a shift and a rotation vector that move points in the camera's frame. Depth is compared point to
plane. Tones are compared less their mean over each patch, so exposure and white balance do not count, even
where they differ from place to place in the map. What fits badly, such as a person, weighs little.
"""

from __future__ import annotations

import numpy as np

from sage_nav.geometry import Array, Intrinsics
from sage_nav.localization.visual.discs import COLOR, NORMAL, POINT
from sage_nav.localization.visual.pyramid import Level
from sage_nav.localization.visual.reference import GROUPS, PRESENT
from sage_nav.localization.visual.sampling import (
    BY_U,
    BY_V,
    FEWEST_POINTS,
    GAP,
    HAS_DEPTH,
    SEEN,
    empty_samples,
    field,
    moments,
    patch_sum,
    sample,
    vector,
)
from sage_nav.splats.cpu.lanes import LANES, Lanes, inlined, kernel, load, maximum, store, total

_TONE_NOISE = 0.03
_DEPTH_NOISE_M, _USUAL_RANGE_M = 0.02, 1.5  # of reading and map together; it grows beyond that range
_DEPTH_NOISE_PX = 0.3
# How much of a squared error is added to its variance, which makes the loss Cauchy's.
_POINT_DOUBT, _PATCH_DOUBT, _DEPTH_DOUBT = 0.3, 0.7, 1.5
_LEAST_FACING = 0.2  # a reading far along a grazing ray is of another surface, however near the plane
_STRIDE, _MOMENTUM = 1.4, 0.6  # reweighted steps fall short, most of all along a weakly fixed direction
_SETTLED_PX = 0.02


@kernel
def align(patches: Array, level: Level, camera_from_map: Array, stiffness: Array, steps: int) -> Array:
    """A better `camera_from_map`. `stiffness` [6] holds it to its start where the view says nothing."""
    samples, step, moved = empty_samples(), np.zeros(6), np.zeros(6)
    for _ in range(steps):
        products = empty_products()
        for patch in range(len(patches)):
            count = sample(patches, patch, level.pixels, level.intrinsics, camera_from_map, samples)
            if count >= FEWEST_POINTS:
                add_patch(samples, count, level.intrinsics, 1.0, products)
        hessian, gradient = normal_equations(products)
        downhill = -gradient - stiffness * moved
        momentum = _MOMENTUM if (step * downhill).sum() > 0 else 0.0
        step = _STRIDE * _solve(hessian, stiffness, downhill) + momentum * step
        camera_from_map, moved = after_step(camera_from_map, step), moved + step
        if np.abs(step).max() * level.intrinsics.fx < _SETTLED_PX:
            break
    return camera_from_map


@kernel
def empty_products() -> Array:
    return np.zeros((6, 7, LANES), np.float32)


@kernel
def normal_equations(products: Array) -> tuple[Array, Array]:
    """The Hessian [6, 6] and the gradient [6], with a full patch as one observation."""
    hessian, gradient = np.empty((6, 6)), np.empty(6)
    for a in range(6):
        gradient[a] = total(load(products, 7 * a + 6)) / (GROUPS * LANES)
        for b in range(a, 6):
            hessian[a, b] = hessian[b, a] = total(load(products, 7 * a + b)) / (GROUPS * LANES)
    return hessian, gradient


@inlined
def surface_error(samples: Array, group: int, focal_px: float) -> tuple[Lanes, Lanes, Lanes]:
    """The readings' distances in front of the map's planes, their squares, and the variance of a good one."""
    (x, y, z), (nx, ny, nz) = vector(samples, POINT, group), vector(samples, NORMAL, group)
    gap_m = field(samples, GAP, group)
    distance_m = gap_m * (nx * x + ny * y + nz * z) / z
    sigma_m = _DEPTH_NOISE_M * maximum(z * (1 / _USUAL_RANGE_M), 1) + z * (_DEPTH_NOISE_PX / focal_px)
    return distance_m, maximum(distance_m * distance_m, _LEAST_FACING**2 * gap_m * gap_m), sigma_m * sigma_m


@inlined
def add_patch(samples: Array, count: float, lens: Intrinsics, trust: float, products: Array) -> None:
    """Add a sampled patch to the normal equations. `trust` scales the weight of its colours."""
    tones = moments(samples, 0, count), moments(samples, 1, count), moments(samples, 2, count)
    seen = mapped = misfit = 1e-6
    for tone in tones:
        seen, mapped = seen + tone.seen_variance, mapped + tone.mapped_variance
        misfit += tone.seen_variance + tone.mapped_variance - tone.shared
    trust *= min(2 * mapped / seen, 1.0)  # texture that the map lacks would only hold the pose back
    mean_by_u, mean_by_v = _means(samples, BY_U, count), _means(samples, BY_V, count)
    for group in range(GROUPS):
        present = field(samples, PRESENT, group)
        uu = uv = vv = ue = ve = ee = 0 * present
        for k in range(3):
            offset = tones[k].seen_mean - tones[k].mapped_mean
            error = field(samples, SEEN + k, group) - field(samples, COLOR + k, group) - offset
            by_u = field(samples, BY_U + k, group) - mean_by_u[k]
            by_v = field(samples, BY_V + k, group) - mean_by_v[k]
            uu, uv, vv = uu + by_u * by_u, uv + by_u * by_v, vv + by_v * by_v
            ue, ve, ee = ue + by_u * error, ve + by_v * error, ee + error * error
        color_weight = trust * present / (_TONE_NOISE**2 + _PATCH_DOUBT * misfit + _POINT_DOUBT * ee)
        distance_m, square_m2, variance_m2 = surface_error(samples, group, lens.fx)
        depth_weight = field(samples, HAS_DEPTH, group) / (variance_m2 + _DEPTH_DOUBT * square_m2)

        point = x, y, z = vector(samples, POINT, group)
        near = 1 / z
        u_row = _by_step(point, (lens.fx * near, 0 * near, -lens.fx * x * near * near))
        v_row = _by_step(point, (0 * near, lens.fy * near, -lens.fy * y * near * near))
        plane_row = _by_step(point, vector(samples, NORMAL, group))
        for a in range(6):
            u_part, v_part = color_weight * u_row[a], color_weight * v_row[a]
            along_u, along_v = uu * u_part + uv * v_part, uv * u_part + vv * v_part
            along_normal = depth_weight * plane_row[a]
            for b in range(a, 6):
                _add(
                    products, 7 * a + b, along_u * u_row[b] + along_v * v_row[b] + along_normal * plane_row[b]
                )
            _add(products, 7 * a + 6, ue * u_part + ve * v_part - distance_m * along_normal)


@inlined
def _means(samples: Array, name: int, count: float) -> tuple[float, float, float]:
    return (
        patch_sum(samples, name, PRESENT) / count,
        patch_sum(samples, name + 1, PRESENT) / count,
        patch_sum(samples, name + 2, PRESENT) / count,
    )


@inlined
def _by_step(point: Lanes, by_point: Lanes) -> tuple[Lanes, ...]:
    """The derivatives of something by a step, from those by the point."""
    (x, y, z), (dx, dy, dz) = point, by_point
    return dx, dy, dz, y * dz - z * dy, z * dx - x * dz, x * dy - y * dx


@inlined
def _add(products: Array, row: int, lanes: Lanes) -> None:
    store(products, row, load(products, row) + lanes)


@kernel
def _solve(hessian: Array, stiffness: Array, right: Array) -> Array:
    for k in range(6):
        hessian[k, k] += stiffness[k]
    return np.linalg.solve(hessian, right)


@kernel
def after_step(pose: Array, step: Array) -> Array:
    """`camera_from_map` moved, by Cayley's map, which is a rotation for any step."""
    x, y, z = step[3] / 2, step[4] / 2, step[5] / 2
    cross = np.zeros((4, 4))
    cross[0, 1], cross[0, 2], cross[1, 0], cross[1, 2], cross[2, 0], cross[2, 1] = -z, y, z, -x, -y, x
    moved = pose + 2 / (1 + x * x + y * y + z * z) * (cross + cross @ cross) @ pose
    for k in range(3):
        moved[k, 3] += step[k]
    return moved
