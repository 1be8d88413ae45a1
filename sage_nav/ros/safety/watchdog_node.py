"""Stops the base if the gate dies or hangs while it is open: a base may hold its last command."""

from __future__ import annotations

import math
import time

from pydantic import Field

from sage_nav.msg import Permit
from sage_nav.robots import load_robot
from sage_nav.ros import qos, topics
from sage_nav.ros.node import Inbox, RobotParameters, SageNode, run_node
from sage_nav.ros.safety.base_output import BaseOutput
from sage_nav.ros.safety.gate import BRAKING_S

_TICK_S = 0.05


class WatchdogParameters(RobotParameters):
    timeout_s: float = Field(0.3, gt=0)


class WatchdogNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_watchdog")
        parameters = self.read_parameters(WatchdogParameters)
        self._timeout_s = parameters.timeout_s
        self._base = BaseOutput(self, load_robot(parameters.robot))
        self._brakes_from_s = math.inf  # each word from an open gate puts this off
        self._verdicts = Inbox(self, Permit, topics.GATE, self._on_verdict, qos.reliable(1))
        self.create_wall_timer(_TICK_S, self._tick)

    def halt(self) -> None:
        """The launch may be ending because the gate has died, so there is no more waiting for it."""
        self._timeout_s = 0.0
        if not self.is_settled():
            self._brakes_from_s = time.monotonic()

    def is_settled(self) -> bool:
        return self._brakes_from_s == math.inf

    def _on_verdict(self, verdict: Permit) -> None:
        """The gate sends its first zero before it says that it has shut."""
        self.get_logger().info("Guarding the gate.", once=True)
        self._brakes_from_s = time.monotonic() + self._timeout_s if verdict.may_move else math.inf

    def _tick(self) -> None:
        self._verdicts.catch_up()
        overdue_s = time.monotonic() - self._brakes_from_s
        if overdue_s >= 0:
            self._base.send(0.0, 0.0)
        if overdue_s >= BRAKING_S:
            self._brakes_from_s = math.inf
            self.get_logger().error("The gate fell silent while it was open. The base has been stopped.")


def main() -> int:
    return run_node(WatchdogNode)


if __name__ == "__main__":
    raise SystemExit(main())
