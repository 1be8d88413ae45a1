"""Gaussians as the unknowns of an optimiser whose step costs only what the view shows.

They stay flat, and one that depth has placed slides only in its plane. So their centres and normals remain
a measurement of the surface, which is what the camera's pose is later aligned with.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sage_nav.geometry import Array
from sage_nav.geometry.groups import unit
from sage_nav.mapping.surface.discs import THICKNESS_M, disc_axes
from sage_nav.splats import Gaussians, spatial_order
from sage_nav.splats.differentiable import Shapes
from sage_nav.splats.gaussians import SH_C0
from sage_nav.splats.rendering import MAX_OPACITY

Unknowns = dict[str, Tensor]

CHUNK = 32
WIDTHS_M = (1.5 * THICKNESS_M, 0.12)  # the least and the greatest standard deviation in the plane
_SH_C1 = 0.4886025
_STEPS = {
    "means": 0.1,  # in widths
    "quats": 0.015,
    "log_widths": 0.05,
    "logits": 0.7,
    "colors": 0.04,
    "tints": 0.01,
    "features": 0.002,
}
_MEMORY = 0.95  # of the mean square of gradients, from one sight to the next
_LOGIT_LIMIT = 5.0
_TINY = 1e-24


@dataclass(frozen=True)
class Draft:
    """Gaussians between two rounds."""

    gaussians: Gaussians
    is_guess: Array  # [N] bool: no depth reading placed it


class Discs:
    """Each tensor is [chunks, CHUNK, ...], and a chunk lies close together."""

    def __init__(self, draft: Draft, with_features: bool, device: str) -> None:
        order = spatial_order(draft.gaussians.means)
        self._draft, self._order, self._device = draft, order, device
        self._rows = np.append(order, order[-1:].repeat(-len(order) % CHUNK))
        start = draft.gaussians
        shares = (start.opacities / MAX_OPACITY).clip(1e-3, 0.99)
        columns = {
            "means": start.means,
            "quats": start.quats_wxyz,
            "log_widths": np.log(start.scales_m[:, :2]),
            "logits": np.log(shares / (1 - shares)),
            "colors": start.base_colors,
        }
        columns |= {"tints": start.sh[:, 1:]} if start.sh_degree else {}
        columns |= {"features": start.features} if with_features else {}
        self._values = {name: self._chunked(array) for name, array in columns.items()}
        self._values["logits"].view(-1)[len(order) :] = -100  # the copies that fill the last chunk
        self._squares = {name: torch.zeros_like(value) for name, value in self._values.items()}
        self._sights = torch.zeros_like(self._values["logits"])
        self._normals = self._chunked(disc_axes(start.quats_wxyz, 2) * ~draft.is_guess[:, None])
        means, widths_m = self._values["means"], self._values["log_widths"].amax(2).exp()
        self.centers = means.mean(1)
        self.radii_m = ((means - self.centers[:, None]).norm(dim=2) + 2.5 * widths_m).amax(1)

    def unknowns(self, chunks: Tensor) -> Unknowns:
        """Copies [M, ...] that take gradients."""
        return {
            name: value.index_select(0, chunks).flatten(0, 1).requires_grad_()
            for name, value in self._values.items()
        }

    def descend(self, chunks: Tensor, unknowns: Unknowns, rate: float) -> None:
        """A step of RMSProp in which each Gaussian counts only the views that showed it."""
        gradients = {name: value.grad for name, value in unknowns.items() if value.grad is not None}
        shown = gradients["logits"] != 0
        sights = self._sights[chunks].flatten() + shown
        self._sights[chunks] = sights.view(-1, CHUNK)
        share = shown * (1 / sights).clamp(1 - _MEMORY, 1)
        for name, gradient in gradients.items():
            squares = self._squares[name].index_select(0, chunks).flatten(0, 1)
            squares.lerp_(gradient * gradient, share.view(-1, *[1] * (gradient.dim() - 1)))
            self._squares[name].index_copy_(0, chunks, squares.unflatten(0, (-1, CHUNK)))
            step = squares.add_(_TINY).rsqrt_().mul_(gradient)
            if name == "means":
                step = self._in_plane(chunks, step) * (unknowns["log_widths"].detach().mean(1).exp()[:, None])
            moved = self._values[name].index_select(0, chunks)
            moved.sub_(step.view_as(moved), alpha=rate * _STEPS[name])
            self._values[name].index_copy_(0, chunks, _within_limits(name, moved))

    def tugs(self) -> Array:
        """[N] how hard the views pull each Gaussian to and fro, over its width: it should be two."""
        forces = self._squares["means"].sum(2) * self._sights
        return self._unchunked(forces.sqrt() * self._values["log_widths"].amax(2).exp())

    def draft(self) -> Draft:
        """In the order in which they came."""
        found = {name: self._unchunked(value) for name, value in self._values.items()}
        start = self._draft.gaussians
        base = ((found["colors"] - 0.5) / SH_C0)[:, None]
        gaussians = Gaussians(
            means=found["means"],
            quats_wxyz=unit(found["quats"]),
            scales_m=np.column_stack([np.exp(found["log_widths"]), start.scales_m[:, 2]]),
            opacities=MAX_OPACITY / (1 + np.exp(-found["logits"])),
            sh=np.concatenate([base, found["tints"]], axis=1) if "tints" in found else base,
            features=found["features"].astype(np.float16) if "features" in found else start.features,
            object_ids=start.object_ids,
        )
        return Draft(gaussians, self._draft.is_guess)

    def _in_plane(self, chunks: Tensor, steps: Tensor) -> Tensor:
        normals = self._normals.index_select(0, chunks).flatten(0, 1)
        return steps - normals * ((normals * steps) @ steps.new_ones(3, 1))

    def _chunked(self, array: Array) -> Tensor:
        rows = torch.from_numpy(array[self._rows].astype(np.float32))
        return rows.unflatten(0, (-1, CHUNK)).to(self._device)

    def _unchunked(self, tensor: Tensor) -> Array:
        rows = tensor.flatten(0, 1)[: len(self._order)].cpu().numpy()
        array = np.empty_like(rows)
        array[self._order] = rows
        return array


def shapes_of(unknowns: Unknowns) -> Shapes:
    scales_m = torch.nn.functional.pad(unknowns["log_widths"].exp(), (0, 1), value=THICKNESS_M)
    return Shapes(unknowns["means"], unknowns["quats"], scales_m, MAX_OPACITY * unknowns["logits"].sigmoid())


def colors_of(unknowns: Unknowns, eye: Tensor) -> Tensor:
    """[M, 3] as seen from a point."""
    if "tints" not in unknowns:
        return unknowns["colors"]
    x, y, z = torch.nn.functional.normalize(unknowns["means"].detach() - eye, dim=1).unbind(1)
    basis = _SH_C1 * torch.stack([-y, z, -x], dim=1)
    return (unknowns["colors"] + (basis[..., None] * unknowns["tints"]).sum(1)).clamp(min=0)


def _within_limits(name: str, values: Tensor) -> Tensor:
    limits = {"log_widths": tuple(map(math.log, WIDTHS_M)), "logits": (None, _LOGIT_LIMIT), "colors": (0, 1)}
    return values.clamp_(*limits[name]) if name in limits else values
