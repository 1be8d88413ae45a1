"""A set of 3D Gaussians, with activated values: no logs and no logits."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from sage_nav.geometry import Array

SH_C0 = 0.28209479177387814
FEATURE_SIZE = 32
_MORTON_STEPS = (  # they spread 21 bits over every third place
    (32, 0x1F00000000FFFF),
    (16, 0x1F0000FF0000FF),
    (8, 0x100F00F00F00F00F),
    (4, 0x10C30C30C30C30C3),
    (2, 0x1249249249249249),
)


@dataclass(frozen=True)
class Gaussians:
    means: Array  # [N, 3] float32, map frame
    quats_wxyz: Array  # [N, 4] float32, unit length
    scales_m: Array  # [N, 3] float32 standard deviations
    opacities: Array  # [N] float32 in [0, 1]
    sh: Array  # [N, (degree + 1)^2, 3] float32; the base colour is 0.5 + SH_C0 * sh[:, 0]
    features: Array | None = None  # [N, FEATURE_SIZE] float16 or float32
    object_ids: Array | None = None  # [N] int32 index into the map's objects; -1 is structure or nothing

    def __len__(self) -> int:
        return len(self.means)

    @property
    def sh_degree(self) -> int:
        return math.isqrt(self.sh.shape[1]) - 1

    @property
    def base_colors(self) -> Array:
        """[N, 3] in [0, 1]."""
        return (0.5 + SH_C0 * self.sh[:, 0]).clip(0.0, 1.0)

    def take(self, rows: Array) -> Gaussians:
        """The Gaussians that an index array or a mask picks, with their features and object ids."""
        return Gaussians(**{name: array[rows] for name, array in vars(self).items() if array is not None})


def sh_from_colors(colors: Array) -> Array:
    """Degree-0 coefficients [N, 1, 3] of colours [N, 3] in [0, 1]."""
    return ((colors - 0.5) / SH_C0)[:, None].astype("float32")


def spatial_order(points: Array) -> Array:
    """The permutation [N] that sorts points [N, 3] along a Morton curve, so that runs of them are compact."""
    lowest = points.min(axis=0, initial=0.0)
    span = (points - lowest).max(initial=1.0)
    cells = ((points - lowest) * ((2**21 - 2) / span)).astype(np.int64)
    for shift, mask in _MORTON_STEPS:
        cells = (cells | cells << shift) & mask
    return np.argsort(cells[:, 0] | cells[:, 1] << 1 | cells[:, 2] << 2, kind="stable")
