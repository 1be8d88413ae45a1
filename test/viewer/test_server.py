import contextlib
import http.client
import socket

import pytest
import viser
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sage_nav.errors import BadInput
from sage_nav.viewer import open_server


@pytest.fixture(scope="module")
def port():
    server = open_server("127.0.0.1", 0)
    yield server.get_port()
    server.stop()


def open_socket(port, name, origin):
    """To our own server, whatever name the browser believes that it has."""
    return connect(
        f"ws://{name}:{port}",
        sock=socket.create_connection(("127.0.0.1", port)),
        origin=origin and origin.format(port=port),
        subprotocols=[f"viser-v{viser.__version__}"],
        open_timeout=60,
    )


def get(port, path, host="127.0.0.1"):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers={"Host": f"{host}:{port}"})
    return connection.getresponse()


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::1]"])
def test_its_own_page_is_served(port, name):
    with open_socket(port, name, f"http://{name}:{{port}}") as own:
        assert own.recv(timeout=60)


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("127.0.0.1", "https://other.example"),
        ("127.0.0.1", "http://127.0.0.1:1"),
        ("127.0.0.1", "null"),
        ("other.example", "http://other.example:{port}"),  # a name that was pointed at this computer
    ],
)
def test_another_site_gets_no_socket(port, name, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(port, name, origin)


def test_the_page_cannot_be_framed_or_sent_to_another_server(port):
    page = get(port, "/")
    assert page.status == 200 and "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert get(port, "/?websocket=ws://other.example").status == 403
    assert get(port, "/", host="other.example").status == 403


def test_nothing_is_printed_from_start_to_end(capsys):
    server = open_server("127.0.0.1", 0)
    thread = server._websock_server._server_thread
    server.stop()
    thread.join()
    assert capsys.readouterr().out == ""


def test_a_port_that_is_taken_gives_way_to_the_next_and_the_last_is_an_error(port):
    (second := open_server("127.0.0.1", port)).stop()
    assert second.get_port() > port
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # then it is taken already
            stack.enter_context(socket.create_server(("127.0.0.1", 65535)))
        with pytest.raises(BadInput, match="no port from 65535 on"):
            open_server("127.0.0.1", 65535)


def test_an_address_that_this_computer_lacks_is_an_error():
    with pytest.raises(BadInput, match="cannot listen"):
        open_server("203.0.113.1", 0)
