"""Listens to tf, and knows how old each link is.

tf2 answers for the latest time that a whole chain has in common, which hides the link that fell silent.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Array, Pose2D, invert
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages, qos
from sage_nav.ros.node import MAP_FRAME, Inbox, SageNode

_HISTORY = 200  # messages of each link
_QUEUE = 100  # as in tf2
_MAX_LINKS = 32  # above a frame; this ends the climb round a loop
_MAX_LEAD_S = 1.0  # AMCL dates map->odom this far ahead, to say that it holds until then


@dataclass
class _Link:
    parent: str
    static: bool
    heard_s: float = 0.0
    history: deque[TransformStamped] = field(default_factory=lambda: deque(maxlen=_HISTORY))

    @property
    def stamp_s(self) -> float:
        return math.inf if self.static else messages.seconds(self.history[-1].header.stamp)

    def is_fresh(self, now_s: float, timeout_s: float, max_lead_s: float) -> bool:
        """A stamp in the future holds for `max_lead_s` at most. If the clock has run back, nothing holds."""
        promised_s = min(self.stamp_s, self.heard_s + max_lead_s)
        holds_until_s = max(promised_s, min(self.stamp_s, self.heard_s) + timeout_s)
        return self.static or self.heard_s - timeout_s <= now_s <= holds_until_s

    def nearest(self, stamp_s: float) -> TransformStamped:
        return min(reversed(self.history), key=lambda m: abs(messages.seconds(m.header.stamp) - stamp_s))


_Chain = list[tuple[_Link, bool]]  # each link, and whether it is passed from child to parent


class Transforms:
    """Between any two frames of one tree."""

    def __init__(self, node: SageNode) -> None:
        self._node = node
        self._links: dict[str, _Link] = {}  # by child frame
        # Read before each answer: after a busy spell a live link would otherwise look stale.
        self._inbox = Inbox(node, TFMessage, "tf", self._store, qos.best_effort(_QUEUE))
        node.create_subscription(
            TFMessage, "tf_static", lambda message: self._store(message, static=True), qos.latched(_QUEUE)
        )

    def frames(self) -> set[str]:
        """Those whose place anyone has published."""
        self._inbox.catch_up()
        return set(self._links)

    def latest(self, a: str, b: str, now_s: float, timeout_s: float, max_lead_s: float = 0.0) -> Array | None:
        """`a_from_b` [4, 4], unless a link is missing or stale."""
        chain = self._chain(a, b)
        if chain is None or not all(link.is_fresh(now_s, timeout_s, max_lead_s) for link, _ in chain):
            return None
        return _compose(chain, lambda link: link.history[-1])

    def at(self, a: str, b: str, stamp_s: float) -> Array | None:
        """`a_from_b` [4, 4] from the messages nearest that time, once every link has reached it."""
        chain = self._chain(a, b)
        if chain is None or any(link.stamp_s < stamp_s for link, _ in chain):
            return None
        return _compose(chain, lambda link: link.nearest(stamp_s))

    def newest_s(self, a: str, b: str) -> float | None:
        """The latest stamp that every link has reached; inf if all are static."""
        chain = self._chain(a, b)
        return min(link.stamp_s for link, _ in chain) if chain else None

    def _chain(self, a: str, b: str) -> _Chain | None:
        """Up from `a` to the nearest frame that both hang from, and down to `b`."""
        self._inbox.catch_up()
        above_a, above_b = self._ancestry(a), self._ancestry(b)
        if (fork := next((frame for frame in above_a if frame in above_b), None)) is None:
            return None
        up, down = ([self._links[f] for f in above[: above.index(fork)]] for above in (above_a, above_b))
        return [*((link, True) for link in up), *((link, False) for link in reversed(down))]

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while frames[-1] in self._links and len(frames) <= _MAX_LINKS:
            frames.append(self._links[frames[-1]].parent)
        return frames

    def _store(self, message: TFMessage, static: bool = False) -> None:
        for transform in message.transforms:
            parent, child = transform.header.frame_id.lstrip("/"), transform.child_frame_id.lstrip("/")
            link = self._links.get(child)
            if link is None or (link.parent, link.static) != (parent, static):
                link = self._links[child] = _Link(parent, static)
            link.history.append(transform)
            link.heard_s = self._node.now_s()


class TfPoses:
    """A PoseSource: map->odom->base."""

    def __init__(self, transforms: Transforms, robot: RobotProfile, timeout_s: float) -> None:
        self._transforms, self._robot, self._timeout_s = transforms, robot, timeout_s

    def pose(self, now_s: float) -> Pose2D | None:
        if now_s == 0:  # no /clock yet: nothing would ever grow stale, and the tf may be a real robot's
            return None
        odom, base = self._robot.odom_frame, self._robot.base_frame
        map_from_odom = self._transforms.latest(MAP_FRAME, odom, now_s, self._timeout_s, _MAX_LEAD_S)
        odom_from_base = self._transforms.latest(odom, base, now_s, self._timeout_s)
        if map_from_odom is None or odom_from_base is None:
            return None
        return Pose2D.from_matrix(map_from_odom @ odom_from_base)


def _compose(chain: _Chain, pick: Callable[[_Link], TransformStamped]) -> Array | None:
    a_from_b = np.eye(4)
    for link, is_upward in chain:
        parent_from_child = messages.read_transform(pick(link))
        a_from_b = a_from_b @ (invert(parent_from_child) if is_upward else parent_from_child)
    return a_from_b if np.isfinite(a_from_b).all() else None
