"""Chooses where to look from in a splat, and renders what a depth camera would see there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, GridFrame, Intrinsics, camera_pose
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.sources.bare.facets import Sample, axes_of, core_of, even_sample
from sage_nav.mapping.sources.bare.upright import planes_along
from sage_nav.mapping.surface.storeys import LOWEST_STOREY_M
from sage_nav.settings import Device
from sage_nav.splats import Gaussians, make_renderer

_VIEW = Intrinsics.from_fov(320, 240, math.pi / 2)
_CELL_M, _CLEARANCE_M, _STRIDE_CELLS = 0.1, 0.29, 14
_FLOOR_BAND_M, _HEADROOM_M, _THICKEST_SLAB_M = 0.15, 1.7, 0.6
_MOST_STATIONS = 2500
_LOOKS = (  # height in metres; yaw and pitch in degrees
    *((1.4, yaw, -25) for yaw in (0, 90, 180, 270)),
    (1.4, 45, -85),
    *((0.4, yaw, 10) for yaw in (45, 165, 285)),
)
_FLATNESS = 400  # a disc's width over its thickness, squared


class DepthCamera:
    """A renderer blends the depths of centres, which lifts a floor seen aslant and joins edges to what is
    behind them. Here each ray ends on the disc that makes its pixel opaque."""

    def __init__(self, discs: Gaussians, device: Device, looks: Gaussians | None = None) -> None:
        """`looks` give the colour, where the discs only stand for their surfaces."""
        self._painter = make_renderer(looks, device) if looks else None
        self._discs, self._normals = discs, axes_of(discs)[..., 2].copy()
        self._renderer = make_renderer(
            replace(discs, object_ids=np.arange(len(discs), dtype=np.int32)), device
        )

    def take(self, map_from_camera: Array, intrinsics: Intrinsics) -> Frame:
        image = self._renderer.render(map_from_camera, intrinsics, object_ids=True)
        assert image.object_ids is not None
        hit = image.object_ids >= 0
        rows, pose = image.object_ids[hit], map_from_camera.astype(np.float32)
        rays, centers = intrinsics.rays()[hit] @ pose[:3, :3].T, self._discs.means[rows] - pose[:3, 3]
        normals, reach_m = self._normals[rows], 2 * self._discs.scales_m[rows, 0]
        facing, along, squared = _dot(normals, rays), _dot(centers, rays), _dot(rays, rays)
        densest_m = (_FLATNESS * facing * _dot(normals, centers) + along) / (_FLATNESS * facing**2 + squared)
        depth_m = np.zeros(hit.shape, np.float32)
        depth_m[hit] = densest_m.clip(along / squared - reach_m, along / squared + reach_m).clip(0)
        rgb = (self._painter.render(map_from_camera, intrinsics) if self._painter else image).rgb
        return Frame((255 * rgb + 0.5).astype(np.uint8), depth_m, intrinsics, map_from_camera)


def look_around(discs: Gaussians, camera: DepthCamera, progress: Progress | None = None) -> list[Frame]:
    """`discs` are upright, with the lowest floor at z = 0."""
    sample, rng = even_sample(discs.take(core_of(discs)[0]), 0.7 * _CELL_M), np.random.default_rng(0)
    stations = [station for level_z in _storeys_z(sample) for station in _stations(sample, level_z)]
    if not stations:
        raise BadInput("the splat has no floor with room to stand on it; check --up and --scale")
    if len(stations) > _MOST_STATIONS:
        raise BadInput(f"the floor needs more than the limit of {_MOST_STATIONS:,} viewpoints; check --scale")
    poses = [
        camera_pose((x, y, z + height_m), turn_rad + math.radians(yaw), math.radians(pitch))
        for (x, y, z), turn_rad in zip(stations, rng.uniform(0, math.tau, len(stations)), strict=True)
        for height_m, yaw, pitch in _LOOKS
    ]
    return [camera.take(pose, _VIEW) for pose in tracked(poses, "rendering views", progress)]


def _storeys_z(sample: Sample) -> list[float]:
    """Of a ceiling and the floor over it, the floor. Nothing stands on a roof."""
    storeys_z, z = [0.0], sample.points[:, 2]
    for level_z, area in zip(*planes_along(sample, np.array([0.0, 0.0, 1.0])), strict=True):
        if (np.abs(z - level_z - 1.25) < 0.5).sum() > 0.05 * area:
            if level_z >= storeys_z[-1] + LOWEST_STOREY_M:
                storeys_z.append(level_z)
            elif len(storeys_z) > 1 and level_z < storeys_z[-1] + _THICKEST_SLAB_M:
                storeys_z[-1] = level_z
    return storeys_z


def _stations(sample: Sample, level_z: float) -> Iterator[tuple[float, float, float]]:
    """The most open spots first, each a walk from the last, so that every room and nook gets one."""
    heights_m = sample.points[:, 2] - level_z
    on_floor = np.abs(heights_m) <= _FLOOR_BAND_M
    if not on_floor.any():
        return
    frame = GridFrame.covering(sample.points[on_floor, :2], _CELL_M, (_STRIDE_CELLS + 1) * _CELL_M)
    floor = ndimage.binary_closing(_marked(frame, sample.points[on_floor]))
    blocked = _marked(frame, sample.points[(heights_m > _FLOOR_BAND_M) & (heights_m < _HEADROOM_M)])
    walkable = floor & ~blocked
    clearance_m, visited = ndimage.distance_transform_edt(walkable, _CELL_M), np.zeros(frame.shape, bool)
    spots = np.argwhere(clearance_m >= _CLEARANCE_M)
    start = np.pad([[True]], _STRIDE_CELLS)
    for row, col in spots[np.argsort(-clearance_m[tuple(spots.T)], kind="stable")].tolist():
        if not visited[row, col]:
            near = tuple(slice(at - _STRIDE_CELLS, at + _STRIDE_CELLS + 1) for at in (row, col))
            visited[near] |= ndimage.binary_dilation(start, iterations=_STRIDE_CELLS, mask=walkable[near])
            x, y = frame.center_of((row, col)).tolist()
            yield x, y, level_z


def _marked(frame: GridFrame, points: Array) -> Array:
    cells, marked = frame.cell_of(points[:, :2]), np.zeros(frame.shape, bool)
    marked[tuple(cells[frame.contains(cells)].T)] = True
    return marked


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("nd,nd->n", a, b)
