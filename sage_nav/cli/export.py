"""The command that writes a map for other tools."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer
from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from sage_nav.scene.formats.exporting import Export


def export(
    map_name: options.MapName,
    format_name: Annotated[
        str, Option("--format", metavar="ply|spz|nav2|labels|usd|topdown", help="What to write.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="PATH", help="The file, or a folder for it.")],
    robot: options.Robot = options.DEFAULT_ROBOT,
    movable: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="For usd: an object's id or label, to be a rigid body. May be repeated."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
    as_json: options.Json = False,
) -> int:
    """Write a map's Gaussians, grids, labels or Isaac Sim stage for other tools, in the map's frame."""

    name = format_name.strip().lower()

    def write_usd(whole: Export, path: Path) -> None:
        from sage_nav.twin.usd import write_stage

        write_stage(whole.scene, path, movable or ())

    def work() -> Fields:
        from sage_nav.robots import load_robot
        from sage_nav.scene import Notebook, load_map
        from sage_nav.scene.formats.exporting import Export, Format, export_map

        if movable and name != "usd":
            raise BadInput("--movable applies only with --format usd")
        scene = load_map(map_name)
        whole = Export(scene, Notebook.of(map_name, scene).read(), load_robot(robot))
        usd = Format(write_usd, "scene.usd", (".usd", ".usda", ".usdc", ".usdz"), is_one_file=False)
        files = export_map(whole, name, output, force=force, usd=usd)
        return {"status": "ok", "files": [str(file) for file in files]}

    return answer(work, lambda fields: [f"Wrote {file}" for file in fields["files"]], as_json)
