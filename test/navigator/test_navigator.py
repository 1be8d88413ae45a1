import math

import numpy as np
import pytest

from sage_nav import errors
from sage_nav.geometry import Pose2D
from sage_nav.navigator import Answer, Code, FollowState, Leg, Navigator, State
from sage_nav.robots import load_robot


def leg(name, start_x, end_x):
    x = np.linspace(start_x, end_x, 21)
    return Leg(None, name, np.column_stack([x, 0 * x, 0 * x]))


PLANS = {
    "sofa": Answer(Code.OK, "Going.", legs=(leg("the sofa", 0, 2),)),
    "bed": Answer(Code.OK, "Going.", legs=(leg("the bed", 0, -2),)),
    "there and back": Answer(Code.OK, "Going.", legs=(leg("the sofa", 0, 2), leg("the door", 2, 0))),
    "piano": Answer(Code.NOT_FOUND, "I know of no piano."),
}


class Outside:
    """The guide, the follower and the pose source in one, which records what it is asked."""

    robot = load_robot()

    def __init__(self):
        self.at, self.state, self.path, self.calls = Pose2D(0, 0), FollowState.IDLE, None, []

    def plan(self, text, start, best):
        self.calls.append("plan")
        if text not in PLANS:
            raise errors.BadStart("the start is in a wall")
        return PLANS[text]

    def follow(self, path, now_s):
        self.calls.append("follow")
        self.state, self.path = FollowState.FOLLOWING, path

    def cancel(self):
        self.calls.append("cancel")
        self.state, self.path = FollowState.IDLE, None

    def poll(self, now_s):
        return self.state

    def pose(self, now_s):
        return self.at


@pytest.fixture
def outside():
    return Outside()


@pytest.fixture
def navigator(outside):
    return Navigator(outside, outside, outside)


def move(navigator, outside, to_x):
    for x in np.linspace(outside.at.x, to_x, 10):
        outside.at = Pose2D(x, 0)
        navigator.step(1.0)
    outside.state = FollowState.SUCCEEDED
    return navigator.step(1.0)


def test_legs_are_driven_in_order(navigator, outside):
    assert navigator.instruct("there and back", 0.0).distance_left_m == pytest.approx(4)
    status = move(navigator, outside, 2.0)
    assert (status.state, outside.path[-1, 0]) == (State.DRIVING, 0)
    assert status.distance_left_m == pytest.approx(2)
    status = move(navigator, outside, 0.25)  # where Nav2 stops
    assert (status.state, status.code, status.message) == ("arrived", "arrived", "Arrived at the door.")


def test_the_followers_word_is_not_enough(navigator, outside):
    navigator.instruct("sofa", 0.0)
    assert move(navigator, outside, 0.6).code is Code.FELL_SHORT


def test_a_new_instruction_halts_the_base_before_planning(navigator, outside):
    navigator.instruct("sofa", 0.0)
    outside.calls.clear()
    assert navigator.instruct("bed", 1.0).errand == 2
    assert outside.calls == ["cancel", "plan", "follow"]
    assert outside.path[-1, 0] == -2


@pytest.mark.parametrize(("text", "code"), [("piano", Code.NOT_FOUND), ("raises", Code.BAD_START)])
def test_a_refused_instruction_still_ends_the_old_errand(navigator, outside, text, code):
    navigator.instruct("sofa", 0.0)
    status = navigator.instruct(text, 1.0)
    assert (status.state, status.code, status.path, outside.path) == (State.FAILED, code, None, None)


def test_stop_needs_neither_guide_nor_pose(navigator, outside):
    navigator.instruct("sofa", 0.0)
    outside.calls.clear()
    outside.at = None
    assert navigator.instruct("Stop!", 1.0).code is Code.STOPPED
    assert set(outside.calls) == {"cancel"}


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda navigator, outside: navigator.accept("stop", 1.0),
        lambda navigator, outside: navigator.accept("bed", 1.0),
        lambda navigator, outside: navigator.cancel(1.0),
        lambda navigator, outside: (navigator.set_estop(True, 1.0), navigator.set_estop(False, 1.5)),
        lambda navigator, outside: navigator.step(1000.0),
        lambda navigator, outside: setattr(outside, "at", None),
        lambda navigator, outside: setattr(outside, "at", Pose2D(0, 3)),
    ],
    ids=["stop", "superseded", "cancel", "estop", "timeout", "pose lost", "carried away"],
)
def test_a_plan_that_events_overtook_moves_nothing(navigator, outside, meanwhile):
    request = navigator.accept("sofa", 0.0)
    answer = navigator.think(request)
    meanwhile(navigator, outside)
    assert navigator.adopt(request, answer, 2.0).state is not State.DRIVING
    assert "follow" not in outside.calls


def test_estop_cancels_and_refuses_and_nothing_resumes(navigator, outside):
    navigator.instruct("sofa", 0.0)
    assert navigator.set_estop(False, 0.5).state is State.DRIVING  # a switch that repeats "off"
    assert navigator.set_estop(True, 1.0).code is Code.ESTOP
    assert navigator.instruct("bed", 2.0).code is Code.ESTOP
    navigator.set_estop(False, 3.0)
    assert (navigator.step(4.0).state, outside.path) == (State.IDLE, None)
    assert navigator.instruct("bed", 5.0).state is State.DRIVING


def test_no_pose_means_no_motion(navigator, outside):
    outside.at = None
    assert navigator.instruct("sofa", 0.0).code is Code.NO_POSE
    assert set(outside.calls) == {"cancel"}


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("at", None, Code.NO_POSE),
        ("at", Pose2D(math.nan, 0), Code.NO_POSE),
        ("at", Pose2D(0.5, 1.5), Code.OFF_PATH),
        ("state", FollowState.BLOCKED, Code.BLOCKED),
        ("state", FollowState.BLIND, Code.NO_SCAN),
        ("state", FollowState.FAILED, Code.FOLLOWER_FAILED),
        ("state", FollowState.IDLE, Code.FOLLOWER_FAILED),
        ("state", FollowState.UNAVAILABLE, Code.FOLLOWER_UNAVAILABLE),
    ],
)
def test_a_fault_on_the_way_halts_for_good_with_its_name(navigator, outside, field, value, code):
    navigator.instruct("sofa", 0.0)
    setattr(outside, field, value)
    assert navigator.step(1.0).code is code
    outside.at = Pose2D(0, 0)
    assert (navigator.step(2.0).state, outside.path) == (State.FAILED, None)


def test_slow_progress_goes_on_and_none_ends_the_errand(navigator, outside):
    navigator.instruct("sofa", 0.0)
    for second in range(60):
        outside.at = Pose2D(second * 0.02, 0)
        assert navigator.step(second).state is State.DRIVING
    assert navigator.step(90.0).code is Code.NO_PROGRESS


def test_every_error_has_a_code():
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)]
    assert [f"{Code(kind.code)}" for kind in kinds] == [kind.code for kind in kinds]
