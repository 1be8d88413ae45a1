"""A viser server that serves only its own page.

viser takes a websocket from any site, so a page in another tab could drive the robot. It has no hook for
that, and so the check is put in while it starts.
"""

from __future__ import annotations

import errno
import ipaddress
import socket
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

import rich
import viser
import websockets.asyncio.server
from viser._messages import ShareUrlRequest
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from sage_nav.errors import BadInput, MissingDependency

# No other site may frame the page and steal its clicks, and the page talks to no other site.
_POLICY = "frame-ancestors 'none'; connect-src 'self' blob: data:"
_Responder = Callable[[ServerConnection, Request], Response | None]


def open_server(host: str, port: int) -> viser.ViserServer:
    """If the port is taken, it is the next free one."""
    port = _free_port(host, port)
    serve = websockets.asyncio.server.serve

    def guarded_serve(*args: Any, process_request: _Responder, **options: Any) -> Any:
        return serve(*args, process_request=_guarded(process_request, host), **options)

    rich.reconfigure(quiet=True)  # viser prints a banner and a farewell, and standard output is for answers
    with mock.patch.object(websockets.asyncio.server, "serve", side_effect=guarded_serve) as patched:
        server = viser.ViserServer(host, port, label="sage_nav", verbose=False)
    if not patched.called:
        server.stop()
        raise MissingDependency(f"viser {viser.__version__} cannot be kept from other sites; install 1.1")
    server._websock_server.unregister_handler(ShareUrlRequest)  # it opens a tunnel to the internet
    server.gui.configure_theme(control_width="large", show_logo=False, show_share_button=False)
    server.gui.main_panel.dock_right()
    return server


def _free_port(host: str, first: int) -> int:
    """If viser finds none, it waits for ever."""
    for port in range(first, 2**16):
        try:
            family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            socket.create_server(address, family=family).close()
            return port
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise BadInput(f"cannot listen on {host!r:.60}, port {port}: {error}") from error
    raise BadInput(f"no port from {first} on is free")


def _guarded(respond: _Responder, host: str) -> _Responder:
    def guard(connection: ServerConnection, request: Request) -> Response | None:
        if not _is_own(request, host):
            return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that sage-nav view printed.\n")
        if response := respond(connection, request):
            response.headers["Content-Security-Policy"] = _POLICY
        return response

    return guard


def _is_own(request: Request, host: str) -> bool:
    """Refuses other origins, and any query, which could point viser's page at another server.

    It also refuses host names but our own, since any site can make its name resolve to this computer.
    """
    authority, origins = ",".join(request.headers.get_all("Host")), request.headers.get_all("Origin")
    if "?" in request.path or origins not in ([], [f"http://{authority}"]):
        return False
    try:
        name = urlsplit(f"//{authority}").hostname or ""
        return name in ("localhost", host.lower()) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
