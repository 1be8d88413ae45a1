"""The command that checks a live system."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer, columns
from sage_nav.errors import BadInput

_MAX_SECONDS = 60


def doctor(
    robot: Annotated[
        str, Option(metavar="NAME", envvar="SAGE_NAV_ROBOT", help="A robot's name, or its profile file.")
    ] = options.DEFAULT_ROBOT,
    map_name: Annotated[
        str | None,
        Option("--map", metavar="MAP", envvar="SAGE_NAV_MAP", help="The map that should be in use."),
    ] = None,
    namespace: options.Namespace = "",
    seconds: Annotated[float, Option(metavar="S", help="How long to measure rates.")] = 3.0,
    as_json: options.Json = False,
) -> int:
    """Listen to a running robot or simulation, and say what is missing or doubled. Nothing is commanded."""

    def work() -> Fields:
        from sage_nav.robots import load_robot
        from sage_nav.ros.bringup import read_namespace
        from sage_nav.ros.doctor import examine
        from sage_nav.scene import load_map

        if not 1 <= seconds <= _MAX_SECONDS:
            raise BadInput(f"--seconds must be from 1 to {_MAX_SECONDS}, not {seconds:g}")
        profile, map_id = load_robot(robot), load_map(map_name).map_id if map_name else None
        findings = examine(profile, map_id, read_namespace(namespace), seconds)
        return {
            "status": "unhealthy" if any(each.level == "error" for each in findings) else "ok",
            "robot": profile.name,
            "findings": [each._asdict() for each in findings],
        }

    return answer(work, _doctor_lines, as_json)


def _doctor_lines(fields: Fields) -> Iterator[str]:
    findings = fields["findings"]
    yield f"As robot {fields['robot']}:"
    yield from columns((each["level"], each["check"], each["message"]) for each in findings)
    errors, warnings = (sum(each["level"] == level for each in findings) for level in ("error", "warning"))
    yield f"Errors: {errors}. Warnings: {warnings}."
