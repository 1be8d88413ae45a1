"""The gate and the watchdog as on hardware. The test plays the navigator, Nav2 and the base."""

import signal

import pytest
from geometry_msgs.msg import Twist, TwistStamped
from sage_nav.msg import Permit
from std_msgs.msg import Bool

from sage_nav.ros import messages, qos
from sage_nav.ros.safety.estop import subscribe_to_estop


@pytest.mark.parametrize("launch_ends", [False, True])
def test_the_watchdog_stops_the_base_that_a_killed_gate_left_moving(rig, launch_ends):
    rig.start("gate", {"robot": "turtlebot", "timeout_s": 60.0})
    rig.start("watchdog", {"robot": "turtlebot", "timeout_s": 600.0 if launch_ends else 1.5})
    permits = rig.node.create_publisher(Permit, "sage_nav/permit", qos.reliable())
    commands = rig.node.create_publisher(Twist, "sage_nav/cmd_vel_in", qos.reliable())
    verdicts = rig.record(Permit, "sage_nav/gate", qos.reliable())
    base = rig.record(TwistStamped, "cmd_vel", qos.reliable(100))
    permit = Permit()
    rig.node.create_timer(0.05, lambda: permits.publish(permit) or commands.publish(messages.twist(2.0, 1.0)))
    rig.wait(lambda: "Guarding" in rig.output("watchdog") and rig.node.count_publishers("cmd_vel") == 2)
    rig.wait(lambda: len(verdicts) > 20)
    assert not base

    permit.errand, permit.may_move = 1, True
    rig.wait(lambda: len(base) > 30 and base[-1].twist != Twist())
    assert (base[-1].twist.linear.x, base[-1].twist.angular.z) == pytest.approx((0.26, 0.13))
    assert base[-1].header.frame_id == "base_link" and base[-1].header.stamp.sec > 0

    rig.end("gate", signal.SIGKILL)
    if launch_ends:
        assert rig.end("watchdog") == 0
    rig.wait(lambda: base[-1].twist == Twist())


def test_an_estop_that_repeats_itself_is_passed_on_once(rig):
    heard, button = [], rig.node.create_publisher(Bool, "button", qos.latched())
    subscribe_to_estop(rig.node, "button", heard.append)
    echoes = rig.record(Bool, "button", qos.reliable())
    rig.wait(lambda: button.publish(Bool(data=True)) or (heard and len(echoes) > 10))
    assert heard == [True]
