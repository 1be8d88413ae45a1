"""The CPU renderer: slab by slab of depth, it culls chunks, projects the rest, and blends each tile."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numba
import numpy as np

from sage_nav.geometry import Array, Intrinsics
from sage_nav.splats.cpu.blending import Canvas, Extras, blend_tiles, make_canvas
from sage_nav.splats.cpu.chunks import CHUNK_SIZE, make_chunks
from sage_nav.splats.cpu.culling import chunks_in_view, cut_into_slabs, unhidden_chunks
from sage_nav.splats.cpu.lanes import aligned_empty
from sage_nav.splats.cpu.projection import SPLAT_COLUMNS, Slab, View, make_view, project
from sage_nav.splats.cpu.tiles import Splats, list_by_tile, tile_counts
from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians
from sage_nav.splats.rendering import Renderer, Rendering

THREADS = min(numba.config.NUMBA_NUM_THREADS, 8)  # type: ignore[attr-defined]
_Result = TypeVar("_Result")


class CpuRenderer(Renderer):
    """Uses a thread for each core, or as many as NUMBA_NUM_THREADS says, up to 8."""

    device = "cpu"

    def __init__(self, gaussians: Gaussians) -> None:
        super().__init__(gaussians)
        self._chunks = make_chunks(gaussians)

    @cached_property
    def _features(self) -> Array:
        return np.array(self._given_features, np.float32, order="C")

    @cached_property
    def _object_ids(self) -> Array:
        return np.array(self._given_ids, np.int32)

    def _draw_batch(
        self, poses: list[Array], intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> list[Rendering]:
        return [self._draw(pose, intrinsics, features, object_ids) for pose in poses]

    def _draw(
        self, map_from_camera: Array, intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> Rendering:
        extras = Extras(
            self._features if features else np.empty((0, FEATURE_SIZE), np.float32),
            self._object_ids if object_ids else np.empty(0, np.int32),
        )
        view = make_view(map_from_camera, intrinsics)
        canvas = make_canvas(view, features, object_ids)
        candidates = chunks_in_view(self._chunks.bounds, view)
        # A kept pool would hang after a fork, and Numba's own loops may abort when two threads enter them.
        with ThreadPoolExecutor(THREADS) as pool:
            for slab in cut_into_slabs(candidates):
                chosen = unhidden_chunks(candidates, slab, canvas.is_open)
                splats = self._project(pool, chosen, view, slab)
                _blend(pool, splats, slab, extras, canvas)
        return Rendering(
            canvas.rgb,
            canvas.depth_m,
            canvas.alpha,
            canvas.features if features else None,
            canvas.object_ids if object_ids else None,
        )

    def _project(self, pool: Executor, chosen: Array, view: View, slab: Slab) -> Splats:
        table = aligned_empty(len(chosen) * CHUNK_SIZE, SPLAT_COLUMNS)
        rows = np.empty(len(table), np.int32)

        def project_share(thread: int) -> tuple[Array, Array]:
            start, stop = (len(chosen) * part // THREADS for part in (thread, thread + 1))
            first = start * CHUNK_SIZE
            count = project(self._chunks, chosen[start:stop], view, slab, table[first:], rows[first:])
            return list_by_tile(table, first, count, *tile_counts(view))

        keys, starts = zip(*_on_each_thread(pool, project_share), strict=True)
        offsets = np.cumsum([0, *map(len, keys[:-1])])
        return Splats(table, rows, np.concatenate(keys), np.array(starts) + offsets[:, None])


def _blend(pool: Executor, splats: Splats, slab: Slab, extras: Extras, canvas: Canvas) -> None:
    next_tile = np.zeros(1, np.int64)
    _on_each_thread(pool, lambda _: blend_tiles(splats, slab, extras, canvas, next_tile))


def _on_each_thread(pool: Executor, work: Callable[[int], _Result]) -> list[_Result]:
    others = pool.map(work, range(1, THREADS))
    return [work(0), *others]
