"""Carries out an instruction, start to end. Knows nothing of ROS, and takes time as an argument."""

from sage_nav.navigator.answer import Answer, Leg
from sage_nav.navigator.guide import Guide
from sage_nav.navigator.navigator import Navigator, Request
from sage_nav.navigator.protocols import FollowState, PathFollower, PoseSource
from sage_nav.navigator.pure_pursuit import PurePursuit
from sage_nav.navigator.status import Code, State, Status

__all__ = [
    "Answer",
    "Code",
    "FollowState",
    "Guide",
    "Leg",
    "Navigator",
    "PathFollower",
    "PoseSource",
    "PurePursuit",
    "Request",
    "State",
    "Status",
]
