"""What every node shares: typed parameters, the clock, and a start and an end that are both orderly."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import rclpy
from pydantic import Field
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from sage_nav.errors import BadInput, SageNavError
from sage_nav.userfiles import StrictModel, validate

MAP_FRAME = "map"
DISCOVERY_S = 3.5  # to hear of every other node: Fast DDS repeats a missed announcement only after 3 s

_SPIN_S = 0.05
_FAREWELL_S = 0.2  # lets the last messages leave
_SETTLE_S = 3.0  # ros2 launch sends SIGTERM 5 s after SIGINT
_OWN_PARAMETERS_OF_ROS = ("use_sim_time", "start_type_description_service", "qos_overrides.")
_Parameters = TypeVar("_Parameters", bound=StrictModel)


class RobotParameters(StrictModel):
    robot: str = Field(min_length=1)  # a profile's name or file


class MapParameters(RobotParameters):
    map: str = Field(min_length=1)  # a folder, or "demo"


class SageNode(Node):
    """Runs on one thread, so its callbacks need no locks and none of them may block."""

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)

    def read_parameters(self, model: type[_Parameters]) -> _Parameters:
        given = {
            name: parameter.value
            for name, parameter in self.get_parameters_by_prefix("").items()
            if not name.startswith(_OWN_PARAMETERS_OF_ROS)
        }
        return validate(model, given, f"the parameters of {self.get_name()}")

    def now_s(self) -> float:
        return self.get_clock().now().nanoseconds / 1e9

    def create_wall_timer(self, period_s: float, callback: Callable[[], None]) -> None:
        """A timer that also fires while the simulated clock stands still."""
        self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def spin_until(self, condition: Callable[[], object], timeout_s: float) -> bool:
        """Whether it came true in time. It blocks, so it is never called from a callback."""
        deadline_s = time.monotonic() + timeout_s
        while not (met := condition()) and time.monotonic() < deadline_s:
            rclpy.spin_once(self, timeout_sec=_SPIN_S)
        return bool(met)

    def spin_for(self, duration_s: float) -> None:
        self.spin_until(lambda: False, duration_s)

    def halt(self) -> None:
        """The process is about to end: stop whatever moves."""

    def is_settled(self) -> bool:
        """Whether what `halt` began is done."""
        return True


class Inbox:
    """A subscription that can be read out of turn. The executor takes only one message a round."""

    def __init__(
        self, node: Node, message_type: type, topic: str, on_message: Callable[[Any], None], qos: QoSProfile
    ) -> None:
        self._type, self._on_message, self._depth = message_type, on_message, qos.depth
        self._subscription = node.create_subscription(message_type, topic, on_message, qos)

    def catch_up(self) -> None:
        """Deliver what is waiting; at most one queue of it, so that a flood cannot hold the caller."""
        with self._subscription.handle:
            for _ in range(self._depth):
                if (taken := self._subscription.handle.take_message(self._type, False)) is None:
                    break
                self._on_message(taken[0])


def run_node(make_node: Callable[[], SageNode]) -> int:
    """Spin until SIGINT or SIGTERM, and return the exit status."""
    try:
        init_ros()
        _spin(make_node())
    except SageNavError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:  # while the node was loading, and nothing moved
        pass
    finally:
        rclpy.try_shutdown()
    return 0


def init_ros(*ros_arguments: str) -> None:
    """rclpy's own signal handlers would close the context before a goal could be cancelled through it."""
    try:
        arguments = ["--ros-args", *ros_arguments] if ros_arguments else None  # None: the command line's
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise BadInput(
            f"ROS 2 does not start with these arguments and this parameter file: {error}"
        ) from error


def _spin(node: SageNode) -> None:
    gc.freeze()  # or a full collection would hold the control loop while it walks all that was loaded
    with contextlib.suppress(AttributeError):  # glibc keeps what loading has freed: 100 MB of a large map
        ctypes.CDLL(None).malloc_trim(0)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: ending.set())
    try:
        while not ending.is_set():
            executor.spin_once(_SPIN_S)
    finally:
        node.halt()
        halted_s = time.monotonic()
        while time.monotonic() - halted_s < (_FAREWELL_S if node.is_settled() else _SETTLE_S):
            executor.spin_once(_SPIN_S)
        node.destroy_node()
