"""One network pass over an image, from which the embedding of any masked part follows cheaply."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from sage_nav.geometry import Array
from sage_nav.semantics.devices import quick_arithmetic

if TYPE_CHECKING:
    from torch import Tensor

# Half the patches take half the time and lose little on parts of a video frame; two views gain more.
_SIDE_SHARE = 5 / 7


@dataclass(frozen=True)
class Patches:
    """Each attention head's weight and value for the patches of a square grid, row by row."""

    weights: Array  # [P, heads] float32, positive
    values: Array  # [P, heads, C] float16

    @property
    def side(self) -> int:
        return round(len(self.weights) ** 0.5)

    @property
    def prominence(self) -> Array:
        """[P] the mean weight. Patches that the heads favour speak of the whole image, not their place."""
        return np.maximum(self.weights.mean(axis=1), 1e-12)


class Pooling(Protocol):
    """An image tower, cut in two at the point where it sums over patches."""

    side_px: int  # of the images that it takes

    def before(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Weights [B, P, heads] and values [B, P, heads, C]."""

    def after(self, pooled: Tensor) -> Tensor:
        """Embeddings [N, D] of weighted means [N, heads * C]."""


class AttentionPooling:
    """SigLIP's pooling head, run on a mask's patches only (TextRegion, arXiv 2505.23769)."""

    def __init__(self, visual: Any) -> None:
        self._visual, self._trunk, self._pool = visual, visual.trunk, visual.trunk.attn_pool
        self.side_px = _take_fewer_patches(self._trunk)

    def before(self, images: Tensor) -> tuple[Tensor, Tensor]:
        pool = self._pool
        with quick_arithmetic():
            tokens = self._trunk.forward_features(images)[:, self._trunk.num_prefix_tokens :].float()
        keys, values = pool.kv(tokens).unflatten(-1, (2, pool.num_heads, pool.head_dim)).unbind(2)
        query = pool.q_norm(pool.q(pool.latent).view(pool.num_heads, pool.head_dim))
        return ((pool.k_norm(keys) * query).sum(-1) * pool.scale).softmax(dim=1), values

    def after(self, pooled: Tensor) -> Tensor:
        x = self._pool.proj(pooled)
        x = x + self._pool.mlp(self._pool.norm(x))
        return self._visual.head(self._trunk.head(self._trunk.fc_norm(x)))


class WindowPooling:
    """For any other tower: the embeddings of overlapping windows stand in for patches. Slower and coarser."""

    _SIDE = 3

    def __init__(self, visual: Any) -> None:
        self._visual, self.side_px = visual, int(np.max(visual.preprocess_cfg["size"]))

    def before(self, images: Tensor) -> tuple[Tensor, Tensor]:
        from torch.nn import functional

        size = images.shape[-1]
        stride = size // (self._SIDE + 1)
        windows = images.unfold(2, 2 * stride, stride).unfold(3, 2 * stride, stride)
        windows = functional.interpolate(
            windows.permute(0, 2, 3, 1, 4, 5).flatten(0, 2), size, mode="bilinear"
        )
        values = functional.normalize(self._visual(windows), dim=-1).view(len(images), self._SIDE**2, 1, -1)
        return values.new_ones(values.shape[:3]), values

    def after(self, pooled: Tensor) -> Tensor:
        return pooled


def _take_fewer_patches(trunk: Any) -> int:
    """Returns the side of the images that the trunk then takes."""
    from timm.layers import resample_abs_pos_embed

    patches = round(_SIDE_SHARE * trunk.patch_embed.grid_size[0])
    # Positions that the model knows serve it better than the blends that timm would make.
    positions = resample_abs_pos_embed(
        trunk.pos_embed,
        [patches, patches],
        num_prefix_tokens=0 if trunk.no_embed_class else trunk.num_prefix_tokens,
        interpolation="nearest-exact",
        antialias=False,
    )
    side_px = patches * trunk.patch_embed.patch_size[0]
    trunk.set_input_size((side_px, side_px))
    trunk.pos_embed.data = positions
    return side_px


def pooling_for(visual: Any) -> Pooling:
    pool = getattr(getattr(visual, "trunk", None), "attn_pool", None)
    return AttentionPooling(visual) if hasattr(pool, "latent") else WindowPooling(visual)
