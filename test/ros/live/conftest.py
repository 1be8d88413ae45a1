"""The installed nodes run as processes, and the tests speak to them over DDS, on this computer only.

Tests wait for conditions, so a busy machine only makes them slower. A fixed time is waited only to show that
something does not happen.
"""

import contextlib
import math
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
import shapely
import yaml

pytest.importorskip("sage_nav.msg", reason="needs ROS and this package built by colcon: run `make test-ros`")
os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_STATIC_PEERS="")

import domain_coordinator
import rclpy
from ament_index_python import get_package_prefix, get_packages_with_prefixes
from geometry_msgs.msg import PoseStamped, Twist
from nav2_msgs.action import FollowPath
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from sage_nav.action import Navigate
from sage_nav.msg import NavigationStatus
from std_msgs.msg import Bool, String, UInt32
from tf2_msgs.msg import TFMessage

from sage_nav.ros import messages, qos
from sage_nav.ros.bringup import NAV2_PACKAGES, choose_nodes
from sage_nav.scene import SceneObject, load_map

DEADLINE_S = 300  # the first nodes to start compile their kernels, several at once

# Faster than real time, and slow to call a busy process dead.
_TIMEOUTS = dict.fromkeys(("pose_timeout_s", "sensor_timeout_s"), 2.0)
PARAMETERS = {
    "sage_simulator": {"real_time_factor": 2.0, "camera_rate_hz": 2.0},
    "sage_localizer": {"use_camera": False},
    "sage_navigator": _TIMEOUTS | {"camera_timeout_s": 10.0, "patience_s": 3.0, "server_timeout_s": 10.0},
    "sage_follower": {"pose_timeout_s": 10.0},
    "sage_gate": {"timeout_s": 1.0},
    "sage_watchdog": {"timeout_s": 2.0},
}
PARAMETERS_WITH_NAV2 = PARAMETERS | {"sage_simulator": {"camera_rate_hz": 2.0}}  # its loops keep wall time


class Rig:
    """Some nodes in a ROS domain of their own, and a node of the test's among them."""

    def __init__(self, folder, domain_id, namespace):
        self.folder, self._domain_id, self._namespace = folder, domain_id, namespace
        self.context = rclpy.Context()
        self.context.init(domain_id=domain_id)
        self.node = rclpy.create_node("tester", context=self.context, namespace=namespace)
        self._executor = SingleThreadedExecutor(context=self.context)
        self._executor.add_node(self.node)
        self.processes = {}
        self.statuses = self.record(NavigationStatus, "sage_nav/status", qos.latched(100))
        self.replies = self.record(String, "sage_nav/reply", qos.reliable(100))
        self._instruction = self.node.create_publisher(String, "sage_nav/instruction", qos.reliable())
        self._estop = self.node.create_publisher(Bool, "sage_nav/estop", qos.reliable())
        self.navigate = ActionClient(self.node, Navigate, "sage_nav/navigate")

    def start(self, executable, parameters, params_files=()):
        own_file = self.folder / f"{executable}.yaml"
        own_file.write_text(yaml.safe_dump({f"/**/sage_{executable}": {"ros__parameters": parameters}}))
        command = [Path(get_package_prefix("sage_nav"), "lib", "sage_nav", executable), "--ros-args"]
        for file in [*params_files, own_file]:
            command += ["--params-file", file]
        command += ["-r", f"__ns:=/{self._namespace}"]
        self.run(executable, command)

    def launch(self, arguments):
        if not {"ros2launch", *NAV2_PACKAGES} <= set(get_packages_with_prefixes()):
            pytest.skip("needs `ros2 launch` and Nav2: source a ROS installation that has them")
        given = [f"{name}:={value}" for name, value in arguments.items()]
        self.run("launch", ["ros2", "launch", "--noninteractive", "sage_nav", "navigate.launch.py", *given])

    def run(self, name, command):
        own = {"ROS_DOMAIN_ID": self._domain_id, "ROS_LOG_DIR": self.folder, "XDG_STATE_HOME": self.folder}
        environment = os.environ | {key: str(value) for key, value in own.items()} | {"PYTHONUNBUFFERED": "1"}
        with (self.folder / f"{name}.out").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command, env=environment, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )

    def pid(self, executable):
        if "launch" not in self.processes:
            return self.processes[executable].pid
        return int(
            re.search(rf"\[{executable}-\d+\]: process started with pid \[(\d+)", self.output("launch"))[1]
        )

    def end(self, executable, how=signal.SIGINT):
        """Its exit status, after this signal, or after none."""
        process = self.processes.pop(executable)
        try:
            if how:
                process.send_signal(how)
            self.wait(lambda: process.poll() is not None)
        finally:
            process.kill()
        return process.wait()

    def output(self, executable):
        return (self.folder / f"{executable}.out").read_text()

    def record(self, message_type, topic, profile):
        received = []
        self.node.create_subscription(message_type, topic, received.append, profile)
        return received

    def wait(self, condition):
        deadline = time.monotonic() + DEADLINE_S
        while not (value := condition()):
            dead = [name for name, process in self.processes.items() if process.poll() is not None]
            if dead or time.monotonic() > deadline:
                logs = "\n".join(f"--- {path.stem}\n{path.read_text()}" for path in self.folder.glob("*.out"))
                pytest.fail(f"waited in vain; ended: {dead}; status: {self.statuses[-1:]}\n{logs}")
            self._executor.spin_once(0.05)
        return value

    def wait_for_quiet(self, received, quiet_s):
        """Until that list has not grown for so long."""
        first_seen_s = {}
        self.wait(
            lambda: time.monotonic() - first_seen_s.setdefault(len(received), time.monotonic()) > quiet_s
        )

    def result(self, future):
        self.wait(future.done)
        return future.result()

    def wait_for_navigator(self):
        self.wait(lambda: self.statuses and self.navigate.server_is_ready())
        self.wait(lambda: self._instruction.get_subscription_count() and self._estop.get_subscription_count())

    @property
    def status(self):
        return self.statuses[-1]

    def tell(self, text):
        self._instruction.publish(String(data=text))

    def say(self, text):
        """Publish an instruction, and wait until the navigator has taken it."""
        errand = self.status.errand
        self.tell(text)
        self.wait(lambda: self.status.errand > errand)

    def set_estop(self, on):
        self._estop.publish(Bool(data=on))
        self.wait(lambda: self.status.code == "estop" if on else self.status.state == "idle")

    def outcome(self):
        self.wait(lambda: self.status.state not in ("planning", "driving"))
        return self.status.code

    def send_goal(self, text, feedback=None, best=False):
        return self.result(
            self.navigate.send_goal_async(Navigate.Goal(instruction=text, best=best), feedback)
        )

    def close(self):
        for process in self.processes.values():
            process.send_signal(signal.SIGINT)  # `ros2 launch` passes on no other
        for process in self.processes.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        for waitable in list(self.node.waitables):  # destroy_node leaves action servers on the network
            waitable.destroy()
        self.node.destroy_node()
        self.context.shutdown()


class Robot:
    """A simulation, judged by its own truth. With Nav2 it is started by `ros2 launch`."""

    def __init__(self, rig, nav2="builtin", gate=True, **arguments):
        self.rig, self.nav2 = rig, nav2
        parameters = PARAMETERS if nav2 == "builtin" else PARAMETERS_WITH_NAV2
        params_file = rig.folder / "params.yaml"
        params_file.write_text(
            yaml.safe_dump({f"/**/{name}": {"ros__parameters": own} for name, own in parameters.items()})
        )
        arguments |= {"params_file": str(params_file), "nav2": nav2}
        if nav2 == "true":
            rig.launch(arguments)
        elif not gate:  # the four programs of the docs' "Without the launch file"
            common = {"use_sim_time": True, "robot": "diff_drive"}
            on_map = common | {"map": arguments["map"]}
            rig.start("simulator", on_map, [params_file])
            rig.start("localizer", on_map, [params_file])
            rig.start("follower", common, [params_file])
            rig.start("navigator", on_map | {"follow_path_action": "sim/follow_path"}, [params_file])
        else:
            for node in choose_nodes(arguments, {}).nodes:
                rig.start(node.executable, node.parameters, [params_file])
        self.trail, self._time_s = [], None
        rig.node.create_subscription(PoseStamped, "sim/true_pose", self._on_truth, qos.best_effort())
        self._contacts = rig.record(UInt32, "sim/contacts", qos.latched())
        self.commands = rig.record(Twist, "sim/cmd_vel", qos.reliable(100))
        self.follow_path = ActionClient(
            rig.node, FollowPath, "follow_path" if nav2 == "true" else "sim/follow_path"
        )
        tf = rig.node.create_subscription(TFMessage, "tf", (links := []).append, qos.best_effort(100))
        rig.wait_for_navigator()
        rig.wait(lambda: self.trail and self._contacts and self.follow_path.server_is_ready())
        rig.wait(lambda: any(message.transforms[0].header.frame_id == "map" for message in links))
        rig.node.destroy_subscription(tf)
        self.let_pass(2.0)

    def _on_truth(self, message):
        self.pose, self._time_s = messages.read_pose(message.pose), messages.seconds(message.header.stamp)
        self.trail.append(self.pose)

    @property
    def contacts(self):
        return self._contacts[-1].data

    def let_pass(self, simulated_s):
        until_s = self._time_s + simulated_s
        self.rig.wait(lambda: self._time_s >= until_s)

    def far_target(self):
        return "bed" if self.pose.x > 4 else "sofa"

    def set_off(self):
        """The goal of an errand that is under way. It crosses the hall twice, to outlast a slow test."""
        there, back = ("bed", "sofa") if self.far_target() == "bed" else ("sofa", "bed")
        goal = self.rig.send_goal(f"go to the {there}, then go to the {back}")
        self.wait_until_moving()
        self.rig.wait(lambda: self.rig.status.state == "driving")
        return goal

    def wait_until_moving(self):
        start = self.pose
        self.rig.wait(lambda: math.dist(self.pose[:2], start[:2]) > 0.2)

    def assert_stands(self):
        """For a second on end, once it has had up to three to brake."""
        for _ in range(4):
            halted = self.pose
            self.let_pass(1.0)
            if self.pose.is_near(halted, 0.005, 0.005):
                return
        pytest.fail("the robot still moves")

    def assert_is_at(self, map_name, label):
        self.assert_stands()
        (target,) = [item for item in load_map(map_name).objects if item.id == self.rig.status.target_id]
        assert target.label == label
        assert shapely.Polygon(target.outline()).distance(shapely.Point(self.pose[:2])) < 1.0
        assert self.contacts == 0


@pytest.fixture(scope="session")
def simulate():
    return Robot


@pytest.fixture(scope="session")
def open_rig(tmp_path_factory):
    """No two rigs share a domain, so none hears what an earlier one left behind."""
    with contextlib.ExitStack() as domains:

        def open_rig(namespace=""):
            domain_id = domains.enter_context(domain_coordinator.domain_id())
            return contextlib.closing(Rig(tmp_path_factory.mktemp("rig"), domain_id, namespace))

        yield open_rig


@pytest.fixture
def rig(open_rig):
    with open_rig() as rig:
        yield rig


@pytest.fixture(scope="session")
def hall_map(save_hall, tmp_path_factory):
    """8 m by 4 m, with a sofa at its east end, a bed at its west end, and two like chairs."""
    objects = [
        SceneObject(id="sofa_1", label="sofa", center=(7.4, 2.0, 0.4), size=(0.8, 1.8, 0.8)),
        SceneObject(id="bed_1", label="bed", center=(0.7, 2.0, 0.3), size=(1.0, 2.0, 0.6)),
        SceneObject(id="chair_1", label="chair", center=(4.0, 0.4, 0.4), size=(0.4, 0.4, 0.8)),
        SceneObject(id="chair_2", label="chair", center=(4.0, 3.6, 0.4), size=(0.4, 0.4, 0.8)),
    ]
    return str(save_hall(objects, 8, tmp_path_factory.mktemp("maps") / "hall"))
