"""Hears the e-stop, whatever the QoS of its publisher."""

from __future__ import annotations

from collections.abc import Callable

from rclpy.subscription import SubscriptionEventCallbacks  # its own module differs between distributions
from std_msgs.msg import Bool

from sage_nav.ros import qos
from sage_nav.ros.node import SageNode


def subscribe_to_estop(node: SageNode, topic: str, on_estop: Callable[[bool], None]) -> None:
    """Best effort hears every publisher, reliable loses nothing, and latched hears an earlier stop."""
    quiet, last = SubscriptionEventCallbacks(use_default_callbacks=False), None

    def on_message(message: Bool) -> None:
        """Only changes count: a button may repeat itself many times a second, and each is heard thrice."""
        nonlocal last
        if message.data != last:
            on_estop(last := message.data)

    for profile in (qos.best_effort(10), qos.reliable(), qos.latched()):
        node.create_subscription(Bool, topic, on_message, profile, event_callbacks=quiet)
