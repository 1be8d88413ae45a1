"""Opens the files that people write or are sent: within limits, and with errors that name the cause."""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import stat
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FILE_BYTES = 64 * 2**20
MAX_JSON_VALUES, MAX_YAML_VALUES = 8_000_000, 1_000_000
MAX_YAML_NESTING = 64
MAX_ALIASED_CHARS = 100_000
MAX_PIXELS = 64_000_000
IMAGE_FORMATS = ("PNG", "JPEG", "PPM", "TIFF", "BMP", "WEBP", "GIF", "TGA")  # for EPS, Pillow runs a program

# What a damaged file makes its decoder raise. A header may claim more than any memory holds.
DAMAGE: tuple[type[Exception], ...] = (
    *(ValueError, LookupError, TypeError, AttributeError, EOFError, RuntimeError, OverflowError, MemoryError),
    *(SyntaxError, tokenize.TokenError, struct.error, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile),
)
UNREADABLE: tuple[type[Exception], ...] = (OSError, *DAMAGE)
_MOST_FAULTS = 100_000  # pydantic lists all or none, at a kilobyte each
_Model = TypeVar("_Model", bound=BaseModel)
_YamlLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class StrictModel(BaseModel):
    """A misspelt key or a NaN is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_bytes(path: Path, max_bytes: int = 0) -> bytes:
    max_bytes = max_bytes or MAX_FILE_BYTES
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a device or a pipe may never end
            raise BadInput(f"cannot read {path}: it is not a plain file")
        if status.st_size > max_bytes:
            raise BadInput(f"{path} is larger than the limit of {max_bytes // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error


def is_inside(path: Path, folder: Path) -> bool:
    """Once all links and `..` are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@contextlib.contextmanager
def open_image(source: Path | IO[bytes]) -> Iterator[Image]:
    from PIL import Image

    name = f"the image {source}" if isinstance(source, Path) else "an embedded image"
    try:
        with Image.open(source, formats=IMAGE_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise BadInput(f"{name} has more than the limit of {MAX_PIXELS:,} pixels")
            yield image
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = (
            getattr(error, "strerror", None) or f"it is cut short, damaged or of an unknown kind ({error})"
        )
        raise BadInput(f"cannot read {name}: {cause}") from error


@contextlib.contextmanager
def open_archive(path: Path, max_bytes: int) -> Iterator[zipfile.ZipFile]:
    """A ZIP file that unpacks to no more than this."""
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > max_bytes:
            raise BadInput(f"{path} unpacks to more than the limit of {max_bytes // 2**20:,} MB")
        # zipfile holds only these two methods to the stated size as it unpacks.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise BadInput(f"{path} is packed by another method than deflate")
        yield archive


def read_document(path: Path) -> Any:
    """The content of a `.json` file, or of a YAML file under any other name."""
    content = read_bytes(path)
    try:
        return _parse_json(content) if path.suffix.lower() == ".json" else _parse_yaml(content)
    except RecursionError as error:
        raise BadInput(f"cannot parse {path}: it is nested too deeply") from error
    except (ValueError, yaml.YAMLError, LookupError, AttributeError) as error:  # a value unfit for its tag
        raise BadInput(f"cannot parse {path}: {error}") from error


def validate(model: type[_Model], content: Any, source: object) -> _Model:
    """`content` as a model; `source` says in an error where it came from."""
    with validating(source):
        return model.model_validate(content)


@contextlib.contextmanager
def validating(source: object) -> Iterator[None]:
    """For models that are made from what `source` holds."""
    try:
        yield
    except ValidationError as error:
        if error.error_count() > _MOST_FAULTS:
            raise BadInput(
                f"{source} has {error.error_count():,} faults: is it another kind of file?"
            ) from None
        faults = [
            f"{'.'.join(map(str, e['loc'])) or 'top level':.200}: {e['msg']}" for e in error.errors()[:5]
        ]
        raise BadInput(f"{source}: {'; '.join(faults)}") from error


def read_model(model: type[_Model], path: Path) -> _Model:
    content = read_document(path)
    return validate(model, {} if content is None else content, path)


def _parse_json(content: bytes) -> Any:
    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            _check_keys(key for key, _ in pairs)
        return mapping

    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise ValueError(f"it has more than the limit of {MAX_JSON_VALUES:,} values")
    return json.loads(content, object_pairs_hook=as_dict)


def _parse_yaml(content: bytes) -> Any:
    """Its events are checked first: the loader recurses, and a few aliases can stand for gigabytes."""
    chars = aliased_chars = 0
    chars_of: dict[str | None, int] = {}  # by anchor
    open_nodes: list[tuple[Any, int, list[Any]]] = [(None, 0, [])]  # start, `chars` there, children
    for count, event in enumerate(yaml.parse(content, _YamlLoader)):
        if isinstance(event, yaml.NodeEvent):
            open_nodes[-1][2].append(event.value if isinstance(event, yaml.ScalarEvent) else None)
        if isinstance(event, yaml.ScalarEvent):
            chars_of[event.anchor] = 1 + len(event.value)
            chars += chars_of[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size = chars_of.get(event.anchor, 0)
            chars, aliased_chars = chars + size, aliased_chars + size
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event, chars, []))
            chars_of[event.anchor] = MAX_ALIASED_CHARS + 1  # an alias within it would never end
        elif isinstance(event, yaml.CollectionEndEvent):
            start, chars_before, children = open_nodes.pop()
            chars += 1
            chars_of[start.anchor] = chars - chars_before
            if isinstance(event, yaml.MappingEndEvent):
                _check_keys(filter(None, children[::2]))
        for amount, limit, what in (
            (count, MAX_YAML_VALUES, "values"),
            (len(open_nodes) - 1, MAX_YAML_NESTING, "levels of nesting"),
            (aliased_chars, MAX_ALIASED_CHARS, "characters in aliases"),
        ):
            if amount > limit:
                raise ValueError(f"it has more than the limit of {limit:,} {what}")
    return yaml.load(content, _YamlLoader)


def _check_keys(keys: Iterable[str]) -> None:
    """Parsers keep the last of two, and so lose what was written first."""
    seen = set()
    for key in keys:
        if key in seen:
            raise ValueError(f"the key {key!r:.60} is given twice")
        seen.add(key)
