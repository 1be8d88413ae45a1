"""The page through its websocket, as a browser speaks to it."""

import itertools
import struct
import threading
import time

import msgspec
import numpy as np
import pytest
import viser
import zstandard
from websockets.sync.client import connect

from sage_nav.api import Site
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.mapping.assemble import assemble_map
from sage_nav.scene import SceneObject, save_map


class Tab:
    def __init__(self, socket):
        self._socket, self.messages = socket, []
        camera = {
            "wxyz": (1, 0, 0, 0),
            "position": (0, 0, 9),
            "look_at": (0, 0, 0),
            "up_direction": (0, 1, 0),
        }
        lens = {"fov": 1, "near": 0.1, "far": 99, "image_height": 9, "image_width": 9}
        self._send("ViewerCameraMessage", **camera, **lens)
        self.wait_for("ReplayDoneMessage")

    def _send(self, kind, **fields):
        self._socket.send(msgspec.msgpack.encode({"type": kind} | fields))

    def _control(self, label):
        return next(m for m in self.messages if label in m.get("props", {}).values() and "uuid" in m)

    def wait_for(self, text, since=0):
        seen = since
        while not any(text in str(message) for message in self.messages[seen:]):
            seen, data = len(self.messages), self._socket.recv(timeout=120)
            size, packed = struct.unpack_from("<QQ", data)
            self.messages += msgspec.msgpack.decode(zstandard.decompress(data[16 : 16 + packed], size))[
                "messages"
            ]

    def set(self, label, value=True):
        self._send("GuiUpdateMessage", uuid=self._control(label)["uuid"], updates={"value": value})

    def enter(self, label, text):
        self.set(label, text)
        self._send("GuiFormSubmitMessage", uuid=self._control(label)["container_uuid"])

    def click(self, x, y, modifier=None):
        ray = {"ray_origin": (x, y, 9), "ray_direction": (0, 0, -1), "screen_pos": [(0.5, 0.5)]}
        self._send("ScenePointerMessage", event_type="click", modifier=modifier, **ray)


class LiveRobot:
    is_live, pose, path, message = True, Pose2D(1.0, 2.0), None, "Ready."

    def __init__(self):
        self.told = []

    def send(self, text, site):
        if text == "refuse this":
            raise BadInput("it has another map")
        self.told.append(text)
        self.message = f"told {len(self.told)}"

    def stop(self):
        self.send("stop", None)

    def advance(self):
        time.sleep(0.02)


@pytest.fixture
def open_tab(serve):
    sockets = []

    def open_tab(*arguments):
        address, protocol = f"ws://127.0.0.1:{serve(*arguments)}", f"viser-v{viser.__version__}"
        sockets.append(connect(address, subprotocols=[protocol], max_size=None, proxy=None, open_timeout=60))
        return Tab(sockets[-1])

    yield open_tab
    for socket in sockets:
        socket.close()


def test_an_instruction_shows_its_reasons_and_drives_the_simulated_robot(open_tab, hall):
    tab = open_tab(hall)
    tab.enter("Instruction", "go to the sofa")
    tab.wait_for("Simulated robot: Arrived")
    pages = " ".join(m["updates"].get("content", "") for m in tab.messages if m["type"] == "GuiUpdateMessage")
    assert "sofa (&lt;img src=x onerror=alert(1)&gt;)" in pages and "<img" not in pages
    assert "name: " in pages
    x, y, _ = [m["position"] for m in tab.messages if m.get("name") == "/robot" and "position" in m][-1]
    assert 4 <= x < 5 and 0 < y < 4  # the sofa's front is at x = 5


def test_a_live_robot_moves_only_on_its_own_button(open_tab, hall):
    tab = open_tab(hall, robot := LiveRobot())
    tab.enter("Instruction", "go to the table")
    tab.wait_for("Only a plan: Going to the table")
    assert not robot.told
    tab.set("Send to the robot")
    tab.wait_for("told 1")
    tab.set("Stop")
    tab.wait_for("told 2")
    tab.enter("Instruction", "Stop!")
    tab.wait_for("told 3")
    tab.set("Send to the robot")
    tab.wait_for("told 4")
    assert robot.told == ["go to the table", "stop", "stop", "stop"]
    tab.set("Instruction", "refuse this")
    tab.set("Send to the robot")
    tab.wait_for("Not sent: it has another map.")


def test_the_live_robot_s_path_outlasts_a_plan_and_a_change_and_a_new_keep_out_stops_it(open_tab, hall):
    (robot := LiveRobot()).path = np.array([(1.0, 2.0, 0.0), (2.0, 3.0, 0.0)])
    tab = open_tab(hall, robot)
    tab.wait_for("/robot_path")
    tab.enter("Instruction", "go to the table")
    tab.wait_for("/map/plan")
    tab.click(2.0, 3.5)
    tab.wait_for("Selected: chair")
    tab.set("Actions", "Keep out")
    tab.wait_for("The robot was told to stop")
    assert robot.told == ["stop"]
    assert not [m for m in tab.messages if m.get("name") == "/robot_path" and "Remove" in m["type"]]


def test_a_stop_does_not_wait_behind_slow_work_and_many_clicks(open_tab, hall, monkeypatch):
    done, calls = threading.Event(), itertools.count(1)

    def slow_allow(*_):
        done.wait()
        raise BadInput(f"call {next(calls)}")

    monkeypatch.setattr("sage_nav.cli.workshop.MapWorkshop.allow", slow_allow)
    tab = open_tab(hall, robot := LiveRobot())
    try:
        tab.set("Name", "stairs")
        for _ in range(40):  # viser has 32 threads
            tab.set("Actions", "Allow")
        tab.set("Instruction", "go to the table")
        tab.set("Send to the robot")
        tab.set("Stop")
        tab.wait_for("told 2")
    finally:
        done.set()
    tab.wait_for("call 40")
    assert robot.told == ["go to the table", "stop"]


def test_allow_lifts_the_selected_keep_out_and_not_the_one_last_named(open_tab, hall):
    tab = open_tab(hall)

    def click_and_press(clicks, action):
        for *click, shown in clicks:
            since = len(tab.messages)
            tab.click(*click)
            tab.wait_for(shown, since)
        since = len(tab.messages)
        tab.set("Actions", action)
        tab.wait_for("Saved in", since)

    chair = [(2.0, 3.5, "Selected: chair")]
    click_and_press(chair, "Keep out")
    tab.set("Name", "stairs")
    click_and_press([(4.0, 0.2, "cmd/ctrl", "1 corners"), (4.8, 0.8, "cmd/ctrl", "2 corners")], "Keep out")
    click_and_press(chair, "Allow")
    assert [note.name for note in Site(hall).notes.keep_outs] == ["stairs"]
    tab.wait_for("Keep-outs: stairs. Saved in")


def test_an_upper_floor_of_a_labels_file_can_be_shown_and_its_things_renamed(open_tab, tmp_path):
    lamp = SceneObject(id="lamp_1", label="lamp", center=(3, 2, 0.4), floor=2)
    save_map(assemble_map([lamp], []), tmp_path / "labels")
    tab = open_tab(tmp_path / "labels")
    for count, corner in enumerate([(0, 0), (1, 1)], 1):
        tab.click(*corner, "cmd/ctrl")
        tab.wait_for(f"{count} corners")
    tab.set("Floor", "2")
    tab.wait_for("'text': 'lamp'")
    tab.set("Actions", "Keep out")
    tab.wait_for("nothing is selected")  # the corners were on the other floor
    tab.click(3, 2)
    tab.wait_for("Selected: lamp")
    tab.set("Actions", "Rename")
    tab.wait_for("type the new label in Name first")
    tab.set("Name", "torch")
    tab.set("Actions", "Rename")
    tab.wait_for("Saved in")
    assert Site(tmp_path / "labels").scene.objects[0].label == "torch"


def test_two_clicked_things_are_merged_and_stored(open_tab, hall):
    tab = open_tab(hall)
    tab.set("Actions", "Merge")
    tab.wait_for("nothing is selected")
    tab.click(2.0, 3.5)
    tab.wait_for("Selected: chair (chair_2)")
    tab.click(2.0, 0.5, "shift")
    tab.wait_for("chair (chair_2), chair (chair_1)")
    tab.set("Actions", "Merge")
    tab.wait_for("Saved in")
    assert [item.id for item in Site(hall).scene.objects][1:] == ["table_1", "chair_2"]


def test_the_demo_home_is_shown_and_a_phrase_lights_up(open_tab):
    tab = open_tab("demo")
    assert any(m["type"] == "GaussianSplatsMessage" for m in tab.messages)
    tab.enter("Light up", "the bed")
    tab.wait_for("1 found")
    tab.wait_for("/map/glow/points")


def test_a_clicked_object_is_extracted_into_a_copy(open_tab, tmp_path):
    (item,) = (each for each in Site("demo").scene.objects if each.id == "trash_can_1")
    tab = open_tab("demo", None, tmp_path / "copy")
    tab.click(*item.center[:2])
    tab.wait_for("Selected: trash can")
    tab.set("Actions", "Extract")
    tab.wait_for("can now be moved")
    assert [asset.object_id for asset in Site(tmp_path / "copy").scene.assets] == [item.id]
    with pytest.raises(BadInput, match="would replace"):
        open_tab("demo", None, tmp_path / "copy")


def test_a_layer_is_switched_off_and_on(open_tab, hall):
    tab = open_tab(hall)
    for visible in (False, True, False):
        tab.set("Grid", visible)
        tab.wait_for(f"'name': '/map/Grid', 'visible': {visible}", since=len(tab.messages))


def test_a_hidden_layer_is_drawn_once_it_is_switched_on(open_tab, hall):
    tab = open_tab(hall)
    tab.set("Graph", True)
    tab.wait_for("'name': '/map/Graph/contains'")
