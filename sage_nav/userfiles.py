"""Reads the YAML and JSON files that people write into typed models, with errors that name the field."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from sage_nav.errors import BadInput

MAX_FILE_BYTES = 64 * 2**20
_Model = TypeVar("_Model", bound=BaseModel)


class StrictModel(BaseModel):
    """A misspelt key or a NaN is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_bytes(path: Path, max_bytes: int = 0) -> bytes:
    max_bytes = max_bytes or MAX_FILE_BYTES
    try:
        if path.stat().st_size > max_bytes:
            raise BadInput(f"{path} is larger than the limit of {max_bytes // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error


def read_document(path: Path) -> Any:
    """The content of a `.json` file, or of a YAML file under any other name."""
    content = read_bytes(path)
    try:
        return json.loads(content) if path.suffix.lower() == ".json" else yaml.safe_load(content)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"cannot parse {path}: {error}") from error


def validate(model: type[_Model], content: Any, source: object) -> _Model:
    """`content` as a model; `source` says in an error where it came from."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc'])) or 'top level'}: {e['msg']}" for e in error.errors()[:5]]
        raise BadInput(f"{source}: {'; '.join(faults)}") from error


def read_model(model: type[_Model], path: Path) -> _Model:
    content = read_document(path)
    return validate(model, {} if content is None else content, path)
