"""The files that hold what a map looks like: its Gaussians, their features, and the embeddings."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from sage_nav.scene.disk.arrays import Layout, read_arrays, reading, write_arrays
from sage_nav.scene.disk.folder import MapFolder
from sage_nav.scene.embeddings import Embeddings
from sage_nav.scene.glimpses import Glimpses
from sage_nav.splats import FEATURE_SIZE, Gaussians, read_splats, spatial_order, write_splats


def write_embeddings(folder: Path, embeddings: Embeddings) -> None:
    glimpses: dict[str, Any] = embeddings.glimpses._asdict() if embeddings.glimpses else {}
    np.savez(
        folder / "embeddings.npz",
        objects=embeddings.objects.astype(np.float16),
        phrases=np.array(embeddings.phrases, dtype=str),
        texts=embeddings.texts.astype(np.float16),
        feature_basis=embeddings.feature_basis.astype(np.float32),
        **{f"glimpse_{name}": column for name, column in glimpses.items()},
    )


def read_embeddings(folder: MapFolder, encoder: str, object_count: int) -> Embeddings:
    layout: Layout = {
        "objects": ("f", object_count, "size"),
        "phrases": ("U", "phrases"),
        "texts": ("f", "phrases", "size"),
        "feature_basis": ("f", "size", FEATURE_SIZE),
        "glimpse_centers": ("f", "glimpses", 3),
        "glimpse_sizes": ("f", "glimpses", 3),
        "glimpse_yaws": ("f", "glimpses"),
        "glimpse_colors": ("u", "glimpses", 3),
        "glimpse_looks": ("f", "glimpses", "size"),
    }
    arrays = read_arrays(folder, "embeddings.npz", layout)
    objects, texts, basis = (
        arrays[name].astype(np.float32) for name in ("objects", "texts", "feature_basis")
    )
    has_glimpses = "glimpse_looks" in arrays
    glimpses = Glimpses(*(arrays[f"glimpse_{name}"] for name in Glimpses._fields)) if has_glimpses else None
    if glimpses and not all(np.isfinite(column).all() for column in glimpses[:-1]):
        raise folder.broken("a glimpse in embeddings.npz has no place")
    return Embeddings(encoder, objects, tuple(arrays["phrases"].tolist()), texts, basis, glimpses)


def write_gaussians(folder: Path, gaussians: Gaussians, compressed: bool) -> None:
    if compressed:
        gaussians = gaussians.take(spatial_order(gaussians.means))
    write_splats(folder / "gaussians.ply", gaussians, compressed=compressed)
    arrays: dict[str, Any] = {}
    if gaussians.features is not None:
        # Whole segments share one feature vector, so each distinct row is stored once.
        features = np.ascontiguousarray(gaussians.features, np.float16)
        rows_as_bytes = features.view(f"V{features[0].nbytes}").ravel()
        _, first, index = np.unique(rows_as_bytes, return_index=True, return_inverse=True)
        arrays |= {"palette": features[first], "palette_index": index.astype(np.int32)}
    if gaussians.object_ids is not None:
        arrays["object_ids"] = gaussians.object_ids.astype(np.int32)
    write_arrays(folder / "features.npz", arrays)


def read_bare_gaussians(folder: MapFolder) -> Gaussians:
    """Without their features and object ids."""
    with reading(folder.path):
        gaussians = read_splats(folder.file("gaussians.ply"))
        if len(gaussians) != folder.manifest.gaussians:
            raise folder.broken("gaussians.ply does not hold the stated number of Gaussians")
        folder.check_unchanged()
    return gaussians


def read_gaussians(folder: MapFolder, object_count: int) -> Gaussians:
    count = folder.manifest.gaussians
    layout: Layout = {
        "palette": ("f", "rows", FEATURE_SIZE),
        "palette_index": ("i", count),
        "object_ids": ("i", count),
    }
    gaussians = read_bare_gaussians(folder)
    with reading(folder.path):
        arrays = read_arrays(folder, "features.npz", layout, 2**20 + 4 * FEATURE_SIZE * count)
        folder.check_unchanged()
        features = arrays["palette"][arrays["palette_index"]] if "palette" in arrays else None
    object_ids = arrays.get("object_ids")
    if object_ids is not None and not -1 <= object_ids.min() <= object_ids.max() < object_count:
        raise folder.broken("features.npz names an object that is not there")
    return dataclasses.replace(gaussians, features=features, object_ids=object_ids)
