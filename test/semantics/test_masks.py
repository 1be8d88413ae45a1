"""SAM 2's architecture, made small and left untrained, against transformers' own way of prompting it."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
from transformers import Sam2VideoConfig, Sam2VideoInferenceSession, Sam2VideoModel

from sage_nav.errors import BadInput
from sage_nav.semantics import masks
from sage_nav.semantics.masks import Segmenter

SIDE = 128


def test_masks_and_tracks_are_those_of_transformers(tmp_path, monkeypatch):
    monkeypatch.setattr(masks, "quick_arithmetic", nullcontext)
    torch.manual_seed(0)
    config = Sam2VideoConfig(
        image_size=SIDE, memory_attention_num_layers=1, memory_attention_rope_feat_sizes=[8, 8]
    )
    config.prompt_encoder_config.image_size = SIDE
    config.vision_config.backbone_feature_sizes = [[32, 32], [16, 16], [8, 8]]
    config.vision_config.backbone_config.blocks_per_stage = [1, 1, 1, 1]
    model = Sam2VideoModel(config).eval()
    torch.nn.init.constant_(model.mask_decoder.pred_obj_score_head.proj_out.bias, 5)  # the object is there
    model.save_pretrained(tmp_path)
    images = np.random.default_rng(0).integers(0, 256, (2, SIDE, SIDE, 3), np.uint8)
    video = torch.tensor((images / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).permute(0, 3, 1, 2)

    def theirs(prompt, frame):
        session = Sam2VideoInferenceSession(video, dtype=torch.float32)
        prompt(session, session.obj_id_to_idx(0))
        session.obj_with_new_inputs = [0]
        logits = [model(session, number).pred_masks for number in range(frame + 1)][-1]
        return (torch.nn.functional.interpolate(logits, SIDE, mode="bilinear") > 0)[0, 0].numpy()

    segmenter = Segmenter(str(tmp_path), "cpu")
    first, second = map(segmenter.look, images)
    proposals = segmenter.propose(first, np.array([[90, 20]]))
    mask = proposals.logits[proposals.scores.argmax()] > 0
    click = {"point_coords": torch.tensor([[[[90.0, 20.0]]]]), "point_labels": torch.ones(1, 1, 1).int()}
    assert 0 < mask.mean() < 1
    assert (mask == theirs(lambda session, row: session.add_point_inputs(row, 0, click), 0)).mean() > 0.999
    tracked = theirs(lambda session, row: session.add_mask_inputs(row, 0, torch.tensor(mask)[None, None]), 1)
    assert ((segmenter.track(first, mask, second) > 0) == tracked).mean() > 0.999


def test_a_folder_without_the_model_is_refused(tmp_path):
    with pytest.raises(BadInput, match="not a SAM 2 model"):
        Segmenter(str(tmp_path)).load()
