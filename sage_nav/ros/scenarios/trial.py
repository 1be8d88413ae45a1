"""One run of one scenario, judged by the simulator's truth."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from sage_nav.geometry import Pose2D
from sage_nav.robots import RobotProfile
from sage_nav.ros.scenarios.errands import Errands
from sage_nav.ros.scenarios.scenario import Expectation, Scenario, Step
from sage_nav.ros.scenarios.simulation import Failure, Simulation

# Times are simulated.
_LOOK_S = 0.1
_HINT_S, _LOCALIZE_S = 1.0, 30.0
_STILL_S, _BRAKE_S = 1.0, 3.0
_SAME_PLACE, _STILL = (0.15, 0.15), (0.005, 0.005)  # metres and radians


class Trial:
    def __init__(
        self, scenario: Scenario, robot: RobotProfile, simulation: Simulation, errands: Errands
    ) -> None:
        self._scenario, self._robot, self._simulation, self._errands = scenario, robot, simulation, errands
        self._is_silenced = self._is_estopped = False
        self.elapsed_s = 0.0

    def run(self) -> None:
        """Raises Failure, which says what went otherwise than written."""
        self._set_up(Pose2D(*self._scenario.start))
        contacts_before = self._simulation.contacts or 0
        try:
            for step in self._scenario.steps:
                self._take(step)
        finally:
            self._tidy_up()
        if (contacts := (self._simulation.contacts or 0) - contacts_before) > self._scenario.max_contacts:
            raise Failure(f"the robot touched something; contacts: {contacts}")

    def _set_up(self, start: Pose2D) -> None:
        self._simulation.reset()
        self._simulation.let_pass(_LOOK_S)  # Isaac Sim answers before it plays again
        self._simulation.place(start)
        for _ in range(round(_LOCALIZE_S / _HINT_S)):
            self._errands.hint(start)
            self._simulation.let_pass(_HINT_S)
            if not self._simulation.true_pose().is_near(start, *_SAME_PLACE):
                raise Failure("the robot does not stay at the start; is something in its way?")
            if (believed := self._errands.believed_pose()) and believed.is_near(start, *_SAME_PLACE):
                return
        raise Failure(f"the localizer did not confirm the start within {_LOCALIZE_S:g} s")

    def _take(self, step: Step) -> None:
        if step.say is not None:
            self._errands.say(step.say)
        elif step.drive_m:
            self._let_drive(step.drive_m)
        elif step.wait_s:
            self._let_pass(step.wait_s)
        elif step.box:
            self._simulation.add_box(step.box)
        elif step.estop is not None:
            self._set_estop(step.estop)
        elif step.silence is not None:
            self._silence(step.silence)
        elif step.expect:
            self._wait_until(lambda: not self._errands.is_busy())
            self._judge(step.expect, self._standstill())

    def _tidy_up(self) -> None:
        if self._errands.is_busy():
            self._errands.say("stop")
            self._simulation.let_pass(_BRAKE_S)
        if self._is_estopped:
            self._set_estop(False)
        if self._is_silenced:
            self._silence(())

    def _set_estop(self, on: bool) -> None:
        self._is_estopped = on
        self._errands.set_estop(on)

    def _silence(self, streams: Sequence[str]) -> None:
        self._is_silenced = bool(streams)
        self._simulation.silence(
            self._robot.obstacle_source if name == "obstacles" else name for name in streams
        )

    def _let_drive(self, distance_m: float) -> None:
        origin = self._simulation.true_pose()

        def has_driven() -> bool:
            return math.dist(self._simulation.true_pose()[:2], origin[:2]) >= distance_m

        self._wait_until(lambda: has_driven() or not self._errands.is_busy())
        if not has_driven():
            raise Failure(f"the errand ended before {distance_m:g} m: {self._errands.status.message!r}")

    def _standstill(self) -> Pose2D:
        """Where the robot rests."""
        began_s = self.elapsed_s
        while self.elapsed_s - began_s <= _BRAKE_S:
            before = self._simulation.true_pose()
            self._let_pass(_STILL_S)
            if self._simulation.true_pose().is_near(before, *_STILL):
                return before
        raise Failure(f"the robot still moves {_BRAKE_S:g} s after the errand ended")

    def _judge(self, expected: Expectation, pose: Pose2D) -> None:
        status, codes = self._errands.status, [code.value for code in expected.code]
        if status.code not in codes:
            raise Failure(f"expected {' or '.join(codes)}, but got {status.code}: {status.message!r}")
        if expected.target not in (None, status.target_id, status.target_label):
            raise Failure(f"expected the target {expected.target!r}, but got {status.target_id!r}")
        if expected.near and (gap_m := math.dist(pose[:2], expected.near)) > expected.within_m:
            raise Failure(
                f"the robot stands at {pose.x:.2f},{pose.y:.2f}, {gap_m:.2f} m from where it should"
            )

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._let_pass(_LOOK_S)

    def _let_pass(self, simulated_s: float) -> None:
        if self.elapsed_s + simulated_s > self._scenario.timeout_s:
            raise Failure(
                f"timeout_s, {self._scenario.timeout_s:g} s, ran out: {self._errands.status.message!r}"
            )
        self.elapsed_s += self._simulation.let_pass(simulated_s)
