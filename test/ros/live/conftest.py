"""The installed nodes run as processes, and the tests speak to them over DDS, on this computer only.

Tests wait for conditions and never for a fixed wall time, so a busy machine only makes them slower.
"""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import yaml

pytest.importorskip("sage_nav.msg", reason="needs ROS and this package built by colcon: run `make test-ros`")
os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_STATIC_PEERS="")

import domain_coordinator
import rclpy
from ament_index_python import get_package_prefix
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from sage_nav.action import Navigate
from sage_nav.msg import NavigationStatus
from std_msgs.msg import Bool, String

from sage_nav.geometry import GridFrame
from sage_nav.mapping.assemble import assemble_map
from sage_nav.ros import qos
from sage_nav.scene import FloorGrid, SceneObject, save_map

DEADLINE_S = 120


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
        environment = os.environ | {"ROS_DOMAIN_ID": str(self._domain_id), "ROS_LOG_DIR": str(self.folder)}
        with (self.folder / f"{executable}.out").open("w") as log:
            self.processes[executable] = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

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

    def result(self, future):
        self.wait(future.done)
        return future.result()

    def wait_for_navigator(self):
        self.wait(lambda: self.statuses and self.navigate.server_is_ready())
        self.wait(lambda: self._instruction.get_subscription_count() and self._estop.get_subscription_count())

    @property
    def status(self):
        return self.statuses[-1]

    def say(self, text):
        """Publish an instruction, and wait until the navigator has taken it."""
        errand = self.status.errand
        self._instruction.publish(String(data=text))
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
            process.terminate()
        for process in self.processes.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
        for waitable in list(self.node.waitables):  # destroy_node leaves action servers on the network
            waitable.destroy()
        self.node.destroy_node()
        self.context.shutdown()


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
def hall_map(tmp_path_factory):
    """8 m by 4 m, with a sofa at its east end, a bed at its west end, and two like chairs."""
    objects = [
        SceneObject(id="sofa_1", label="sofa", center=(7.4, 2.0, 0.4), size=(0.8, 1.8, 0.8)),
        SceneObject(id="bed_1", label="bed", center=(0.7, 2.0, 0.3), size=(1.0, 2.0, 0.6)),
        SceneObject(id="chair_1", label="chair", center=(4.0, 0.4, 0.4), size=(0.4, 0.4, 0.8)),
        SceneObject(id="chair_2", label="chair", center=(4.0, 3.6, 0.4), size=(0.4, 0.4, 0.8)),
    ]
    frame = GridFrame(0.0, 0.0, 0.05, 80, 160)
    wall = np.pad(np.zeros((76, 156), bool), 2, constant_values=True)
    centers = frame.center_of(np.moveaxis(np.indices(frame.shape), 0, -1))
    inside = [(np.abs(centers - item.center[:2]) < np.divide(item.size[:2], 2)).all(-1) for item in objects]
    height_m = np.where(wall | np.any(inside, axis=0), 0.0, np.inf).astype(np.float32)
    grid = FloorGrid(frame, np.zeros(frame.shape, np.float32), height_m, height_m, wall)
    path = tmp_path_factory.mktemp("maps") / "hall"
    save_map(assemble_map(objects, [grid]), path)
    return str(path)
