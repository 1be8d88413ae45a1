"""The commands that make a map, and the one that says what it holds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer, columns, progress_display

if TYPE_CHECKING:
    from sage_nav.scene import SceneMap


def build(
    capture: Annotated[Path, Argument(metavar="CAPTURE", help="A folder of posed RGB-D frames.")],
    output: options.NewMap,
    holdout: Annotated[
        int, Option(metavar="N", help="Keep frames 0, N, 2N... out of the map, and score it on them.")
    ] = 0,
    intrinsics: Annotated[
        str | None, Option(metavar="FX,FY,CX,CY", help="In pixels, where the capture states none.")
    ] = None,
    depth_scale: Annotated[float | None, Option(metavar="UNITS", help="Depth units in a metre.")] = None,
    compress: options.Compress = False,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Make a map from an RGB-D recording."""

    def work() -> Fields:
        from sage_nav.capture import read_capture
        from sage_nav.cli.requests import BuildRequest, read_request
        from sage_nav.mapping.build import build_map
        from sage_nav.mapping.quality import score_views
        from sage_nav.scene import check_destination
        from sage_nav.settings import load_settings

        request = read_request(
            BuildRequest, {"holdout": holdout, "intrinsics": intrinsics, "depth-scale": depth_scale}
        )
        settings = load_settings(settings_file)
        check_destination(output)
        frames = read_capture(capture, request.intrinsics, request.depth_scale)
        with progress_display() as progress:
            scene = build_map(frames, settings, holdout=holdout, progress=progress)
        return _save(scene, output, compress) | (
            score_views(scene, frames, holdout, settings) if holdout else {}
        )

    return answer(work, _saved_lines, as_json)


def import_(
    source: Annotated[
        Path,
        Argument(metavar="SOURCE", help="A mesh world, a Nav2 map.yaml, a labels file, or a map to label."),
    ],
    output: options.NewMap,
    labels: Annotated[Path | None, Option(metavar="FILE", help="A labels file to add.")] = None,
    ignore_names: Annotated[
        bool, Option("--ignore-names", help="Find a world's objects from pixels alone.")
    ] = False,
    up: Annotated[str | None, Option(metavar="x|y|z|-x|-y|-z", help="A world's upward axis.")] = None,
    scale: Annotated[float | None, Option(metavar="S", help="Metres in a world's unit.")] = None,
    compress: options.Compress = False,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Make a map from a mesh world, a Nav2 map or a labels file."""

    def work() -> Fields:
        from sage_nav.mapping.importing import import_map
        from sage_nav.scene import check_destination
        from sage_nav.settings import load_settings

        settings = load_settings(settings_file)
        check_destination(output)
        with progress_display() as progress:
            scene = import_map(
                source,
                settings,
                labels=labels,
                ignore_names=ignore_names,
                up=up,
                scale=scale,
                progress=progress,
            )
        return _save(scene, output, compress)

    return answer(work, _saved_lines, as_json)


def info(map_name: options.MapName, as_json: options.Json = False) -> int:
    """Say what a map holds. With --json, this is also a labels file."""

    def work() -> Fields:
        from sage_nav.scene import FORMAT_VERSION, load_map

        scene = load_map(map_name)
        return {
            "status": "ok",
            "format_version": FORMAT_VERSION,
            "map_id": scene.map_id,
            "encoder": scene.embeddings.encoder if scene.embeddings else None,
            "gaussians": scene.gaussian_count,
            "map_from_source": scene.map_from_source.tolist(),
            "floors": [grid.frame._asdict() for grid in scene.floors],
            "objects": [item.model_dump(mode="json") for item in scene.objects],
            "regions": [region.model_dump(mode="json") for region in scene.regions],
        }

    return answer(work, _info_lines, as_json)


def _save(scene: SceneMap, output: Path, compress: bool) -> Fields:
    from sage_nav.scene import save_map

    save_map(scene, output, compressed=compress)
    return {
        "status": "ok",
        "map": str(output),
        "map_id": scene.map_id,
        "picture": str(output / "map.png"),
        "gaussians": scene.gaussian_count,
        "object_count": len(scene.objects),
        "region_count": len(scene.regions),
    }


def _saved_lines(fields: Fields) -> Iterator[str]:
    yield "Saved {map}: {object_count:,} objects, {region_count:,} regions, {gaussians:,} Gaussians.".format(
        **fields
    )
    if "psnr" in fields:
        yield "On held-out frames: PSNR {psnr:.1f} dB, depth error {depth_l1:.3f} m.".format(**fields)
    yield f"Its picture is {fields['picture']}"


def _info_lines(fields: Fields) -> Iterator[str]:
    objects, regions = fields["objects"], fields["regions"]
    yield "Map {map_id}, format {format_version}: {gaussians:,} Gaussians.".format(**fields)
    for number, grid in enumerate(fields["floors"]):
        yield "Floor {}: {cols} x {rows} cells of {resolution_m:g} m from {origin_x:g},{origin_y:g}.".format(
            number, **grid
        )
    yield f"{len(objects):,} objects in {len(regions):,} regions:"
    contents = defaultdict(Counter[str], {region["id"]: Counter[str]() for region in regions})
    for item in objects:
        contents[item["region"] or "(no region)"][item["label"]] += 1
    yield from columns(
        (name, ", ".join(label if n == 1 else f"{label} x{n}" for label, n in sorted(labels.items())))
        for name, labels in contents.items()
    )
