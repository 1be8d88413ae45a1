"""The colour at a ray's hit: mip-mapped texture, a fixed light and ambient occlusion.

Nothing depends on the direction of view, so the colours that different views fuse into a map agree.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numba import njit
from PIL.Image import Image
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.worlds.world import World, normals_and_areas

if TYPE_CHECKING:
    from sage_nav.worlds.raycast import Hits

_BACKGROUND = (200, 220, 240, 255)
_MIP_LEVELS = 11
_CREASE_COS = 0.85  # edges sharper than this stay sharp
_VOXEL_M = 0.06
_MAX_VOXELS = 8e6
_PROBE_VOXELS = 3.0  # occlusion is read this far in front of a surface, clear of the surface itself
_DARKEST_OCCLUSION = 0.7  # any darker, and white things in corners would be called grey


class _Triangles(NamedTuple):
    normals: Array  # [F, 3]
    corners: Array  # [F, 3, 8] smooth normal, colour and uv
    textures: Array  # [F] or -1
    texels_per_m: Array  # [F]


class _Textures(NamedTuple):
    texels: Array  # [T, 4] uint8, every level of every texture, row by row
    levels: Array  # [textures, _MIP_LEVELS, 3] first texel, width, height


class _Occlusion(NamedTuple):
    light: Array  # [X, Y, Z] uint8
    origin: Array  # [3] centre of the first voxel
    voxel_m: float


class Shader:
    def __init__(self, world: World) -> None:
        images = list({id(s.texture): s.texture for s in world.surfaces if s.texture}.values())
        self._tables = _tabulate_triangles(world, images), _pack_textures(images), _bake_occlusion(world)

    def shade(self, hits: Hits, eye: Array, rays: Array, focal_px: float) -> Array:
        """[N, 4] uint8 RGBA of the hits of rays [N, 3] from one eye."""
        return _shade(*hits, np.array(eye, float), rays, float(focal_px), *self._tables)


def _tabulate_triangles(world: World, images: Sequence[Image]) -> _Triangles:
    normals, areas_m2 = normals_and_areas(world.triangles)
    corners = np.zeros((len(normals), 3, 8), np.float32)
    corners[..., :3] = _smooth_normals(world.triangles, normals, areas_m2)
    textures, texel_areas = np.full(len(normals), -1, np.int32), np.zeros(len(normals))
    numbers = {id(image): number for number, image in enumerate(images)}
    end = 0
    for surface in world.surfaces:
        rows = slice(end, end := end + len(surface.faces))
        corners[rows, :, 3:6] = np.broadcast_to(surface.color, surface.vertices.shape)[surface.faces]
        if surface.texture and surface.uv is not None:
            corners[rows, :, 6:] = uv = surface.uv[surface.faces]
            textures[rows] = numbers[id(surface.texture)]
            texel_areas[rows] = (
                np.abs(np.linalg.det(uv[:, 1:] - uv[:, :1])) / 2 * np.prod(surface.texture.size)
            )
    texels_per_m = np.sqrt(texel_areas / np.maximum(areas_m2, 1e-12))
    return _Triangles(normals.astype(np.float32), corners, textures, texels_per_m.astype(np.float32))


def _smooth_normals(triangles: Array, normals: Array, areas_m2: Array) -> Array:
    """[F, 3, 3] at each corner, the mean normal around that point, unless it lies on a crease."""
    keys = np.round(triangles.reshape(-1, 3) * 1e4).astype(np.int64) @ np.array([1, 2**21 + 17, 2**42 + 15])
    points = np.unique(keys, return_inverse=True)[1]
    weighted = np.repeat(normals * np.sqrt(areas_m2)[:, None], 3, axis=0)
    means = np.column_stack([np.bincount(points, column) for column in weighted.T])
    means = means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-30)
    smooth = means[points].reshape(-1, 3, 3)
    creased = np.einsum("fcd,fd->fc", smooth, normals) < _CREASE_COS
    on_crease = np.bincount(points, creased.ravel())[points].reshape(-1, 3, 1) > 0
    return np.where(on_crease, normals[:, None], smooth)


def _pack_textures(images: Sequence[Image]) -> _Textures:
    texels, end = [np.zeros((0, 4), np.uint8)], 0
    levels = np.zeros((len(images), _MIP_LEVELS, 3), np.int64)
    for number, image in enumerate(images):
        for level in range(_MIP_LEVELS):
            levels[number, level] = end, *image.size
            texels.append(np.asarray(image.convert("RGBA")).reshape(-1, 4))
            end += len(texels[-1])
            image = image.reduce(2)
    return _Textures(np.concatenate(texels), levels)


def _bake_occlusion(world: World) -> _Occlusion:
    """Light in each voxel: the more surface nearby, the less."""
    low, high = world.bounds
    voxel_m = max(_VOXEL_M, float(np.prod(high - low + 1) / _MAX_VOXELS) ** (1 / 3))
    origin = low - 6 * voxel_m
    solid = np.zeros(np.ceil((high - origin) / voxel_m).astype(int) + 6, np.float32)
    points, _ = world.sample_surfaces(voxel_m / 2, np.random.default_rng(0))
    solid[tuple(np.round((points - origin) / voxel_m).astype(int).T)] = 1
    crowding = ndimage.gaussian_filter(solid, 1.5, radius=2)
    light = np.maximum(1 - 0.8 * crowding, _DARKEST_OCCLUSION)
    return _Occlusion((255 * light).astype(np.uint8), origin, voxel_m)


@njit(cache=True, nogil=True, fastmath={"contract", "reassoc", "arcp"}, error_model="numpy")
def _shade(
    distances: Array,
    hit_triangles: Array,
    us: Array,
    vs: Array,
    eye: Array,
    rays: Array,
    focal_px: float,
    triangles: _Triangles,
    textures: _Textures,
    occlusion: _Occlusion,
) -> Array:
    normals, corners, texture_numbers, texels_per_m = triangles
    texels, levels = textures
    voxels, origin, voxel_m = occlusion
    rgba = np.empty((len(rays), 4), np.uint8)
    at, probe, texel = np.empty(8), np.empty(3), np.empty(4)
    for i in range(len(rays)):
        face, u, v = hit_triangles[i], us[i], vs[i]
        if face < 0:
            for c in range(4):
                rgba[i, c] = _BACKGROUND[c]
            continue
        for k in range(8):
            at[k] = (1 - u - v) * corners[face, 0, k] + u * corners[face, 1, k] + v * corners[face, 2, k]
        along = normals[face, 0] * rays[i, 0] + normals[face, 1] * rays[i, 1] + normals[face, 2] * rays[i, 2]
        side = -1.0 if along > 0 else 1.0  # light falls on the side that is seen
        for k in range(3):
            at[k] *= side
            probe[k] = (eye[k] + distances[i] * rays[i, k] - origin[k]) / voxel_m + _PROBE_VOXELS * at[k]
        light = 0.85 + 0.09 * at[2] + 0.06 * at[2] ** 2 + 0.1 * abs(at[0]) + 0.03 * (at[0] + at[1])
        light = min(light, 1.0) * _trilinear(voxels, probe[0], probe[1], probe[2]) / 255

        number = texture_numbers[face]
        if number < 0:
            texel[:] = 255.0
        else:
            footprint = texels_per_m[face] * distances[i] / focal_px / math.sqrt(max(abs(along), 0.05))
            level = min(int(math.log2(max(1.4 * footprint, 1.0))), _MIP_LEVELS - 1)
            first, width, height = (
                levels[number, level, 0],
                levels[number, level, 1],
                levels[number, level, 2],
            )
            _bilinear(texels, first, width, height, at[6], at[7], texel)
        for c in range(3):
            rgba[i, c] = min(texel[c] * at[3 + c] * light + 0.5, 255.0)
        rgba[i, 3] = texel[3]
    return rgba


@njit(cache=True, inline="always")
def _bilinear(texels: Array, first: int, width: int, height: int, u: float, v: float, out: Array) -> None:
    """The texture repeats, and v runs up."""
    x, y = (u - np.floor(u)) * width + 0.5, (np.ceil(v) - v) * height + 0.5
    right, below = int(x), int(y)
    fx, fy = x - right, y - below
    left, above = (right or width) - 1, (below or height) - 1
    right, below = right * (right < width), below * (below < height)
    upper, lower = first + above * width, first + below * width
    for c in range(4):
        top = (1 - fx) * texels[upper + left, c] + fx * texels[upper + right, c]
        bottom = (1 - fx) * texels[lower + left, c] + fx * texels[lower + right, c]
        out[c] = (1 - fy) * top + fy * bottom


@njit(cache=True, inline="always")
def _trilinear(voxels: Array, x: float, y: float, z: float) -> float:
    """Full light outside the volume."""
    if not (0 <= x < voxels.shape[0] - 1 and 0 <= y < voxels.shape[1] - 1 and 0 <= z < voxels.shape[2] - 1):
        return 255.0
    i, j, k = int(x), int(y), int(z)
    total = 0.0
    for di in range(2):
        for dj in range(2):
            column = (k + 1 - z) * voxels[i + di, j + dj, k] + (z - k) * voxels[i + di, j + dj, k + 1]
            total += abs(i + 1 - di - x) * abs(j + 1 - dj - y) * column
    return total
