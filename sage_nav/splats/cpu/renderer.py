"""The CPU renderer: slab by slab of depth, it culls chunks, projects the rest, and blends each tile."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numba
import numpy as np

from sage_nav.geometry import Array, Intrinsics
from sage_nav.splats.cpu.blending import Canvas, Extras, Images, Splats, blend_tiles, make_canvas
from sage_nav.splats.cpu.chunks import CHUNK_SIZE, make_chunks
from sage_nav.splats.cpu.culling import chunks_in_view, cut_into_slabs, unhidden_chunks
from sage_nav.splats.cpu.projection import SPLAT_COLUMNS, Slab, View, make_view, project
from sage_nav.splats.cpu.tiles import list_by_tile, tile_counts
from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians
from sage_nav.splats.rendering import Renderer, Rendering

MAX_THREADS = 8
_Result = TypeVar("_Result")


class CpuRenderer(Renderer):
    """Uses NUMBA_NUM_THREADS threads (by default, one a core), up to MAX_THREADS."""

    device = "cpu"

    def __init__(self, gaussians: Gaussians) -> None:
        super().__init__(gaussians)
        self._chunks = make_chunks(gaussians)
        self._threads = min(numba.config.NUMBA_NUM_THREADS, MAX_THREADS)  # type: ignore[attr-defined]
        # Numba's own parallel loops abort, on a plain install, when two threads call them at once.
        self._pool = ThreadPoolExecutor(self._threads, "renderer")

    @cached_property
    def _features(self) -> Array:
        return np.array(self._gaussians.features, np.float32, order="C")

    @cached_property
    def _object_ids(self) -> Array:
        return np.array(self._gaussians.object_ids, np.int32)

    def _draw(
        self, map_from_camera: Array, intrinsics: Intrinsics, features: bool, object_ids: bool
    ) -> Rendering:
        extras = Extras(
            self._features if features else np.empty((0, FEATURE_SIZE), np.float32),
            self._object_ids if object_ids else np.empty(0, np.int32),
        )
        size = intrinsics.height, intrinsics.width
        images = Images(
            rgb=np.empty((*size, 3), np.float32),
            depth_m=np.empty(size, np.float32),
            alpha=np.empty(size, np.float32),
            features=np.zeros((*size, FEATURE_SIZE if features else 0), np.float32),
            object_ids=np.empty(size if object_ids else (0, 0), np.int32),
        )
        view = make_view(map_from_camera, intrinsics)
        canvas = make_canvas(*tile_counts(view))
        candidates = chunks_in_view(self._chunks.bounds, view)
        for slab in cut_into_slabs(candidates):
            splats = self._project(unhidden_chunks(candidates, slab, canvas.is_open), view, slab)
            self._blend(splats, slab, extras, canvas, images)
        return Rendering(
            *images[:3], images.features if features else None, images.object_ids if object_ids else None
        )

    def _project(self, chosen: Array, view: View, slab: Slab) -> Splats:
        table = np.empty((len(chosen) * CHUNK_SIZE, SPLAT_COLUMNS), np.float32)
        rows = np.empty(len(table), np.int32)

        def project_share(thread: int) -> tuple[Array, Array]:
            start, stop = (len(chosen) * part // self._threads for part in (thread, thread + 1))
            first = start * CHUNK_SIZE
            count = project(self._chunks, chosen[start:stop], view, slab, table[first:], rows[first:])
            return list_by_tile(table, first, count, *tile_counts(view))

        keys, starts = zip(*self._on_each_thread(project_share), strict=True)
        offsets = np.cumsum([0, *map(len, keys[:-1])])
        return Splats(table, rows, np.concatenate(keys), np.array(starts) + offsets[:, None])

    def _blend(self, splats: Splats, slab: Slab, extras: Extras, canvas: Canvas, images: Images) -> None:
        next_tile = np.zeros(1, np.int64)
        self._on_each_thread(lambda _: blend_tiles(splats, slab, extras, canvas, images, next_tile))

    def _on_each_thread(self, work: Callable[[int], _Result]) -> list[_Result]:
        others = [self._pool.submit(work, thread) for thread in range(1, self._threads)]
        return [work(0), *(other.result() for other in others)]
