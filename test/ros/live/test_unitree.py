"""The bridge, its watchdog and the sensor relays, against a stand-in written from Unitree's messages."""

import io
import json
import math
import os
import signal
import sys
import time
from array import array

import numpy as np
import pytest
import shapely
from geometry_msgs.msg import PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from PIL import Image
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CompressedImage, Joy, LaserScan, PointCloud2

from sage_nav.geometry import Pose2D
from sage_nav.ros import messages, qos, sensors

api = pytest.importorskip("unitree_api.msg")
go = pytest.importorskip("unitree_go.msg")

MOVE, STOP_MOVE = 1008, 1003
PLACE, YAW, PITCH, WALL_M = (3.0, -2.0), 0.7, 0.1, 1.5
WALL = shapely.LineString([(WALL_M, -1), (WALL_M, 1)])


class StandIn:
    """It stands nose down before a wall, and keeps a clock that is 40 s off."""

    def __init__(self, rig, request_topic="/api/sport/request", walls=WALL):
        self.rig, node = rig, rig.node
        self.requests = rig.record(api.Request, request_topic, qos.reliable(100))
        self.reporting, self.command = True, None
        self.remote = node.create_publisher(go.WirelessController, "/wirelesscontroller", qos.reliable())
        self._states = [
            node.create_publisher(go.SportModeState, topic, qos.best_effort())
            for topic in ("/sportmodestate", "/odommodestate")
        ]
        self._commands = node.create_publisher(Twist, "sage_nav/cmd_vel", qos.reliable())
        self._cloud = node.create_publisher(PointCloud2, "/utlidar/cloud", qos.best_effort())
        self._state, self._points = go.SportModeState(position=[*PLACE, 0.29]), lidar_points(walls)
        self._state.imu_state.quaternion = np.roll(
            Rotation.from_euler("ZY", (YAW, PITCH)).as_quat(), 1
        ).tolist()
        node.create_timer(0.05, self._report)

    def _report(self):
        for state in self._states if self.reporting else ():
            state.publish(self._state)
        if self._cloud.get_subscription_count():
            self._cloud.publish(
                sensors.point_cloud(messages.header("utlidar_lidar", time.time() - 40), self._points)
            )
        if self.command:
            self._commands.publish(messages.twist(*self.command))

    def start(self, robot, programs=("unitree_watchdog", "unitree_bridge")):
        for program in programs:
            self.rig.start(program, {"robot": robot})

    def pause(self, seconds):
        until_s = time.monotonic() + seconds
        self.rig.wait(lambda: time.monotonic() > until_s)

    def drive(self, is_moving=None, command=(0.3, 0.2)):
        """Commands that began before the bridge was ready count only after a break."""
        is_moving = is_moving or (lambda: self.last == MOVE)
        began_s = time.monotonic()

        def moving():
            self.command = command if is_moving() or (time.monotonic() - began_s) % 1 < 0.8 else (0, 0)
            return is_moving()

        self.rig.wait(moving)

    def assert_stops_for_good(self):
        """A process that a busy machine held up may have sent a stop before, so this waits for the last."""
        self.rig.wait(lambda: self.last == STOP_MOVE)
        self.rig.wait_for_quiet(self.requests, 0.6)
        self.rig.wait(lambda: self.last == STOP_MOVE)

    @property
    def last(self):
        return self.requests and self.requests[-1].header.identity.api_id


def lidar_points(walls):
    """The floor ahead and these walls, by the numbers of the Go2's URDF."""
    across, along = np.meshgrid(np.linspace(-1, 1, 150), np.linspace(0, 1, 6))
    wall_xy = shapely.get_coordinates(shapely.segmentize(walls, 0.02))
    wall = np.array([(x, y, z) for z in np.linspace(0, 0.35, 6) for x, y in wall_xy])
    floor = np.column_stack([0.5 + 0.9 * along.ravel(), 3 * across.ravel(), np.zeros(across.size)])
    in_body = Rotation.from_euler("y", PITCH).inv().apply(np.vstack([wall, floor]) - (0, 0, 0.31))
    return Rotation.from_euler("y", 2.8782).inv().apply(in_body - (0.28945, 0, -0.046825))


@pytest.fixture(scope="module")
def go2(open_rig):
    with open_rig() as rig:
        robot = StandIn(rig)
        robot.odometry = rig.record(Odometry, "odom", qos.reliable())
        robot.start("go2", ["unitree_watchdog", "unitree_bridge", "obstacles", "videohub"])
        rig.wait(lambda: robot.odometry)
        yield robot
        assert {request.header.identity.api_id for request in robot.requests} <= {MOVE, STOP_MOVE}


def test_while_idle_it_gives_odometry_and_asks_nothing(go2):
    go2.command = (0, 0)
    go2.pause(0.5)
    odometry = go2.odometry[-1]
    assert messages.read_pose(odometry.pose.pose) == pytest.approx((*PLACE, YAW), abs=1e-5)
    assert (odometry.header.frame_id, odometry.child_frame_id) == ("odom", "base_link")
    assert abs(messages.seconds(odometry.header.stamp) - time.time()) < 10
    assert not go2.requests


def test_the_stock_cloud_becomes_a_level_scan_on_our_clock(go2):
    scans = go2.rig.record(LaserScan, "sage_nav/obstacles", qos.best_effort())
    scan = go2.rig.wait(lambda: scans)[-1]
    ranges_m = np.array(scan.ranges)
    angles_rad = scan.angle_min + scan.angle_increment * np.arange(len(ranges_m))
    hit = np.isfinite(ranges_m)
    assert hit.sum() > 60 and ranges_m[hit] * np.cos(angles_rad[hit]) == pytest.approx(WALL_M, abs=0.02)
    assert np.isposinf(ranges_m[np.abs(np.abs(angles_rad) - 1.2) < 0.1]).any()
    assert np.isnan(ranges_m[np.abs(angles_rad) > 2]).all()
    assert scan.header.frame_id == "base_link" and abs(messages.seconds(scan.header.stamp) - time.time()) < 10


def test_images_are_asked_for_only_while_someone_wants_them(go2):
    node, jpeg = go2.rig.node, io.BytesIO()
    Image.new("RGB", (64, 36), (200, 30, 30)).save(jpeg, "JPEG")
    answers, asked = node.create_publisher(api.Response, "/api/videohub/response", qos.reliable()), []

    def answer(request):
        asked.append(request.header.identity.api_id)
        header = api.ResponseHeader(identity=request.header.identity)
        answers.publish(api.Response(header=header, binary=array("b", jpeg.getvalue())))

    node.create_subscription(api.Request, "/api/videohub/request", answer, qos.reliable())
    go2.rig.wait(lambda: node.count_publishers("/api/videohub/request"))
    go2.pause(0.3)
    assert not asked
    images = go2.rig.record(CompressedImage, "camera/image/compressed", qos.reliable())
    assert go2.rig.wait(lambda: images)[0].data.tobytes() == jpeg.getvalue()
    assert set(asked) == {1001}


def test_the_doctor_names_what_is_missing_and_commands_nothing(go2):
    rig, heard = go2.rig, len(go2.requests)
    command = [sys.executable, "-m", "sage_nav.cli", "doctor", "--robot", "go2", "--seconds", "2", "--json"]
    rig.run("doctor", command)
    exit_status = rig.end("doctor", how=None)
    (answer,) = (json.loads(line) for line in rig.output("doctor").splitlines() if line.startswith("{"))
    said = "\n".join(f"{each['level']}: {each['message']}" for each in answer["findings"])
    assert (exit_status, answer["status"], len(go2.requests)) == (1, "unhealthy", heard)
    for expected in ("error: tf has no map->odom", "error: FollowPath needs", "/utlidar/cloud are 40."):
        assert expected in said, said
    assert "floor" not in said and "error: the robot does not listen" not in said


@pytest.mark.parametrize("command", [(0, 0), None, (math.nan, 0)], ids=["zero", "stale", "nan"])
def test_motion_ends_in_an_explicit_stop(go2, command):
    go2.drive(command=(1.0, 0.4))
    assert json.loads(go2.requests[-1].parameter) == {"x": 0.5, "y": 0, "z": 0.2}
    go2.command = command
    go2.assert_stops_for_good()


def test_the_remote_stops_it_and_is_passed_on(go2):
    joys = go2.rig.record(Joy, "sage_nav/remote", qos.reliable())
    go2.drive()
    go2.rig.wait(lambda: go2.remote.publish(go.WirelessController(ly=0.5, keys=4)) or joys)
    assert (list(joys[0].axes), list(joys[0].buttons[:4])) == ([0, 0.5, 0, 0], [0, 0, 1, 0])
    go2.assert_stops_for_good()


def test_it_stops_when_its_state_falls_silent(go2):
    go2.drive()
    go2.reporting = False
    go2.assert_stops_for_good()
    go2.reporting = True


@pytest.mark.parametrize("program", ["unitree_watchdog", "unitree_bridge"])
def test_either_process_stops_the_robot_when_the_other_hangs(go2, program):
    go2.drive()
    go2.rig.processes[program].send_signal(signal.SIGSTOP)
    try:
        go2.assert_stops_for_good()
    finally:
        go2.rig.processes[program].send_signal(signal.SIGCONT)


def test_the_watchdog_stops_the_robot_though_the_launch_ends_it_with_the_killed_bridge(go2):
    go2.drive()
    go2.rig.processes.pop("unitree_bridge").kill()
    assert go2.rig.end("unitree_watchdog") == 0
    go2.assert_stops_for_good()


def test_a_humanoid_is_given_short_commands_and_a_last_one_of_zero(rig):
    h1 = StandIn(rig, "/api/loco/request")
    h1.start("h1")
    ahead = {"velocity": [0.3, 0, 0.2], "duration": 0.3}
    h1.drive(lambda: any(json.loads(request.parameter) == ahead for request in h1.requests))
    assert rig.end("unitree_bridge") == 0
    rig.wait(lambda: json.loads(h1.requests[-1].parameter)["velocity"] == [0, 0, 0])
    assert {request.header.identity.api_id for request in h1.requests} == {8105}


def test_go2_ros2_sdk_gets_twists_and_a_raw_stop_move(rig):
    request_type = pytest.importorskip("go2_interfaces.msg").WebRtcReq
    twists, raw = (
        rig.record(Twist, "cmd_vel", qos.reliable()),
        rig.record(request_type, "webrtc_req", qos.reliable()),
    )
    robot = StandIn(rig)
    robot.start("go2_webrtc")
    robot.drive(lambda: twists)
    rig.end("unitree_bridge", signal.SIGKILL)
    stop = rig.wait(lambda: raw)[0]
    assert (stop.topic, stop.api_id, stop.parameter) == ("rt/api/sport/request", STOP_MOVE, "")
    assert (twists[0].linear.x, twists[0].angular.z) == (0.3, 0.2)


def launch_in_the_hall(rig, hall_map, **arguments):
    """The whole launch for hardware. The robot faces the sofa, and is told so as in RViz."""
    rig.launch({"map": hall_map, "robot": "go2"} | arguments)
    robot = StandIn(rig, walls=shapely.box(0.1 - 3, 0.1 - 2, 7.9 - 3, 3.9 - 2).exterior)
    hint = PoseWithCovarianceStamped(header=messages.header("map"))
    hint.pose.pose = messages.pose(Pose2D(3.0, 2.0))
    hints = rig.node.create_publisher(PoseWithCovarianceStamped, "initialpose", qos.reliable())
    rig.wait(lambda: "not been told" in rig.output("launch") and hints.get_subscription_count())
    hints.publish(hint)
    rig.wait(lambda: "pose is trusted" in rig.output("launch"))
    rig.wait_for_navigator()
    assert not robot.requests
    return robot


def test_the_launch_drives_a_go2_and_stops_it_on_a_word_the_remote_and_a_death(rig, hall_map):
    go2 = launch_in_the_hall(rig, hall_map)
    for code, event in {
        "stopped": lambda: rig.tell("stop"),
        "overridden": lambda: go2.remote.publish(go.WirelessController(ly=0.5)),
        "cancelled": lambda: os.kill(rig.pid("unitree_bridge"), signal.SIGKILL),
    }.items():
        go2.pause(1.2)  # the remote holds the bridge for a second
        rig.say("go to the sofa")
        rig.wait(lambda: go2.last == MOVE and json.loads(go2.requests[-1].parameter)["x"] > 0.3)
        event()
        rig.wait(lambda: go2.last == STOP_MOVE)
        assert rig.outcome() == code
    rig.end("launch", how=None)
    go2.assert_stops_for_good()
    assert {request.header.identity.api_id for request in go2.requests} == {MOVE, STOP_MOVE}


def test_a_dry_run_asks_nothing_of_a_go2(rig, hall_map):
    go2 = launch_in_the_hall(rig, hall_map, dry_run="true")
    rig.say("go to the sofa")
    assert rig.outcome() == "dry_run"
    go2.pause(1.0)
    assert not go2.requests
