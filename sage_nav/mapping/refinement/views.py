"""What the optimiser learns of each view: the error of its pose, and how far it sees."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sage_nav.geometry import Array, invert
from sage_nav.mapping.refinement.losses import Outcome
from sage_nav.mapping.refinement.targets import Target
from sage_nav.mapping.surface.depth import MAX_RANGE_M

_CELLS = (12, 16)  # rows and columns of the picture
_BEHIND_M = 0.1
_FARTHEST_M = 2 * MAX_RANGE_M
_POSE_STEP = 4e-4  # radians and metres
_POSE_RETURN = 0.05  # of a correction, at each step: the capture's own poses hold the map in its frame


@dataclass(frozen=True)
class Views:
    shifts: Array  # [V, 6] as `losses.shifted` takes them
    squares: Array  # [V, 6] the mean square of their gradients
    sight_m: Array  # [V, *_CELLS] nothing farther shows there

    @classmethod
    def unvisited(cls, count: int) -> Views:
        shifts, squares = np.zeros((2, count, 6), np.float32)
        return cls(shifts, squares, np.full((count, *_CELLS), _FARTHEST_M, np.float32))

    def shown(self, index: int, target: Target, centers: Tensor, radii_m: Tensor) -> Tensor:
        """The indices of the balls that may show in a view."""
        camera_from_map = centers.new_tensor(invert(target.map_from_camera))
        x, y, z = torch.addmm(camera_from_map[:3, 3:], camera_from_map[:3, :3], centers.T)
        fx, fy, cx, cy, width, height = target.intrinsics
        inside = z > -radii_m
        for across, slope in (x, max(cx, width - cx) / fx), (y, max(cy, height - cy) / fy):
            inside &= across.abs() - slope * z < radii_m * float(np.hypot(1, slope))
        near = inside.nonzero()[:, 0]
        x, y, z = x[near], y[near], z[near].clamp(min=0.01)
        rows = ((fy * y / z + cy) * (_CELLS[0] / height)).clamp(0, _CELLS[0] - 1).long()
        cols = ((fx * x / z + cx) * (_CELLS[1] / width)).clamp(0, _CELLS[1] - 1).long()
        return near[z - radii_m[near] < centers.new_tensor(self.sight_m[index])[rows, cols]]

    def learn_sight(self, index: int, target: Target, outcome: Outcome) -> None:
        ends_m = torch.where(outcome.alpha > 0.5, outcome.depth_m, _FARTHEST_M).maximum(target.depth_m)
        ends_m = functional.max_pool2d(functional.adaptive_max_pool2d(ends_m[None], _CELLS), 3, 1, 1)
        self.sight_m[index] = ends_m[0].cpu().numpy() + _BEHIND_M

    def correct_pose(self, index: int, gradient: Array, rate: float) -> None:
        squares = self.squares[index]
        squares += (gradient**2 - squares) * (0.2 if squares.any() else 1)
        step = _POSE_STEP * gradient / np.sqrt(squares + 1e-24)
        self.shifts[index] -= rate * (step + _POSE_RETURN * self.shifts[index])
