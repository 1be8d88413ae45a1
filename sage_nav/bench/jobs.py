"""Runs jobs in this process or on Ray, with the same results. A run resumes from its journal."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import logging
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple, TypeVar
from unittest import mock

from sage_nav.errors import BadInput, SageNavError, require

_Job = TypeVar("_Job")
_RETRIES = 3  # of a job whose worker dies
_AHEAD = 8  # jobs under way for each core: results are taken in order, so a slow job holds up no more
_RAY_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, this is what binds Ray to loopback
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",  # a worker sees the GPUs that this process does
}
_log = logging.getLogger(__name__)


class Ray(NamedTuple):
    """The cluster that $RAY_ADDRESS names, or else a new one that only this machine can reach."""

    workers: int | None = None  # of a new cluster; by default one for each core


@contextlib.contextmanager
def run_jobs(
    work: Callable[[_Job], Any],
    jobs: Iterable[_Job],
    *,
    beside: Path,
    identity: object,
    ray: Ray | None = None,
) -> Iterator[Iterator[Any]]:
    """Gives `work(job)` for each job, in order, as JSON brings it back. Memory does not grow with the jobs.

    The journal lies `beside` the run's output until the block ends without an error. A later run resumes
    from it if its `identity` is equal, so that must hold all that decides the jobs and their results.
    A job may be started more than once, and counts once.
    """
    digest = hashlib.sha256(json.dumps(identity, default=str).encode()).hexdigest()[:12]
    beside = beside.resolve()
    path = beside.with_name(f"{beside.name}.{digest}.partial")
    with locked_file(path) as journal:
        try:
            with contextlib.closing(_results(work, iter(jobs), journal, ray)) as results:
                yield results
            journal.truncate(0)
        finally:
            if not path.stat().st_size:
                path.unlink()


@contextlib.contextmanager
def locked_file(path: Path) -> Iterator[BinaryIO]:
    """The file, open to append and to read. Raises BadInput if another process has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise BadInput(f"another run is under way, and writes to {path}") from error
        yield file


def _results(
    work: Callable[[_Job], Any], jobs: Iterator[_Job], journal: BinaryIO, ray: Ray | None
) -> Generator[Any, None, None]:
    for result in _replayed(journal):
        next(jobs)
        yield result
    with _on_ray(work, jobs, ray) if ray else contextlib.nullcontext(map(work, jobs)) as results:
        for line in map(json.dumps, results):
            journal.write(f"{line}\n".encode())
            journal.flush()
            yield json.loads(line)


def _replayed(journal: BinaryIO) -> Iterator[Any]:
    """A line that a crash has torn is cut off, with all after it."""
    whole_bytes = journal.seek(0)
    for line in journal:
        try:
            result = json.loads(line[: line.index(b"\n")])
        except ValueError:
            break
        if not whole_bytes:
            _log.warning("resuming from %s", journal.name)
        whole_bytes += len(line)
        yield result
    journal.seek(whole_bytes)
    journal.truncate()


@contextlib.contextmanager
def _on_ray(work: Callable[[_Job], Any], jobs: Iterator[_Job], cluster: Ray) -> Iterator[Iterator[Any]]:
    def results() -> Iterator[Any]:
        task, pending = ray.remote(max_retries=_RETRIES)(_do), deque[Any]()
        while True:
            room = _AHEAD * max(int(ray.cluster_resources().get("CPU", 0)), 1) - len(pending)
            pending.extend(task.remote(work, job) for job in islice(jobs, max(room, 0)))
            if not pending:
                return
            try:
                yield ray.get(pending.popleft())
            except ray.exceptions.RayTaskError as error:
                raise error.cause from error
            except ray.exceptions.RayError as error:
                raise SageNavError(f"Ray gave up on a job; the same command resumes: {error}") from error

    ray = _connect(cluster.workers)
    try:
        yield results()
    finally:
        ray.shutdown()


def _do(work: Callable[[_Job], Any], job: _Job) -> Any:
    return work(job)


def _connect(workers: int | None) -> ModuleType:
    """Left to itself, Ray finds its address by a route to 8.8.8.8. And with no dashboard and no usage
    statistics it still starts the dashboard's process, which asks three clouds' metadata services where it
    is. No option stops that, so that process is not started."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    # It would ask a metadata service for the kind of any TPU, too.
    new_cluster = {"num_cpus": workers, "resources": {"TPU": 0}} if address == "local" else {}
    with mock.patch.dict(os.environ, _RAY_ENVIRONMENT):
        ray = require("ray", "ray")
        with (
            mock.patch("ray._private.services.start_api_server", return_value=("", None)),
            mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # if Ray was imported before
        ):
            ray.init(address, include_dashboard=False, logging_level=logging.ERROR, **new_cluster)
    return ray
