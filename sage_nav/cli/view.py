"""The command that serves the browser page."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer
from sage_nav.errors import BadInput, MissingDependency, require

if TYPE_CHECKING:
    from sage_nav.api import Site
    from sage_nav.viewer import Page, Robot

_LOOPBACK = "127.0.0.1"
_log = logging.getLogger(__name__)


def view(
    map_name: options.MapName,
    start: options.Start = None,
    robot: options.Robot = options.DEFAULT_ROBOT,
    ros: Annotated[
        bool, Option("--ros", help="Show and command the live robot, not a simulated one.")
    ] = False,
    namespace: options.Namespace = "",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="MAP", help="Save changes here; leave the map as it is."),
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Whoever can reach it can change the map and move the robot.")
    ] = _LOOPBACK,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="Or the next free one.")] = 8080,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Show the map in the browser: try instructions, change the map, watch the robot. Ctrl+C ends it."""
    pages: list[Page] = []

    def work() -> Fields:
        require("viser", "viewer")
        from sage_nav.api import Site
        from sage_nav.cli.workshop import MapWorkshop
        from sage_nav.settings import load_settings
        from sage_nav.viewer import Page, open_server

        if ros and start:
            raise BadInput("--from places the simulated robot; a live one is where it is")
        if ros and output:
            raise BadInput("with -o, keep-outs would go to a copy that the live robot does not read")
        site = Site(map_name, robot, load_settings(settings_file))
        shown = _live(site, namespace) if ros else _simulated(site, start)
        workshop = MapWorkshop(map_name, output, site)
        if host not in (_LOOPBACK, "localhost", "::1"):
            _log.warning(
                "there is no password: whoever reaches %s can change the map and move the robot", host
            )
        server = open_server(host, port)
        pages.append(Page(server, site, shown, workshop))
        return {"status": "ok", "url": f"http://{f'[{host}]' if ':' in host else host}:{server.get_port()}"}

    exit_status = answer(work, _view_lines, as_json)
    with contextlib.suppress(KeyboardInterrupt):
        while pages:
            pages[0].refresh()
    return exit_status


def _simulated(site: Site, start: str | None) -> Robot:
    from sage_nav.cli.requests import QueryRequest, read_request
    from sage_nav.viewer import ReplayedRobot

    given, floors = read_request(QueryRequest, {"from": start}).speaker, site.scene.floors
    return ReplayedRobot(given or (floors[0].most_open_spot(site.robot) if floors else None))


def _live(site: Site, namespace: str) -> Robot:
    from sage_nav.ros.bringup import read_namespace

    try:
        from sage_nav.ros.remote import RemoteRobot
    except ImportError as error:
        raise MissingDependency(
            f"--ros needs ROS 2 and this package's workspace sourced ({error})"
        ) from error
    return RemoteRobot(site.robot, read_namespace(namespace))


def _view_lines(fields: Fields) -> Iterator[str]:
    yield f"Open {fields['url']} in a browser. Ctrl+C ends it."
