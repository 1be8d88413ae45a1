"""Decides what the base is sent. Knows nothing of ROS, and takes time as an argument."""

from __future__ import annotations

import math
from typing import NamedTuple

from sage_nav.robots import RobotProfile

BRAKING_S = 0.3  # zeros go out for this long, since any one message may be lost
_LONGEST_STEP_S = 0.1  # a late command earns no larger a jump in speed
_LONGEST_LAPSE = 10  # times the timeout; after a longer stall, people take the robot to be at rest
_BACKLOG_S = 1.0  # after such a stall, for the navigator to read the instructions that piled up


class Veto(NamedTuple):
    code: str
    message: str


_RESTARTED = Veto("cancelled", "The safety gate was restarted, so I have stopped.")
_STALLED = Veto("cancelled", "My software stalled for too long, so I will not move. Ask again.")


class Gate:
    """Shut unless the navigator has lately said otherwise. A veto holds for the rest of its errand."""

    def __init__(self, robot: RobotProfile, timeout_s: float) -> None:
        self._robot, self._timeout_s = robot, timeout_s
        self.errand: int | None = None
        self.veto: Veto | None = None
        self._may_move = False
        self._speed_mps = 0.0
        self._permitted_s = self._passed_s = self._brakes_until_s = self._backlog_until_s = -math.inf

    def permit(self, errand: int, may_move: bool, now_s: float) -> None:
        if errand != self.errand:
            self.veto = _RESTARTED if self.errand is None and may_move else None
        if self.errand is not None and now_s - self._permitted_s > _LONGEST_LAPSE * self._timeout_s:
            self._backlog_until_s = now_s + _BACKLOG_S
        if now_s < self._backlog_until_s:
            self.forbid(_STALLED)
        self.errand, self._may_move, self._permitted_s = errand, may_move, now_s

    def forbid(self, veto: Veto) -> None:
        self.veto = self.veto or veto

    def backs_the_navigator(self, now_s: float) -> bool:
        """False when the errand is vetoed, or the navigator has fallen silent."""
        return self.veto is None and now_s - self._permitted_s <= self._timeout_s

    def is_open(self, now_s: float) -> bool:
        return self._may_move and self.backs_the_navigator(now_s)

    def is_idle(self, now_s: float) -> bool:
        """Shut, and done with stopping the base."""
        return not self.is_open(now_s) and self._passed_s == -math.inf and now_s >= self._brakes_until_s

    def admit(self, speed_mps: float, rate_radps: float, now_s: float) -> tuple[float, float] | None:
        """The command to pass on, slowed along the same arc until it is within the limits."""
        if not (self.is_open(now_s) and math.isfinite(speed_mps) and math.isfinite(rate_radps)):
            return None
        robot, step_s = self._robot, min(now_s - self._passed_s, _LONGEST_STEP_S)
        going_mps = abs(self._speed_mps) if speed_mps * self._speed_mps > 0 else 0.0  # the same way
        reachable_mps = min(robot.max_speed_mps, going_mps + robot.max_acceleration_mps2 * step_s)
        share = min(_share(speed_mps, reachable_mps), _share(rate_radps, robot.max_turn_rate_radps))
        self._speed_mps, self._passed_s, self._brakes_until_s = speed_mps * share, now_s, -math.inf
        return self._speed_mps, rate_radps * share

    def must_brake(self, now_s: float) -> bool:
        """Whether a zero is due: for a short while after the gate shuts on a command, or commands cease."""
        if self._passed_s > -math.inf and (
            not self.is_open(now_s) or now_s - self._passed_s > self._timeout_s
        ):
            self._speed_mps, self._passed_s, self._brakes_until_s = 0.0, -math.inf, now_s + BRAKING_S
        return now_s < self._brakes_until_s


def _share(value: float, limit: float) -> float:
    return limit / abs(value) if abs(value) > limit else 1.0
