"""Where in the map an image may have been taken: it is slid over small panoramas cast from all over.

Panoramas suit any lens. The camera's horizon must be roughly level.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import ndimage

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, camera_pose
from sage_nav.localization.terrain import Terrain
from sage_nav.localization.visual.discs import COLOR, POINT
from sage_nav.localization.visual.pyramid import BLUENESS, BRIGHTNESS, NEARNESS, REDNESS, Level, tones
from sage_nav.localization.visual.voxels import Voxels
from sage_nav.splats.cpu.lanes import LANES, Lanes, inlined, kernel, load, maximum, minimum, store
from sage_nav.splats.cpu.renderer import THREADS

_SPACING_M = 0.4
_HEIGHTS_M = (0.35, 0.75, 1.15, 1.55)
_PITCHES_RAD = np.radians(np.arange(-54, 25, 6))
_SURROUNDINGS_M = np.array([(-4, -4, -1), (4, 4, 2.5)])  # of the stations, which the voxels must hold
_MAX_FLOOR_M2, _MAX_VOLUME_M3 = 3000, 60_000
_YAWS, _ROWS, _LOWEST_RAD = 64, 22, math.radians(-75)
_CELL_RAD = math.tau / _YAWS
_BATCH = 256  # stations at a time, so that only the panoramas take memory in step with the map
_UNITS = 40  # of int8, for one of a tone or of the logarithm of nearness
_HAS_DEPTH = 4
_HUE_CAP, _NEARNESS_CAP, _PLAIN = 0.5 * _UNITS, 0.3 * _UNITS, 0.02 * _UNITS**2
_HUE_WEIGHT, _NEARNESS_WEIGHT = 2.0, 1.5  # beside the correlation of brightness


class Places:
    def __init__(self, discs: Array, scales_m: Array, opacities: Array, floors: Sequence[Terrain]) -> None:
        self._stations = np.concatenate([np.empty((0, 3)), *map(_stations, floors)])
        if not len(self._stations):
            raise BadInput("this map has no floor to search: give a guess")
        low, high = _SURROUNDINGS_M + np.array([self._stations.min(axis=0), self._stations.max(axis=0)])
        floor_m2 = len(self._stations) / len(_HEIGHTS_M) * _SPACING_M**2
        if floor_m2 > _MAX_FLOOR_M2 or np.prod(high - low) > _MAX_VOLUME_M3:
            limit = f"{_MAX_FLOOR_M2:,} m2 of floor and {_MAX_VOLUME_M3:,} m3"
            raise BadInput(f"this map is too large to search, past the limit of {limit}: give a guess")
        self.voxels = Voxels(discs, scales_m, opacities, low, high)
        self._rays = _directions(samples=2)
        self._panoramas = np.empty((len(self._stations), _ROWS, 4, _YAWS), np.int8)
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(self._paint_from, range(0, len(self._stations), _BATCH)))

    def propose(self, level: Level, count: int) -> list[Array]:
        """`map_from_camera` poses, likeliest first."""
        views = [_unwrap(level, pitch_rad) for pitch_rad in _PITCHES_RAD]
        with ThreadPoolExecutor(THREADS) as pool:
            batches = pool.map(
                lambda first: self._scores(views, first), range(0, len(self._stations), _BATCH)
            )
        scores, pitches = map(np.concatenate, zip(*batches, strict=True))
        peaks = np.argwhere(scores == ndimage.maximum_filter1d(scores, 5, mode="wrap"))
        return [
            camera_pose(self._stations[at], yaw * _CELL_RAD, _PITCHES_RAD[pitches[at, yaw]])
            for at, yaw in peaks[np.argsort(-scores[tuple(peaks.T)])[:count]]
        ]

    def _paint_from(self, first: int) -> None:
        map_from_station = np.eye(4)
        for at, station in enumerate(self._stations[first : first + _BATCH], first):
            map_from_station[:3, 3] = station
            self._panoramas[at] = _paint(
                self.voxels.discs, self.voxels.cast(map_from_station, self._rays), station
            )

    def _scores(self, views: list[tuple[Array, Array]], first: int) -> tuple[Array, Array]:
        """[batch, yaws] the best score of any pitch's view, and that pitch's number."""
        panoramas = self._panoramas[first : first + _BATCH]
        by_pitch = np.full((len(views), len(panoramas), _YAWS), -np.inf, np.float32)
        for pitch, (cells, seen) in enumerate(views):
            if len(cells):
                by_pitch[pitch] = _slide(panoramas, cells, seen)
        return by_pitch.max(axis=0), by_pitch.argmax(axis=0).astype(np.uint8)


def _stations(floor: Terrain) -> Array:
    """[S, 3] where a camera may be. A capture seldom sees the floor under its own camera."""
    stride = max(round(_SPACING_M / floor.frame.resolution_m), 1)
    near_floor = ndimage.maximum_filter(~np.isnan(floor.floor_z), 2 * stride + 1)
    cells = np.argwhere((near_floor & ~floor.wall)[::stride, ::stride]) * stride
    ground_z = np.nan_to_num(floor.floor_z[tuple(cells.T)], nan=floor.level_z)
    places = floor.frame.center_of(cells)
    return np.concatenate([np.column_stack([places, ground_z + height_m]) for height_m in _HEIGHTS_M])


def _directions(samples: int) -> Array:
    """[rows, yaws, 3] unit rays in the map's axes, with `samples` of them along each side of a cell."""
    yaws, rises = (((np.arange(n * samples) + 0.5) / samples - 0.5) * _CELL_RAD for n in (_YAWS, _ROWS))
    yaw, rise = np.meshgrid(yaws, _LOWEST_RAD + rises)
    level = np.cos(rise)
    return np.dstack([np.cos(yaw) * level, np.sin(yaw) * level, np.sin(rise)]).astype(np.float32)


@kernel
def _paint(discs: Array, rows: Array, station: Array) -> Array:
    """[rows, 4, yaws] int8, from the discs that 2 x 2 rays a cell meet."""
    panorama = np.empty((_ROWS, 4, _YAWS), np.int8)
    for row, yaw in np.ndindex(_ROWS, _YAWS):
        count = 1e-3  # where the rays meet nothing, this leaves a far, grey cell
        red = green = blue = 0.3 * count
        nearness = 0.05 * count
        for v, u in np.ndindex(2, 2):
            at = rows[2 * row + v, 2 * yaw + u]
            if at >= 0:
                red, green, blue = (
                    red + discs[at, COLOR],
                    green + discs[at, COLOR + 1],
                    blue + discs[at, COLOR + 2],
                )
                square_m2 = 0.01
                for axis in range(3):
                    square_m2 += (discs[at, POINT + axis] - station[axis]) ** 2
                nearness, count = nearness + 1 / math.sqrt(square_m2), count + 1
        brightness, redness, blueness = tones(red / count, green / count, blue / count)
        for k, value in enumerate((brightness, redness, blueness, math.log(nearness / count))):
            panorama[row, k, yaw] = round(min(max(value * _UNITS, -127), 127))
    return panorama


def _unwrap(level: Level, pitch_rad: float) -> tuple[Array, Array]:
    """The panorama's cells [N, 2] that a camera at yaw 0 sees, and what [N, 5] it sees there."""
    lens = level.intrinsics
    rays = _directions(samples=1) @ camera_pose((0, 0, 0), 0, pitch_rad)[:3, :3]
    ahead = rays[..., 2] > 0.1
    pixels = lens.project(rays[ahead]).round().astype(int)
    inside = ((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1)
    seen = level.pixels[pixels[inside, 1], pixels[inside, 0]]
    nearness = seen[:, NEARNESS] * rays[ahead][inside, 2]  # along the ray
    seen[:, NEARNESS] = np.log(np.maximum(nearness, 1e-3))
    seen[:, BRIGHTNESS] -= seen[:, BRIGHTNESS].sum() / max(len(seen), 1)
    return np.argwhere(ahead)[inside], np.column_stack([seen * _UNITS, nearness > 0]).astype(np.float32)


@kernel
def _slide(panoramas: Array, cells: Array, seen: Array) -> Array:
    """[S, yaws] how well what is seen fits each panorama at each yaw. Lanes are 16 panoramas."""
    scores = np.empty((-(-len(panoramas) // LANES), _YAWS, LANES), np.float32)
    block = np.zeros((_ROWS, _YAWS, 4, LANES), np.float32)
    count, energy = len(seen), (seen[:, BRIGHTNESS] ** 2).mean()
    readings = max(seen[:, _HAS_DEPTH].sum(), 0.3 * count)
    for group in range(len(scores)):
        for lane, panorama in enumerate(panoramas[group * LANES : (group + 1) * LANES]):
            for row in range(cells[0, 0], cells[-1, 0] + 1):
                for k, yaw in np.ndindex(4, _YAWS):
                    block[row, yaw, k, lane] = panorama[row, k, yaw]
        for yaw in range(_YAWS):
            sums = squares = products = hue_gaps = nearness_gaps = 0 * load(block, 0)
            for i in range(count):
                at = (cells[i, 0] * _YAWS + (cells[i, 1] + yaw) % _YAWS) * 4
                mapped = load(block, at + BRIGHTNESS)
                sums, squares = sums + mapped, squares + mapped * mapped
                products = products + mapped * seen[i, BRIGHTNESS]
                hue_gap = _gap(load(block, at + REDNESS), seen[i, REDNESS]) + _gap(
                    load(block, at + BLUENESS), seen[i, BLUENESS]
                )
                nearness_gap = _gap(load(block, at + NEARNESS), seen[i, NEARNESS])
                hue_gaps = hue_gaps + minimum(hue_gap, _HUE_CAP)
                nearness_gaps = nearness_gaps + minimum(nearness_gap, _NEARNESS_CAP) * seen[i, _HAS_DEPTH]
            likeness = 2 * products / (squares - sums * sums / count + (energy + _PLAIN) * count)
            hue_cost = hue_gaps * (_HUE_WEIGHT / (count * _HUE_CAP))
            nearness_cost = nearness_gaps * (_NEARNESS_WEIGHT / (readings * _NEARNESS_CAP))
            store(scores, group * _YAWS + yaw, likeness - hue_cost - nearness_cost)
    return scores.transpose(0, 2, 1).copy().reshape(-1, _YAWS)[: len(panoramas)]


@inlined
def _gap(a: Lanes, b: float) -> Lanes:
    return maximum(a - b, b - a)
