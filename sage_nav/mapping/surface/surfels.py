"""Oriented, coloured surface points."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from sage_nav.geometry import Array
from sage_nav.geometry.groups import group_means, renumber, unit, voxel_groups

VOXEL_M = 0.02


@dataclass(frozen=True)
class Surfels:
    points: Array  # [N, 3] float32, about VOXEL_M apart
    normals: Array  # [N, 3] float32, towards the side that was seen
    colors: Array  # [N, 3] float32 in [0, 1]
    instances: Array  # [N] int32, as in Frame.instance_ids; -1 where the frames do not say

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array) -> Surfels:
        return Surfels(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def merged(self, groups: Array) -> Surfels:
        """One surfel for each group number."""
        instances = np.empty(groups.max() + 1, np.int32)
        instances[groups] = self.instances
        normals = unit(group_means(groups, self.normals))
        return Surfels(group_means(groups, self.points), normals, group_means(groups, self.colors), instances)

    def coarse_groups(self, size_m: float) -> Array:
        """[N] group numbers of voxels, in which instances and the two sides of a sheet stay apart."""
        groups = voxel_groups(self.points, size_m, self.instances)
        leader = np.empty(groups.max() + 1, np.int64)
        leader[groups] = np.arange(len(self))
        backwards = np.einsum("ij,ij->i", self.normals, self.normals[leader[groups]]) < -0.3
        return renumber(2 * groups + backwards)
