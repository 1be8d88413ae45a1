"""The command that makes a map from a recording."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer, progress_display
from sage_nav.cli.saving import destination_of_build, saved_lines
from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from sage_nav.capture import Capture
    from sage_nav.mapping.progress import Progress
    from sage_nav.scene.disk.manifest import ScaleSource

_COLOR = "Colour alone"


def build(
    captures: Annotated[
        list[Path],
        Argument(
            metavar="CAPTURE...",
            help="A ROS 2 bag; a folder of frames (TUM, Replica, ScanNet, 7-Scenes, nerfstudio, COLMAP); "
            "or videos and folders of photos, perspective or panoramic.",
        ),
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="MAP", help="A new or empty folder, or a map to replace."),
    ] = None,
    update: Annotated[
        str | None,
        Option(metavar="MAP", help="Fold the capture into this map; in place, unless -o is given."),
    ] = None,
    holdout: Annotated[
        int, Option(metavar="N", help="Keep frames 0, N, 2N... out of the map, and score it on them.")
    ] = 0,
    intrinsics: Annotated[
        str | None, Option(metavar="FX,FY,CX,CY", help="In pixels, where the capture states none.")
    ] = None,
    depth_scale: Annotated[float | None, Option(metavar="UNITS", help="Depth units in a metre.")] = None,
    topic: Annotated[
        list[str] | None, Option(metavar="NAME", help="Of a bag: the topic to use where several would do.")
    ] = None,
    camera_height: Annotated[
        float | None,
        Option(
            metavar="METRES", help="Of the first stream's camera, over the floor.", rich_help_panel=_COLOR
        ),
    ] = None,
    distance: Annotated[
        str | None,
        Option(
            metavar="FROM,TO,METRES",
            help="Between the camera's places at two times (0:03,0:12,4.5), or in two photos.",
            rich_help_panel=_COLOR,
        ),
    ] = None,
    save_frames: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Keep the frames with their poses and depth.", rich_help_panel=_COLOR),
    ] = None,
    refine: Annotated[
        bool, Option(help="Optimise the Gaussians. Views get sharper; objects, rooms and paths are the same.")
    ] = True,
    compress: options.Compress = False,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Make a map from a recording, a video or photos. Run again after an interruption, it resumes."""

    def work() -> Fields:
        from dataclasses import replace

        from sage_nav.capture import read_capture
        from sage_nav.capture.video.footage import find_streams
        from sage_nav.cli.requests import BuildRequest, read_request
        from sage_nav.mapping.build import build_map
        from sage_nav.mapping.checkpoints import resumable
        from sage_nav.mapping.quality import score_views
        from sage_nav.mapping.video import Yardstick, check_frames_folder, reconstructed, write_frames
        from sage_nav.settings import load_settings

        request = read_request(
            BuildRequest, {"holdout": holdout, "intrinsics": intrinsics, "depth-scale": depth_scale}
        )
        settings = load_settings(settings_file)
        save = destination_of_build(output, update, settings.encoder, compress)

        def mapped(frames: Capture, scale_source: ScaleSource | None, progress: Progress) -> Fields:
            with resumable(frames, settings.encoder, settings.device, holdout) as kept:
                scene = build_map(
                    frames, settings, holdout=holdout, refined=refine, checkpoints=kept, progress=progress
                )
                saved = save(replace(scene, scale_source=scale_source))
            return (
                saved | frames.report() | (score_views(scene, frames, holdout, settings) if holdout else {})
            )

        def from_depth(progress: Progress) -> Fields:
            _refuse(
                "is no video and no folder of photos alone",
                camera_height=camera_height,
                distance=distance,
                save_frames=save_frames,
            )
            frames = read_capture(
                captures[0], request.intrinsics, request.depth_scale, topics=topic or (), progress=progress
            )
            return mapped(frames, None, progress)

        def from_color(progress: Progress) -> Fields:
            _refuse("is colour alone", depth_scale=depth_scale, topic=topic or None)
            yardstick = Yardstick.stated(streams, camera_height, distance)
            if update and yardstick.source == "assumed":
                raise BadInput("--update needs the footage's true size: give --camera-height or --distance")
            if save_frames:
                check_frames_folder(save_frames, output or Path(str(update)))
            with reconstructed(streams, yardstick, progress) as found:
                fields = mapped(found.capture, yardstick.source, progress)
                if save_frames:
                    write_frames(found.capture, save_frames)
            return fields | found.report() | {"scale_source": yardstick.source}

        streams = find_streams(captures, request.intrinsics)
        with progress_display() as progress:
            return from_color(progress) if streams else from_depth(progress)

    return answer(work, _built_lines, as_json)


def _refuse(kind: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise BadInput(f"--{name.replace('_', '-')} does not apply to a capture that {kind}")


def _built_lines(fields: Fields) -> Iterator[str]:
    yield from saved_lines(fields)
    if "scale_source" in fields:
        yield "Placed {placed_share:.0%} of the frames; {depth_share:.0%} of the pixels have depth.".format(
            **fields
        )
        yield {
            "assumed": "Its size is a guess: that the camera was {camera_height_m:.2f} m over the floor.",
            "camera_height": "Its size follows from the camera's height of {camera_height_m:.2f} m.",
        }.get(
            fields["scale_source"],
            "Its size follows from the {scale_source}: the camera was {camera_height_m:.2f} m high.",
        ).format(**fields)
