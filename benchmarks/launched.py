"""A simulation under `ros2 launch`, and a node that speaks to it and hears what the base is sent."""
# ruff: noqa: E402

from __future__ import annotations

import contextlib
import os
import pkgutil
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import sage_nav

# In the repository's root the source package hides the installed one, which has the generated messages.
sage_nav.__path__ = pkgutil.extend_path(sage_nav.__path__, "sage_nav")
os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_STATIC_PEERS="")

import domain_coordinator
import rclpy
import yaml
from geometry_msgs.msg import Twist
from rclpy.executors import SingleThreadedExecutor
from sage_nav.msg import NavigationStatus
from std_msgs.msg import String, UInt32

from sage_nav.ros import qos, topics

_START_S = 180


class Launched:
    process: subprocess.Popen[bytes]
    ready_s: float  # from the launch to the first status

    def __init__(self, context: rclpy.Context, log: Path) -> None:
        self._log = log
        self.node = node = rclpy.create_node("benchmark", context=context)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(node)
        self.commands: list[tuple[float, float, float]] = []  # when heard, speed, turn rate
        self.status, self.contacts = NavigationStatus(), 0
        node.create_subscription(Twist, topics.SIM_COMMAND, self._on_command, qos.reliable(100))
        node.create_subscription(NavigationStatus, topics.STATUS, self._on_status, qos.latched())
        node.create_subscription(UInt32, "sim/contacts", self._on_contacts, qos.latched())
        self._instructions = node.create_publisher(String, topics.INSTRUCTION, qos.reliable(100))
        self._silence = node.create_publisher(String, "sim/silence", qos.reliable())

    def _on_command(self, message: Twist) -> None:
        self.commands.append((time.monotonic(), message.linear.x, message.angular.z))

    def _on_status(self, message: NavigationStatus) -> None:
        self.status = message

    def _on_contacts(self, message: UInt32) -> None:
        self.contacts = message.data

    def is_ready(self) -> bool:
        return bool(self.status.state) and self._instructions.get_subscription_count() > 0

    def say(self, text: str) -> None:
        self._instructions.publish(String(data=text))

    def silence(self, stream: str) -> None:
        self._silence.publish(String(data=stream))

    def wait(self, condition: Callable[[], object], timeout_s: float) -> bool:
        deadline_s = time.monotonic() + timeout_s
        while not (met := condition()) and time.monotonic() < deadline_s:
            self._executor.spin_once(min(0.02, max(deadline_s - time.monotonic(), 0.0)))
        return bool(met)

    def let_pass(self, duration_s: float) -> None:
        self.wait(lambda: False, duration_s)

    def pids(self) -> dict[str, int]:
        started = re.findall(r"\[(\w+)-\d+\]: process started with pid \[(\d+)", self.output())
        return {name: int(pid) for name, pid in started}

    def output(self) -> str:
        return self._log.read_text()


@contextlib.contextmanager
def launched(
    settings: dict[str, object] | None = None, *, base: Sequence[str] = (), **arguments: str
) -> Iterator[Launched]:
    """In a ROS domain of its own, on this computer only. Every parameter has its default.

    `base` is a command that stands in for a robot's driver: the launch starts once that publishes odometry.
    """
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory()))
        domain_id = cleanup.enter_context(domain_coordinator.domain_id())
        (folder / "settings.yaml").write_text(yaml.safe_dump(settings or {}))
        environment = os.environ | dict.fromkeys(("ROS_LOG_DIR", "XDG_STATE_HOME"), str(folder))
        environment |= {"ROS_DOMAIN_ID": str(domain_id), "SAGE_NAV_SETTINGS": str(folder / "settings.yaml")}
        context = rclpy.Context()
        context.init(domain_id=domain_id)
        stack = Launched(context, folder / "out")
        if base:
            cleanup.enter_context(_running(base, folder / "base", environment))
            if not stack.wait(lambda: stack.node.count_publishers("odom"), _START_S):
                raise RuntimeError(f"the base did not come up:\n{(folder / 'base').read_text()}")
        given = [f"{key}:={value}" for key, value in ({"sim": "builtin"} | arguments).items()]
        command = ["ros2", "launch", "--noninteractive", "sage_nav", "navigate.launch.py", *given]
        began_s = time.monotonic()
        process = stack.process = cleanup.enter_context(_running(command, folder / "out", environment))
        cleanup.callback(context.shutdown)
        cleanup.callback(stack.node.destroy_node)
        stack.wait(lambda: stack.is_ready() or process.poll() is not None, _START_S)
        if not stack.is_ready() or process.poll() is not None:
            raise RuntimeError(f"the launch did not come up:\n{stack.output()}")
        stack.ready_s = time.monotonic() - began_s
        yield stack


@contextlib.contextmanager
def _running(
    command: Sequence[str], log: Path, environment: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as out:
        process = subprocess.Popen(
            command,
            cwd=log.parent,
            env=environment | {"PYTHONUNBUFFERED": "1"},
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(15)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
