"""The settings that the command line and the nodes share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal

from pydantic import Field

from sage_nav.userfiles import StrictModel, read_model

Device = Literal["auto", "cpu", "cuda"]


class LlmSettings(StrictModel):
    """Any OpenAI-compatible endpoint. Nothing is sent anywhere unless a model is named here."""

    model: str = Field(min_length=1)
    base_url: str | None = None
    timeout_s: float = Field(5.0, gt=0, le=120)


class SpeechSettings(StrictModel):
    model: str = "openai/whisper-base.en"  # a Whisper model's name on the hub, or its folder
    voice: str | None = "en_US-ljspeech-medium"  # a Piper voice's name or .onnx file; null for silence
    wake_word: str = Field("robot", pattern="[A-Za-z]", max_length=40)


class Settings(StrictModel):
    encoder: str = "hf-hub:timm/ViT-B-16-SigLIP2"  # an open_clip name, NAME@PRETRAINED, or local-dir:FOLDER
    device: Device = "auto"
    segmenter: str = "facebook/sam2.1-hiera-tiny"  # a SAM 2 model's name on the hub, or its folder
    inpainter: str | None = None  # LaMa as ONNX: a name on the hub such as Carve/LaMa-ONNX, or a folder
    vocabulary: Path | None = None  # the user's own words for things and rooms
    assume_travel: bool = False  # a chore, such as "open the window", sends the robot to the window
    llm: LlmSettings | None = None
    speech: SpeechSettings = SpeechSettings()


def load_settings(path: Path | None = None) -> Settings:
    """From `path`, else from the file that SAGE_NAV_SETTINGS names, else the defaults."""
    chosen = path or os.environ.get("SAGE_NAV_SETTINGS")
    if not chosen:
        return Settings()
    settings = read_model(Settings, Path(chosen))
    # Not from the working folder, which differs between a shell and a launched node.
    words = settings.vocabulary and Path(chosen).absolute().parent / settings.vocabulary
    return settings.model_copy(update={"vocabulary": words})
