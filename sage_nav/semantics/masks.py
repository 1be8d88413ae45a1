"""Masks from SAM 2, through transformers: for a prompt in one image, or tracked from one image to another."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from sage_nav.errors import BadInput, require
from sage_nav.geometry import Array
from sage_nav.hub import model_folder
from sage_nav.semantics.devices import quick_arithmetic, torch_device
from sage_nav.settings import Device

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's
_BOX_CORNERS, _INSIDE = [2, 3], [1]  # SAM 2's labels of points
# It was trained on 1024. A close-up of this size gives better masks than a whole frame of that, and sooner.
_SIDE_PX = 448  # fills the encoder's windows exactly


class Look(NamedTuple):
    """One pass of the image encoder, which is nearly all the cost. It serves any number of prompts."""

    features: list[Any]  # tensors [h * w, 1, C], fine to coarse
    positions: Any  # the encoding of those of the coarsest
    shape: tuple[int, int]  # of the image


class Proposals(NamedTuple):
    logits: Array  # [K, H, W], positive inside: a part, a larger part, a whole, in no fixed order
    scores: Array  # [K] the model's estimate of each one's IoU


class Segmenter:
    def __init__(self, name: str, device: Device = "auto") -> None:
        """`name` is a SAM 2 model on the hub, or its folder. It loads on first use."""
        self.name, self._wanted_device = name, device

    def load(self) -> None:
        """Loads the model now, so that a missing one fails early."""
        _ = self._model

    def look(self, rgb: Array) -> Look:
        """At an image [H, W, 3] uint8."""
        side = self._model.config.image_size
        square = np.asarray(Image.fromarray(rgb).resize((side, side), Image.Resampling.BILINEAR))
        pixels = self._tensor((square / 255 - _MEAN) / _DEVIATION).permute(2, 0, 1)[None]
        with quick_arithmetic():
            found = self._model.get_image_features(pixels, return_dict=True)
        features = [level.float() for level in found.fpn_hidden_states]
        return Look(features, found.fpn_position_encoding[-1].float(), rgb.shape[:2])

    def propose(self, look: Look, points: Array, box: Array | None = None) -> Proposals:
        """Masks that hold the points [K, 2], within a box [2, 2] of corners. Both are column, row."""
        model = self._model
        labels = (_BOX_CORNERS if box is not None else []) + _INSIDE * len(points)
        pixels = points if box is None else np.vstack([box, points])
        in_square = (pixels + 0.5) * model.config.image_size / look.shape[::-1] - 0.5
        sparse, dense = model.prompt_encoder(
            input_points=self._tensor(in_square)[None, None],
            input_labels=self._tensor(np.array(labels)).int()[None, None],
            input_boxes=None,
            input_masks=None,
        )
        *fine, coarse = (
            level.permute(1, 2, 0).reshape(1, -1, *size)
            for level, size in zip(look.features, model.backbone_feature_sizes, strict=True)
        )
        logits, scores, *_ = model.mask_decoder(
            image_embeddings=coarse + model.no_memory_embedding.view(1, -1, 1, 1),
            image_positional_embeddings=model.get_image_wide_positional_embeddings(),
            sparse_prompt_embeddings=sparse,
            dense_prompt_embeddings=dense,
            multimask_output=True,
            high_resolution_features=fine,
        )
        return Proposals(_resized(logits[0], look.shape), scores[0, 0].cpu().numpy())

    def track(self, known: Look, mask: Array, look: Look) -> Array:
        """[H, W] logits of what `mask` shows in the known image, in a near one."""
        side, device = self._model.config.image_size, self._model.device
        session = require("transformers", "mapping").Sam2VideoInferenceSession(
            inference_device=device,
            inference_state_device=device,
            dtype=self._model.dtype,
            max_vision_features_cache_size=2,
        )
        square = np.asarray(Image.fromarray(mask).resize((side, side), Image.Resampling.NEAREST))
        session.add_mask_inputs(session.obj_id_to_idx(0), 0, self._tensor(square)[None, None])
        session.obj_with_new_inputs = [0]
        for number, each in enumerate((known, look)):
            cached = {"vision_feats": each.features, "vision_pos_embeds": [each.positions]}
            session.cache.cache_vision_features(number, cached)
            unread = self._tensor(np.zeros(0))  # the cache stands in for the frame's pixels
            found = self._model(session, number, unread, run_mem_encoder=each is known)
        return _resized(found.pred_masks, look.shape)[0]

    def _tensor(self, array: Array) -> Any:
        return self._model.no_memory_embedding.new_tensor(array)

    @cached_property
    def _model(self) -> Any:
        transformers, folder = require("transformers", "mapping"), Path(self.name)
        if not folder.is_dir():
            folder = model_folder(self.name, ["*.json", "*.safetensors"], _is_whole, "mapping")
        if not _is_whole(folder):
            raise BadInput(f"{folder} is not a SAM 2 model: it needs config.json and model.safetensors")
        config = transformers.Sam2VideoConfig.from_pretrained(folder)
        config.image_size = config.prompt_encoder_config.image_size = side = min(config.image_size, _SIDE_PX)
        config.vision_config.backbone_feature_sizes = [[side // stride] * 2 for stride in (4, 8, 16)]
        config.memory_attention_rope_feat_sizes = [side // 16] * 2
        model = transformers.Sam2VideoModel.from_pretrained(folder, config=config)
        return model.to(torch_device(self._wanted_device)).requires_grad_(False)


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and (folder / "model.safetensors").is_file()


def _resized(logits: Any, shape: tuple[int, int]) -> Array:
    """[K, H, W] of coarse logits [1, K, h, w]."""
    resized = require("torch", "mapping").nn.functional.interpolate(logits, shape, mode="bilinear")
    return resized[0].cpu().numpy()
