"""A set of 3D Gaussians, with activated values: no logs and no logits."""

from __future__ import annotations

import math
from dataclasses import dataclass

from sage_nav.geometry import Array

SH_C0 = 0.28209479177387814
FEATURE_SIZE = 32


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


def sh_from_colors(colors: Array) -> Array:
    """Degree-0 coefficients [N, 1, 3] of colours [N, 3] in [0, 1]."""
    return ((colors - 0.5) / SH_C0)[:, None].astype("float32")
