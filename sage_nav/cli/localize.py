"""The command that finds where a picture was taken."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sage_nav.cli import options
from sage_nav.cli.batch import Handler, serve
from sage_nav.cli.output import Fields, columns
from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from sage_nav.localization.visual import VisualLocalizer


def localize(
    map_name: options.MapName,
    batch: Annotated[
        str | None, Argument(metavar="[-]", help="- reads one JSON request a line from standard input.")
    ] = None,
    rgb: Annotated[Path | None, Option(metavar="FILE", help="The colour image, undistorted.")] = None,
    depth: Annotated[
        Path | None, Option(metavar="FILE", help="Its depth, as a 16-bit PNG in millimetres.")
    ] = None,
    intrinsics: Annotated[str | None, Option(metavar="FX,FY,CX,CY", help="In pixels.")] = None,
    guess: Annotated[
        str | None,
        Option(metavar="P", help="map_from_camera, 16 numbers row by row; else the whole map is searched."),
    ] = None,
    settings: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Find the pose of the camera that took a picture."""

    def prepare() -> Handler:
        from sage_nav.localization.visual import VisualLocalizer
        from sage_nav.scene import load_map
        from sage_nav.settings import load_settings

        if batch not in (None, "-"):
            raise BadInput(f"give the picture as --rgb FILE, or - for a batch, not {batch!r}")
        localizer = VisualLocalizer(load_map(map_name), load_settings(settings).device)
        if batch:
            localizer.warm_up()
        return partial(_locate, localizer)

    given = {"rgb": rgb, "depth": depth, "intrinsics": intrinsics, "guess": guess}
    return serve(prepare, given, _pose_lines, as_json, batch=batch == "-")


def _locate(localizer: VisualLocalizer, given: Fields) -> Fields:
    import numpy as np

    from sage_nav.capture import read_depth, read_image
    from sage_nav.cli.requests import LocalizeRequest, read_request
    from sage_nav.geometry import Intrinsics
    from sage_nav.localization.visual import Guess, Lost

    request = read_request(LocalizeRequest, given)
    rgb = read_image(request.rgb, "RGB")
    depth_m = read_depth(request.depth) if request.depth else None
    intrinsics = Intrinsics(*request.intrinsics, rgb.shape[1], rgb.shape[0])
    guess = Guess(np.reshape(request.guess, (4, 4))) if request.guess else None
    fix = localizer.locate(rgb, depth_m, intrinsics, guess)
    if isinstance(fix, Lost):
        return {"status": "lost", "message": fix.reason, "map_from_camera": None, "covariance": None}
    return {
        "status": "ok",
        "map_from_camera": fix.map_from_camera.tolist(),
        "covariance": fix.covariance.tolist(),
    }


def _pose_lines(fields: Fields) -> Iterator[str]:
    if fields["status"] != "ok":
        yield f"Lost: {fields['message']}."
        return
    yield "map_from_camera:"
    yield from columns([f"{value: .4f}" for value in row] for row in fields["map_from_camera"])
