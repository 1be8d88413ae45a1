"""A map's `.npz` files. One from a stranger is held to a size and a layout before it is believed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.scene.disk.folder import MapFolder
from sage_nav.userfiles import UNREADABLE, open_archive

MAX_UNPACKED_BYTES = 2**29

# By name: NumPy's letter for the kind of value, then each axis as its length, or as a name for that.
Layout = Mapping[str, tuple[str | int, ...]]


@contextlib.contextmanager
def reading(path: str | Path) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise BadInput(f"cannot read the map at {path}: {error}") from error


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(path, **arrays)


def read_arrays(
    folder: MapFolder, name: str, layout: Layout, max_bytes: int = MAX_UNPACKED_BYTES
) -> dict[str, Array]:
    """Those of the layout that the file holds."""
    arrays, lengths = {}, dict[str, int]()
    with open_archive(folder.file(name), max_bytes) as archive:
        for key, (kind, *axes) in layout.items():
            if f"{key}.npy" not in archive.namelist():
                continue
            array = arrays[key] = np.lib.format.read_array(archive.open(f"{key}.npy"), allow_pickle=False)
            shape = [
                lengths.setdefault(axis, length) if isinstance(axis, str) else axis
                for axis, length in zip(axes, array.shape, strict=False)
            ]
            fits = array.ndim == len(axes) and list(array.shape) == shape and array.size <= max_bytes
            if not fits or array.dtype.kind != kind:
                raise folder.broken(f"{key} in {name} has the wrong size or type")
    return arrays
