"""The last link before the base. It is a process of its own, so nothing in the navigator can delay a stop."""

from __future__ import annotations

import time
from functools import partial

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import Twist
from pydantic import Field
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool, String

from sage_nav.language import is_stop
from sage_nav.msg import NavigationStatus, Permit
from sage_nav.robots import load_robot
from sage_nav.ros import qos, topics
from sage_nav.ros.node import Inbox, RobotParameters, SageNode, run_node
from sage_nav.ros.safety.base_output import BaseOutput
from sage_nav.ros.safety.estop import subscribe_to_estop
from sage_nav.ros.safety.gate import Gate, Veto
from sage_nav.ros.safety.joystick import Joystick

_TICK_S = 0.05
_INSTRUCTIONS = 100  # that may wait; reading so many takes a few milliseconds
_CANCELS = 60  # one a tick: Nav2 may accept the goal late

_STOPPED = Veto(NavigationStatus.STOPPED, "Stopped.")
_ESTOP = Veto(NavigationStatus.ESTOP, "Emergency stop.")
_OVERRIDDEN = Veto(NavigationStatus.OVERRIDDEN, "Someone has taken the controls, so I have stopped.")
_ENDING = Veto(NavigationStatus.CANCELLED, "Cancelled.")


class GateParameters(RobotParameters):
    timeout_s: float = Field(0.3, gt=0)
    commands_base: bool = True  # false where an outside Nav2 does


class GateNode(SageNode):
    """Keeps steady time: a simulated clock stands still when its simulator dies."""

    def __init__(self) -> None:
        super().__init__("sage_gate")
        parameters = self.read_parameters(GateParameters)
        robot = load_robot(parameters.robot)
        self._gate = Gate(robot, parameters.timeout_s)
        self._lasting: set[Veto] = set()  # these apply to later errands too
        self._base = BaseOutput(self, robot) if parameters.commands_base else None
        self._goal: _OutsideGoal | None = None
        self._verdicts = self.create_publisher(Permit, topics.GATE, qos.reliable(1))
        self._verdict: Permit | None = None

        self._instructions: Inbox | None = None
        self._instruction_relay = self.create_publisher(String, topics.RELAYED_INSTRUCTION, qos.reliable())
        self._estop_relay = self.create_publisher(Bool, topics.RELAYED_ESTOP, qos.latched())
        subscribe_to_estop(self, topics.ESTOP, self._on_estop)
        for topic in ("joy", topics.REMOTE):
            self.create_subscription(Joy, topic, partial(self._on_joy, Joystick()), qos.best_effort(10))
        self.create_subscription(Permit, topics.PERMIT, self._on_permit, qos.reliable(1))
        self.create_subscription(Twist, topics.GATE_COMMAND, self._on_command, qos.best_effort())
        self.create_wall_timer(_TICK_S, self._tick)

    def halt(self) -> None:
        self._lasting.add(_ENDING)
        self._forbid(_ENDING)

    def is_settled(self) -> bool:
        return self._gate.is_idle(time.monotonic())

    def _on_instruction(self, message: String) -> None:
        """The base is told first: a send to a navigator that hangs may block."""
        if stops := self._gate.veto is None and is_stop(message.data):
            self._gate.forbid(_STOPPED)
            self._brake()
        self._instruction_relay.publish(message)
        if stops:
            self._act_on_change()

    def _on_estop(self, on: bool) -> None:
        if on:
            self._lasting.add(_ESTOP)
            self._forbid(_ESTOP)
        else:
            self._lasting.discard(_ESTOP)
        self._estop_relay.publish(Bool(data=on))

    def _on_joy(self, joystick: Joystick, message: Joy) -> None:
        if joystick.is_touched(message.axes, message.buttons):
            self._forbid(_OVERRIDDEN)

    def _on_permit(self, permit: Permit) -> None:
        # `ros2 topic pub` sends as soon as anything listens, so the gate listens only once it can relay.
        if self._instructions is None and self._instruction_relay.get_subscription_count():
            profile = qos.reliable(_INSTRUCTIONS)
            self._instructions = Inbox(self, String, topics.INSTRUCTION, self._on_instruction, profile)
        self._gate.permit(permit.errand, permit.may_move, time.monotonic())
        for veto in self._lasting:
            self._gate.forbid(veto)
        if permit.action:
            self._goal = self._goal or _OutsideGoal(self, permit.action)
            self._goal.name(permit)
        self._act_on_change()

    def _on_command(self, message: Twist) -> None:
        if self._instructions is not None:
            self._instructions.catch_up()
        command = self._gate.admit(message.linear.x, message.angular.z, time.monotonic())
        if command is not None and self._base is not None:
            self._base.send(*command)

    def _forbid(self, veto: Veto) -> None:
        self._gate.forbid(veto)
        self._act_on_change()

    def _act_on_change(self) -> None:
        if self._judge() != self._verdict:
            self._tick()

    def _judge(self) -> Permit:
        code, message = self._gate.veto or ("", "")
        may_move = self._gate.is_open(time.monotonic())
        return Permit(errand=self._gate.errand or 0, may_move=may_move, code=code, message=message)

    def _brake(self) -> None:
        now_s = time.monotonic()
        if self._gate.must_brake(now_s) and self._base is not None:
            self._base.send(0.0, 0.0)
        if self._goal is not None and not self._gate.backs_the_navigator(now_s):
            self._goal.cancel()

    def _tick(self) -> None:
        self._brake()
        self._verdict = self._judge()
        if self._gate.errand is not None:  # so whoever hears the gate knows that it hears the navigator
            self._verdicts.publish(self._verdict)


class _OutsideGoal:
    """The navigator's goal on a Nav2 whose commands do not pass the gate. No other client's is touched."""

    def __init__(self, node: SageNode, action_name: str) -> None:
        self._client = node.create_client(CancelGoal, f"{action_name}/_action/cancel_goal")
        self._request = CancelGoal.Request()
        self._cancels_left = 0

    def name(self, permit: Permit) -> None:
        self._request.goal_info.goal_id.uuid = permit.goal
        self._cancels_left = _CANCELS if any(permit.goal) else 0  # zeros would mean every goal

    def cancel(self) -> None:
        if self._cancels_left:
            self._cancels_left -= 1
            self._client.remove_pending_request(self._client.call_async(self._request))


def main() -> int:
    return run_node(GateNode)


if __name__ == "__main__":
    raise SystemExit(main())
