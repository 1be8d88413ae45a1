"""The arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_ROBOT = "diff_drive"
_POSE = "X,Y[,YAW]"
_BATCH = "- reads one request a line from standard input."

MapName = Annotated[str, Argument(metavar="MAP", help="A map's folder, or demo for the demo home.")]
Text = Annotated[str | None, Argument(metavar="TEXT", help=f"The instruction. {_BATCH}")]
Audio = Annotated[
    Path | None, Option(metavar="FILE", help="A recording of the instruction, in place of TEXT.")
]
World = Annotated[
    Path | None,
    Option("--world", metavar="WORLD", help="A mesh world for physics and sensors; by default the map."),
]
Seed = Annotated[int, Option(metavar="N", help="Seeds the noise of the sensors.")]
NewMap = Annotated[
    Path, Option("--output", "-o", metavar="MAP", help="A new or empty folder, or a map to replace.")
]
Compress = Annotated[
    bool, Option("--compress", help="Store the Gaussians as compressed PLY, which rounds them.")
]
Start = Annotated[
    str | None, Option("--from", metavar=_POSE, help="The robot's pose, in metres and radians.")
]
Speaker = Annotated[
    str | None, Option("--from", metavar=_POSE, help="The speaker's pose, in metres and radians.")
]
Robot = Annotated[str, Option(metavar="NAME", help="A robot's name, or its profile file.")]
Radius = Annotated[
    float | None, Option(metavar="R", help="The robot's radius in metres, in place of its own.")
]
Floor = Annotated[int, Option(metavar="N", help="The floor that the robot is on.")]
Namespace = Annotated[str, Option(metavar="NAME", help="The ROS namespace of the launch.")]
Best = Annotated[bool, Option("--best", help="Where several things match, take the best one.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line, and nothing else.")]
SettingsFile = Annotated[
    Path | None,
    Option("--settings", metavar="FILE", help="A YAML settings file; by default $SAGE_NAV_SETTINGS."),
]
