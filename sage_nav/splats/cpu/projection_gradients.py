"""Gaussians to splats for an optimiser, and the gradients of splats back to those of Gaussians."""

from __future__ import annotations

import math

import numpy as np

from sage_nav.geometry import Array
from sage_nav.splats.cpu.lanes import inlined, kernel
from sage_nav.splats.cpu.projection import View
from sage_nav.splats.rendering import MIN_ALPHA, NEAR_M

# The columns of a splat. At an offset (x, y) from (U, V) its alpha is OPACITY * exp(-q / 2), where
# q = XX x^2 + 2 XY x y + YY y^2. It ends REACH_U and REACH_V away; DEPTH is 0 if it is out of view.
U, V, XX, XY, YY, OPACITY, DEPTH, REACH_U, REACH_V = range(9)

Vector = tuple[float, float, float]


@kernel
def project(
    means: Array, quats: Array, scales_m: Array, opacities: Array, view: View, blur_px2: float
) -> Array:
    """Splats [N, 9]."""
    splats = np.zeros((len(means), 9), np.float32)
    for i in range(len(means)):
        x, y, z = _in_camera(means, i, view)
        if z <= NEAR_M or opacities[i] <= MIN_ALPHA:
            continue
        axes = _axes(quats, scales_m, i)
        across = _along(axes, _pixel_gradient(view, 0, x, z))
        down = _along(axes, _pixel_gradient(view, 1, y, z))
        var_u, var_v, cov = _dot(across, across) + blur_px2, _dot(down, down) + blur_px2, _dot(across, down)
        u, v = view.focal[0] * x / z + view.center[0], view.focal[1] * y / z + view.center[1]
        reach2 = 2 * math.log(opacities[i] / np.float32(MIN_ALPHA))
        reach_u, reach_v = math.sqrt(reach2 * var_u), math.sqrt(reach2 * var_v)
        if -reach_u < u < view.size[0] - 1 + reach_u and -reach_v < v < view.size[1] - 1 + reach_v:
            scale = 1 / (var_u * var_v - cov * cov)
            splats[i, U], splats[i, V], splats[i, DEPTH], splats[i, OPACITY] = u, v, z, opacities[i]
            splats[i, XX], splats[i, XY], splats[i, YY] = var_v * scale, -cov * scale, var_u * scale
            splats[i, REACH_U], splats[i, REACH_V] = reach_u, reach_v
    return splats


@kernel
def project_backward(
    means: Array, quats: Array, scales_m: Array, view: View, splats: Array, d_splats: Array
) -> tuple[Array, Array, Array]:
    d_means, d_quats, d_scales = np.zeros_like(means), np.zeros_like(quats), np.zeros_like(scales_m)
    for i in range(len(means)):
        if d_splats[i, OPACITY] == 0:
            continue
        x, y, z = _in_camera(means, i, view)
        axes = _axes(quats, scales_m, i)
        du = _pixel_gradient(view, 0, x, z)
        dv = _pixel_gradient(view, 1, y, z)
        across, down = _along(axes, du), _along(axes, dv)

        a, b, c = splats[i, XX], splats[i, XY], splats[i, YY]
        d_a, d_b, d_c = d_splats[i, XX], d_splats[i, XY], d_splats[i, YY]
        d_var_u = -(a * a * d_a + a * b * d_b + b * b * d_c)
        d_var_v = -(b * b * d_a + b * c * d_b + c * c * d_c)
        d_cov = -(2 * a * b * d_a + (a * c + b * b) * d_b + 2 * b * c * d_c)
        d_across, d_down = _mix(2 * d_var_u, across, d_cov, down), _mix(2 * d_var_v, down, d_cov, across)

        torque = (0.0, 0.0, 0.0)
        for k in range(3):
            d_scales[i, k] = (d_across[k] * across[k] + d_down[k] * down[k]) / scales_m[i, k]
            torque = _mix(1.0, torque, 1.0, _cross(axes[k], _mix(d_across[k], du, d_down[k], dv)))
        w, imaginary = quats[i, 0], (quats[i, 1], quats[i, 2], quats[i, 3])
        scale = 2 / (w * w + _dot(imaginary, imaginary))
        d_quats[i, 0] = -scale * _dot(torque, imaginary)
        d_quats[i, 1], d_quats[i, 2], d_quats[i, 3] = _mix(
            scale * w, torque, scale, _cross(torque, imaginary)
        )

        forward = _row(view, 2)
        deep = _along(axes, forward)
        d_x = (d_splats[i, U] - _is_free(view, 0, x / z) * _dot(d_across, deep) / z) * view.focal[0] / z
        d_y = (d_splats[i, V] - _is_free(view, 1, y / z) * _dot(d_down, deep) / z) * view.focal[1] / z
        d_z = d_splats[i, DEPTH] - (d_x * x + d_y * y + _dot(d_across, across) + _dot(d_down, down)) / z
        sideways = _mix(d_x, _row(view, 0), d_y, _row(view, 1))
        d_means[i, 0], d_means[i, 1], d_means[i, 2] = _mix(1.0, sideways, d_z, forward)
    return d_means, d_quats, d_scales


@inlined
def _in_camera(means: Array, i: int, view: View) -> Vector:
    eye = view.position
    offset = means[i, 0] - eye[0], means[i, 1] - eye[1], means[i, 2] - eye[2]
    return _along((_row(view, 0), _row(view, 1), _row(view, 2)), offset)


@inlined
def _axes(quats: Array, scales_m: Array, i: int) -> tuple[Vector, Vector, Vector]:
    """Each a standard deviation long. The quaternion may have any length."""
    w = np.float64(quats[i, 0])
    x = np.float64(quats[i, 1])
    y = np.float64(quats[i, 2])
    z = np.float64(quats[i, 3])
    scale = 2 / (w * w + x * x + y * y + z * z)
    a, b, c = scales_m[i, 0], scales_m[i, 1], scales_m[i, 2]
    return (
        (a * (1 - scale * (y * y + z * z)), a * scale * (x * y + w * z), a * scale * (x * z - w * y)),
        (b * scale * (x * y - w * z), b * (1 - scale * (x * x + z * z)), b * scale * (y * z + w * x)),
        (c * scale * (x * z + w * y), c * scale * (y * z - w * x), c * (1 - scale * (x * x + y * y))),
    )


@inlined
def _pixel_gradient(view: View, axis: int, side_m: float, depth_m: float) -> Vector:
    held = min(max(side_m / depth_m, view.slopes[axis, 0]), view.slopes[axis, 1])
    scale = view.focal[axis] / depth_m
    return _mix(scale, _row(view, axis), -scale * held, _row(view, 2))


@inlined
def _is_free(view: View, axis: int, slope: float) -> bool:
    return view.slopes[axis, 0] < slope and slope < view.slopes[axis, 1]


@inlined
def _row(view: View, axis: int) -> Vector:
    return view.camera_from_map[axis, 0], view.camera_from_map[axis, 1], view.camera_from_map[axis, 2]


@inlined
def _along(axes: tuple[Vector, Vector, Vector], vector: Vector) -> Vector:
    return _dot(axes[0], vector), _dot(axes[1], vector), _dot(axes[2], vector)


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def _mix(s: float, a: Vector, t: float, b: Vector) -> Vector:
    return s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2]
