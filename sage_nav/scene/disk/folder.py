"""A map's folder: checked reads, and replacement that is all or nothing.

A new map is written to `.staging` inside the folder. Renaming that to `.incoming` is the commit: from
then on a reader looks there first. The files then move to their places, and the next writer finishes the
move if this one dies. Only plain renames are used, and the user's own files are never touched.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sage_nav.errors import BadInput
from sage_nav.scene.disk.manifest import MANIFEST, MAP_FILE_NAME, FileEntry, Manifest, read_manifest
from sage_nav.userfiles import is_inside

NOTES = "notes.json"  # the user's, so a save replaces it only if it stages one
_STAGING, _INCOMING = ".staging", ".incoming"
_PATIENCE_S = 10.0  # with another writer


@dataclass(frozen=True)
class MapFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: Path) -> MapFolder:
        if not path.exists():
            raise BadInput(f"there is no map at {path}: no such folder")
        folder = real_folder(path)
        if not locate(folder, MANIFEST).is_file():
            raise BadInput(f"{path} is not a map, which is a folder with a {MANIFEST} from build or import")
        return cls(folder, read_manifest(locate(folder, MANIFEST)))

    def file(self, name: str, *, check_content: bool = True) -> Path:
        """Where one of the map's files is, once it is known to be as it was saved."""
        path, entry = locate(self.path, name), self.manifest.files.get(name)
        if entry is None or not path.is_file():
            raise self.broken(f"{name} is missing")
        if path.stat().st_size != entry.size_bytes:
            raise self.broken(
                f"{name} has {path.stat().st_size} bytes, and was saved with {entry.size_bytes}"
            )
        if check_content and describe_file(path) != entry:
            raise self.broken(f"{name} is not as it was saved")
        return path

    def check_unchanged(self) -> None:
        if MapFolder.open(self.path) != self:
            raise BadInput(f"the map at {self.path} was replaced after it was opened: load it again")

    def broken(self, cause: str) -> BadInput:
        self.check_unchanged()
        return BadInput(f"the map at {self.path} is broken: {cause}")


def describe_file(path: Path) -> FileEntry:
    crc32 = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 2**20), b""):
            crc32 = zlib.crc32(block, crc32)
        return FileEntry(size_bytes=file.tell(), crc32=crc32)


def check_destination(path: str | Path) -> None:
    """Raise BadInput unless a map can be saved at `path`: a new or empty folder, or an earlier map."""
    folder = Path(path)
    try:
        existing = next(p for p in (folder, *folder.absolute().parents) if os.path.lexists(p))
        if not existing.is_dir():
            raise BadInput(f"cannot save a map at {folder}: {existing} is not a folder")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise BadInput(f"cannot save a map at {folder}: {existing} is not writable")
        if existing == folder:
            _check_replaceable(folder)
    except OSError as error:
        raise BadInput(f"cannot save a map at {folder}: {error.strerror}") from error


@contextlib.contextmanager
def replacing_map(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. The map written into it replaces the one at `folder` when the block ends."""
    check_destination(folder)
    staging = folder / _STAGING
    try:
        with sole_writer(folder):
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                yield staging
                flush(*staging.iterdir(), staging)
                staging.rename(folder / _INCOMING)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            flush(folder)
            _move_in(folder)
    except OSError as error:
        raise BadInput(f"cannot save a map at {folder}: {error.strerror or error}") from error


@contextlib.contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Of the map and of its notes. What a writer that died had committed is put in its place first."""
    folder.mkdir(parents=True, exist_ok=True)
    with _descriptor(folder) as descriptor:
        deadline_s = time.monotonic() + _PATIENCE_S
        while not _try_lock(descriptor):
            if time.monotonic() > deadline_s:
                raise BadInput(f"another process is saving a map at {folder}")
            time.sleep(0.01)
        _move_in(folder)
        yield


def locate(folder: Path, name: str) -> Path:
    incoming = folder / _INCOMING / name
    path = incoming if incoming.exists() else folder / name
    if not is_inside(path, folder):
        raise BadInput(f"{path} is a link that leads out of the map's folder")
    return path


def real_folder(path: Path) -> Path:
    """`colcon build --symlink-install` links every file of a map to its namesake in one other folder."""
    files = [path / MANIFEST, *(file for file in path.glob("*") if MAP_FILE_NAME.match(file.name))]
    real = Path(os.path.realpath(files[0])).parent
    is_linked = len(files) > 1 and all(Path(os.path.realpath(file)) == real / file.name for file in files)
    return real if is_linked else path.resolve()


def _check_replaceable(folder: Path) -> None:
    names = {path.name for path in folder.iterdir()} - {_STAGING}
    if not names:
        return
    try:
        manifests = {folder / MANIFEST, locate(folder, MANIFEST)}
        own = {name for path in manifests if path.is_file() for name in read_manifest(path).files}
    except BadInput as error:
        raise BadInput(f"will not replace {folder}: {error}; remove it or choose another folder") from error
    if not own:
        raise BadInput(f"will not replace {folder}: it is neither empty nor a map; choose another folder")
    if in_the_way := sorted(name for name in names - own if MAP_FILE_NAME.match(name)):
        raise BadInput(f"will not replace {folder}: maps use the name {in_the_way[0]}; rename that file")


def _move_in(folder: Path) -> None:
    """Finish a commit. Each step can be repeated, and the manifest moves last."""
    incoming = folder / _INCOMING
    if incoming.is_symlink():
        raise BadInput(f"{incoming} is a link, which no save leaves: remove it")
    if (incoming / MANIFEST).exists():
        new = read_manifest(incoming / MANIFEST).files
        old = read_manifest(folder / MANIFEST).files if (folder / MANIFEST).exists() else {}
        for name in old.keys() - new.keys():
            (folder / name).unlink(missing_ok=True)
        for name in (*new, NOTES, MANIFEST):
            with contextlib.suppress(FileNotFoundError):
                (incoming / name).replace(folder / name)
        flush(folder)
    shutil.rmtree(incoming, ignore_errors=True)


@contextlib.contextmanager
def _descriptor(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def flush(*paths: Path) -> None:
    for path in paths:
        with _descriptor(path) as descriptor:
            os.fsync(descriptor)
