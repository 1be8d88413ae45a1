"""Reads and writes 3DGS PLY and PlayCanvas compressed PLY. Both keep the order of the Gaussians.

Neither format holds features or object ids. gsply is imported on use, because it brings in Numba.
"""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.splats.gaussians import Gaussians

MAX_GAUSSIANS = 50_000_000
_MAX_HEADER_BYTES = 8192
_PROPERTY_BYTES = {"float": 4, "uint": 4, "uchar": 1}
_MIN_SCALE_M = 1e-8  # a flat disc has no logarithm; compressed PLY stops at exp(-20)
_OPACITY_MARGIN = 1e-6  # 0 and 1 have no logit


def read_splats(path: Path) -> Gaussians:
    """The Gaussians of a plain or compressed PLY file, whatever its name."""
    import gsply

    try:
        _check_layout(path)
        data = gsply.plyread(path)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise BadInput(
            f"{path} is neither a 3DGS PLY (x, y, z, f_dc, opacity, three scales, rot; degree 0 to 3) "
            "nor a compressed PLY with 18 bounds a chunk"
        ) from error
    with np.errstate(all="ignore"):
        gaussians = Gaussians(
            means=np.ascontiguousarray(data.means),
            quats_wxyz=np.ascontiguousarray(data.quats / np.linalg.norm(data.quats, axis=1, keepdims=True)),
            scales_m=np.exp(data.scales, order="C"),
            opacities=1 / (1 + np.exp(-data.opacities)),
            sh=np.ascontiguousarray(np.concatenate([data.sh0[:, None], data.shN], axis=1)),
        )
    _check_finite(gaussians, path)
    return gaussians


def write_splats(path: Path, gaussians: Gaussians, compressed: bool = False) -> None:
    """Write exactly `path`.

    Compression takes 16 bytes a Gaussian in place of 56, and rounds positions to 1/1023 of the box
    around each run of 256. So compress `gaussians.take(spatial_order(gaussians.means))`.
    """
    # gsply.plywrite would import torch, rename the file, and guess whether values are logarithms.
    from gsply import GSData, writer

    _check_finite(gaussians, path)
    opacities = gaussians.opacities.clip(_OPACITY_MARGIN, 1 - _OPACITY_MARGIN)
    data = GSData.from_arrays(
        means=gaussians.means,
        scales=np.log(gaussians.scales_m.clip(_MIN_SCALE_M)),
        quats=gaussians.quats_wxyz,
        opacities=np.log(opacities / (1 - opacities)),
        sh0=gaussians.sh[:, 0],
        shN=gaussians.sh[:, 1:],
        format="ply",
    )
    try:
        if compressed:
            writer.write_compressed(path, *data.unpack())
        else:
            writer.write_uncompressed(path, data)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror or error}") from error


def _check_layout(path: Path) -> None:
    """Refuse what gsply would hang on (a cut header) or silently misread (columns of other types)."""
    with path.open("rb") as file:
        start = file.read(_MAX_HEADER_BYTES)
    if not start.startswith(b"ply"):
        raise BadInput(f"{path} is not a PLY file")
    end = re.search(rb"\nend_header\r?\n", start)
    if end is None:
        raise BadInput(f"{path} is cut short or damaged: its PLY header has no end")
    header = start[: end.end()].decode("latin-1")
    compressed = "packed_position" in header
    if not compressed and "f_dc_0" not in header:
        raise BadInput(f"{path} holds a mesh or a point cloud, not Gaussians: it has no f_dc_0 property")
    if "format binary_little_endian" not in header:
        raise BadInput(f"{path} is a text or big-endian PLY; save it as binary little-endian")

    needed_bytes = end.end()
    for element in header.split("\nelement ")[1:]:
        stated = re.match(r"\w+ +(\d+)\s", element)
        if stated is None:
            raise BadInput(f"{path} is damaged: an element in its PLY header has no count")
        count = int(stated[1])
        if count > MAX_GAUSSIANS:
            raise BadInput(f"{path} holds {count:,} Gaussians; the limit is {MAX_GAUSSIANS:,}")
        for kind, name in re.findall(r"^property (\w+) (\w+)", element, re.MULTILINE):
            if kind not in (_PROPERTY_BYTES if compressed else ("float",)):
                raise BadInput(f"{path}: property {name} has type {kind}, where float is expected")
            needed_bytes += count * _PROPERTY_BYTES[kind]
    if path.stat().st_size < needed_bytes:
        raise BadInput(f"{path} is cut short: it has {path.stat().st_size:,} of {needed_bytes:,} bytes")


def _check_finite(gaussians: Gaussians, path: Path) -> None:
    for name in ("means", "quats_wxyz", "scales_m", "opacities", "sh"):
        finite = np.isfinite(getattr(gaussians, name))
        if not finite.all():
            raise BadInput(f"{path}: Gaussian {np.argwhere(~finite)[0, 0]} has NaN or infinite {name}")
