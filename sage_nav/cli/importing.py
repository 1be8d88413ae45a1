"""The command that makes a map from what is not a recording."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from sage_nav.cli import options
from sage_nav.cli.cluster import OnRay, Workers, cluster_of
from sage_nav.cli.output import Fields, answer, progress_display
from sage_nav.cli.saving import save, save_revision, saved_lines
from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from sage_nav.bench.jobs import Ray
    from sage_nav.mapping.progress import Progress
    from sage_nav.settings import Settings


class _Import(NamedTuple):
    source: Path
    output: Path
    settings: Settings
    labels: Path | None
    ignore_names: bool
    up: str | None
    scale: float | None
    compress: bool


def import_(
    sources: Annotated[
        list[Path],
        Argument(
            metavar="SOURCE...",
            help="A splat, an InteriorGS folder, a mesh world, a Nav2 map.yaml, a labels file, or a map. "
            "With several, -o is a folder that gets a map for each.",
        ),
    ],
    output: options.NewMap,
    labels: Annotated[Path | None, Option(metavar="FILE", help="A labels file to add.")] = None,
    ignore_names: Annotated[
        bool, Option("--ignore-names", help="Find the objects from pixels alone.")
    ] = False,
    up: Annotated[
        str | None, Option(metavar="x|y|z|-x|-y|-z", help="The upward axis of a splat or world.")
    ] = None,
    scale: Annotated[
        float | None, Option(metavar="S", help="Metres in the unit of a splat or world.")
    ] = None,
    compress: options.Compress = False,
    on_ray: OnRay = False,
    workers: Workers = None,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Make a map from a splat, an InteriorGS scene, a mesh world, a Nav2 map or a labels file."""

    def work() -> Fields:
        from sage_nav.settings import load_settings

        ray, settings = cluster_of(on_ray, workers), load_settings(settings_file)
        job = _Import(sources[0], output, settings, labels, ignore_names, up, scale, compress)
        with progress_display() as progress:
            if len(sources) > 1:
                return _import_all(_one_for_each(job, sources), output, ray, progress)
            if ray:
                raise BadInput("--ray shares several sources out among workers, and here is only one")
            return _import_one(job, progress)

    return answer(work, saved_lines if len(sources) == 1 else _all_lines, as_json)


def _import_one(job: _Import, progress: Progress | None = None) -> Fields:
    from sage_nav.mapping.sources.importing import import_map
    from sage_nav.scene import Revision, check_destination
    from sage_nav.scene.disk.manifest import MANIFEST

    check_destination(job.output)
    revision = Revision(str(job.source), job.output) if (job.source / MANIFEST).exists() else None
    dropped = Counter[str]()
    scene = import_map(
        job.source,
        job.settings,
        labels=job.labels,
        ignore_names=job.ignore_names,
        up=job.up,
        scale=job.scale,
        progress=progress,
        dropped=dropped,
    )
    if revision:  # so that its notes go along
        saved = save_revision(revision, scene, lambda notes: notes, job.compress)
    else:
        saved = save(scene, job.output, job.compress)
    return saved | {"dropped": dropped["unsound"], "floaters": dropped["floaters"]}


def _one_for_each(job: _Import, sources: Sequence[Path]) -> list[_Import]:
    """Raises now what is wrong with any source's name or destination."""
    from sage_nav.bench.episodes.scenes import distinct_names
    from sage_nav.scene import check_destination
    from sage_nav.scene.disk.manifest import MANIFEST

    if job.labels:
        raise BadInput("--labels belongs to one source, and several are given")
    if (job.output / MANIFEST).exists():
        raise BadInput(
            f"{job.output} is a map; with several sources, -o is a folder that gets a map for each"
        )
    if missing := [source for source in sources if not source.exists()]:
        raise BadInput(f"{missing[0]} does not exist")
    sources = [source.absolute() for source in sources]
    names = distinct_names([path.resolve() if path.is_dir() else path.with_suffix("") for path in sources])
    jobs = [
        job._replace(source=source, output=job.output.absolute() / name)
        for source, name in zip(sources, names, strict=True)
    ]
    for each in jobs:
        check_destination(each.output)
    return jobs


def _import_all(jobs: Sequence[_Import], folder: Path, ray: Ray | None, progress: Progress) -> Fields:
    from sage_nav.bench.jobs import run_jobs

    maps: list[Fields] = []
    identity = [(job, _last_change_ns(job.source)) for job in jobs]
    with run_jobs(_try_import, jobs, beside=folder / "import", identity=identity, ray=ray) as results:
        for result in results:
            maps.append(result)
            progress("importing", len(maps), len(jobs))
    if failed := [f"{each['source']}: {each['message']}" for each in maps if each["status"] != "ok"]:
        message = (
            f"{len(jobs) - len(failed)} of {len(jobs)} maps are saved. Not imported: {'; '.join(failed)}"
        )
        return {"status": BadInput.code, "message": message, "maps": maps}
    return {"status": "ok", "maps": maps}


def _try_import(job: _Import) -> Fields:
    try:
        fields = _import_one(job)
    except Exception as error:  # one bad scene must not stop a night's run
        fields = {"status": "failed", "message": str(error) or type(error).__name__}
    return {"source": str(job.source)} | fields


def _last_change_ns(source: Path) -> int:
    return max(path.stat().st_mtime_ns for path in (source, *source.glob("*")))


def _all_lines(fields: Fields) -> Iterator[str]:
    return (next(saved_lines(each)) for each in fields["maps"])
