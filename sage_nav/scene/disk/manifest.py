"""A map's `manifest.json`: what the map is, and which files make it up."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from sage_nav.errors import BadInput
from sage_nav.scene.things import Point2
from sage_nav.userfiles import StrictModel, read_document, validate

MANIFEST = "manifest.json"
FORMAT_VERSION = 2
_FORMAT = "sage_nav map"
# Every other name in a map's folder belongs to the user.
MAP_FILE_NAME = re.compile(
    r"^(graph\.json|gaussians\.ply|(features|embeddings|assets|meshes|grid(_\d+)?)\.npz"
    r"|map(_\d+)?\.(yaml|pgm|png)|asset_\d+\.glb)$"
)
# Where a map from colour alone got its metres.
ScaleSource = Literal["camera_height", "distance", "poses", "assumed"]
_Row = tuple[float, float, float, float]


class FileEntry(StrictModel):
    size_bytes: int
    crc32: int


class FloorEntry(StrictModel):
    origin: Point2
    resolution_m: float = Field(ge=0.001, le=2)


class Manifest(StrictModel):
    format: Literal["sage_nav map"] = "sage_nav map"
    format_version: int = FORMAT_VERSION
    map_id: str
    encoder: str | None
    map_from_source: tuple[_Row, _Row, _Row, _Row]
    scale_source: ScaleSource | None = None
    gaussians: int = Field(ge=0)
    floors: tuple[FloorEntry, ...]
    files: dict[Annotated[str, Field(pattern=MAP_FILE_NAME.pattern)], FileEntry]


def floor_file(name: str, floor: int) -> str:
    """`map.yaml` for floor 0, `map_1.yaml` for floor 1."""
    return name.replace(".", f"_{floor}.") if floor else name


def read_manifest(path: Path) -> Manifest:
    content = read_document(path)
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise BadInput(f"{path} is not the manifest of a sage_nav map")
    version = content.get("format_version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise BadInput(
            f"{path} has format version {version!r}, and this release reads 1 to {FORMAT_VERSION}: "
            "a newer map needs a newer sage_nav"
        )
    return validate(Manifest, content, path)
