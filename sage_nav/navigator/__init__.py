"""Carries out an instruction, start to end. Knows nothing of ROS, and takes time as an argument."""

from sage_nav.navigator.answer import Answer, Context
from sage_nav.navigator.driving.lookout import Lookout
from sage_nav.navigator.following.pure_pursuit import PurePursuit
from sage_nav.navigator.guidance.guide import Guide
from sage_nav.navigator.legs import Leg
from sage_nav.navigator.navigator import Navigator
from sage_nav.navigator.protocols import FollowState, PathFollower, PoseSource
from sage_nav.navigator.status import Code, Hold, State, Status

__all__ = [
    "Answer",
    "Code",
    "Context",
    "FollowState",
    "Guide",
    "Hold",
    "Leg",
    "Lookout",
    "Navigator",
    "PathFollower",
    "PoseSource",
    "PurePursuit",
    "State",
    "Status",
]
