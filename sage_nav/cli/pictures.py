"""The commands that leave pictures."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from sage_nav.cli import options
from sage_nav.cli.instructions import drive_lines
from sage_nav.cli.output import Fields, answer, progress_display


def render(
    map_name: options.MapName,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .png or .jpg file.")],
    start: options.Start = None,
    height: Annotated[
        float | None, Option(metavar="M", help="Of the camera, in place of the robot's.")
    ] = None,
    pitch: Annotated[float | None, Option(metavar="RAD", help="Of the camera; positive looks up.")] = None,
    size: Annotated[str, Option(metavar="W,H", help="In pixels.")] = "640,480",
    robot: options.Robot = options.DEFAULT_ROBOT,
    floor: options.Floor = 0,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Save what the robot's camera sees from a pose."""

    def work() -> Fields:
        from sage_nav.cli.requests import RenderRequest, read_request
        from sage_nav.cli.robot_view import RobotView
        from sage_nav.errors import BadInput
        from sage_nav.scene import load_map
        from sage_nav.settings import load_settings

        if output.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise BadInput(f"{output} must end in .png or .jpg")
        given = {
            "from": start,
            "height": height,
            "pitch": pitch,
            "size": size,
            "robot": robot,
            "floor": floor,
        }
        request = read_request(RenderRequest, given)
        view = RobotView(load_map(map_name), request.camera(), load_settings(settings_file), request.floor)
        output.parent.mkdir(parents=True, exist_ok=True)
        view.picture(request.start).save(output)
        return {
            "status": "ok",
            "picture": str(output),
            "map_from_camera": view.map_from_camera(request.start).tolist(),
            "intrinsics": view.intrinsics[:4],
        }

    return answer(work, lambda fields: [f"Saved {fields['picture']}"], as_json)


def demo(
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="For the pictures.")] = Path(
        "out/demo"
    ),
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Run three errands in the demo home, and save pictures of them."""

    def work() -> Fields:
        from sage_nav.cli.tour import take_tour
        from sage_nav.scene import load_map
        from sage_nav.settings import load_settings

        with progress_display() as progress:
            return take_tour(load_map("demo"), load_settings(settings_file), output, progress)

    return answer(work, _demo_lines, as_json)


def _demo_lines(fields: Fields) -> Iterator[str]:
    for errand in fields["errands"]:
        yield f"> {errand['text']}"
        yield from drive_lines(errand)
    yield f"Routes: {fields['picture']}"
    yield f"The robot's view: {fields['animation']}"
