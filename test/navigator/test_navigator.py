import math
from concurrent.futures import Future
from itertools import count

import numpy as np
import pytest

from sage_nav import errors
from sage_nav.geometry import Pose2D, Scan
from sage_nav.navigator import Answer, Code, FollowState, Guide, Hold, Leg, Navigator, State
from sage_nav.navigator.legs import Spot
from sage_nav.planning import Building
from sage_nav.robots import load_robot
from sage_nav.scene import Notebook
from sage_nav.scene.notes import KeepOut
from sage_nav.settings import Settings


def leg(name, start_x, end_x):
    x = np.linspace(start_x, end_x, 21)
    return Leg(Spot(name, (end_x, 0)), name, np.column_stack([x, 0 * x, 0 * x]))


PLANS = {
    "sofa": Answer(Code.OK, "Going.", legs=(leg("the sofa", 0, 2),)),
    "bed": Answer(Code.OK, "Going.", legs=(leg("the bed", 0, -2),)),
    "there and back": Answer(Code.OK, "Going.", legs=(leg("the sofa", 0, 2), leg("the door", 2, 0))),
    "piano": Answer(Code.NOT_FOUND, "I know of no piano."),
}


class Outside:
    """The guide, the follower and the pose source in one, which records what it is asked."""

    robot = load_robot()

    def __init__(self, scene):
        self.scene, self.building, self.jobs = scene, Building(scene, self.robot), []
        self.at, self.state, self.path, self.calls = Pose2D(0, 0), FollowState.IDLE, None, []

    def plan(self, text, start, best, context):
        self.calls.append("plan")
        if text not in PLANS:
            raise errors.BadStart("the start is in a wall")
        return PLANS[text]

    def climbs(self, legs):
        return False

    def replan(self, legs, start, obstacles_xy):
        return Answer(Code.BLOCKED, "There is no way.")

    def submit(self, job):
        self.jobs.append((job, Future()))
        return self.jobs[-1][1]

    def work(self):
        while self.jobs:
            job, future = self.jobs.pop(0)
            future.set_result(job())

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
def outside(ring):
    return Outside(ring)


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
        lambda navigator, outside: navigator.instruct("stop", 1.0),
        lambda navigator, outside: navigator.instruct("piano", 1.0),
        lambda navigator, outside: navigator.cancel(1.0),
        lambda navigator, outside: (navigator.set_estop(True, 1.0), navigator.set_estop(False, 1.5)),
        lambda navigator, outside: navigator.hold(Hold(Code.MAP_MISMATCH, "The maps differ."), 1.0),
        lambda navigator, outside: navigator.step(1000.0),
        lambda navigator, outside: setattr(outside, "at", None),
        lambda navigator, outside: setattr(outside, "at", Pose2D(0, 3)),
    ],
    ids=["stop", "superseded", "cancel", "estop", "held", "timeout", "pose lost", "carried away"],
)
def test_a_plan_that_events_overtook_moves_nothing(outside, meanwhile):
    navigator = Navigator(outside, outside, outside, submit=outside.submit)
    assert navigator.instruct("sofa", 0.0).state is State.PLANNING
    outside.work()
    meanwhile(navigator, outside)
    outside.work()
    assert navigator.step(2.0).state is not State.DRIVING
    assert "follow" not in outside.calls


def test_of_instructions_that_pile_up_only_lessons_and_the_last_are_worked_out(outside, ring, tmp_path):
    guide, outside.at = Guide(ring, outside.robot, Settings()), Pose2D(2, 1.5)
    navigator = Navigator(
        guide, outside, outside, submit=outside.submit, notebook=Notebook.of(tmp_path, ring)
    )
    for text in ("go to the fridge", "stay out of the bedroom", "go to the bed"):
        navigator.instruct(text, 0.0)
    futures = [future for _, future in outside.jobs]
    outside.work()
    assert futures[0].result().status is Code.SUPERSEDED
    assert navigator.step(0.1).code is Code.UNREACHABLE
    assert navigator.keep_outs.bounds == (4, 0, 8, 4)


def test_a_robot_that_finds_itself_in_a_keep_out_stops(outside, ring, tmp_path):
    guide, outside.at = Guide(ring, outside.robot, Settings()), Pose2D(3.4, 1.5)
    navigator = Navigator(guide, outside, outside, notebook=Notebook.of(tmp_path, ring))
    navigator.instruct("stay out of the bedroom", 0.0)
    assert navigator.instruct("go to the fridge", 0.0).may_move
    outside.at = Pose2D(4.05, 1.5)
    assert (navigator.step(0.1).code, navigator.status.may_move) == (Code.KEEP_OUT, False)


@pytest.fixture
def under_way(outside, ring, tmp_path):
    """From the bedroom, straight through the door at (4, 1.5), and 1.5 m on its way."""
    notebook, outside.at = Notebook.of(tmp_path, ring), Pose2D(7, 1.5, math.pi)
    navigator = Navigator(Guide(ring, outside.robot, Settings()), outside, outside, notebook=notebook)
    navigator.instruct("go to the fridge", 0.0)
    for step, row in enumerate(outside.path[outside.path[:, 0] >= 5.5]):
        outside.at = Pose2D(*row)
        assert navigator.step(step / 100).may_move
    return navigator, notebook


@pytest.mark.parametrize(
    ("x", "y", "stops"),
    [(3.7, 1.2, True), (6.5, 1.2, False), (2, 5, False)],
    ids=["ahead", "behind", "aside"],
)
def test_a_keep_out_that_is_added_on_the_way_holds_at_once(under_way, outside, x, y, stops):
    navigator, notebook = under_way
    wet = KeepOut(name="wet", polygon=[(x, y), (x + 0.6, y), (x + 0.6, y + 0.6), (x, y + 0.6)])
    notebook.update(lambda notes: notes.with_keep_outs([wet]))
    assert navigator.step(1.0).code is (Code.KEEP_OUT if stops else Code.OK)
    assert (outside.path is None) == stops
    assert navigator.keep_outs.bounds == (x, y, x + 0.6, y + 0.6)


def test_notes_that_become_unreadable_on_the_way_stop_the_robot(under_way, outside):
    navigator, notebook = under_way
    notebook.path.write_text("{")
    assert (navigator.step(1.0).code, outside.path) == (Code.BAD_INPUT, None)
    assert "notes.json" in navigator.status.message


@pytest.mark.parametrize(("returns", "code"), [("000", Code.NO_SCAN), ("00100", Code.OK)])
def test_a_scanner_that_sees_no_wall_of_a_room_is_taken_to_be_covered(under_way, outside, returns, code):
    navigator, _ = under_way
    for step, has_one in enumerate(returns):
        ranges_m = np.r_[5.4 if int(has_one) else np.inf, np.full(359, np.inf)]
        navigator.observe_scan(Scan(1 + step / 10, np.radians(np.arange(360)), ranges_m))
        navigator.step(1 + step / 10)
    assert (navigator.status.code, outside.path is None) == (code, code is Code.NO_SCAN)
    assert navigator.instruct("go to the bed", 1.5).may_move == (code is Code.OK)


@pytest.mark.parametrize("ticks_at_the_bed", range(1, 5))
def test_a_long_wait_is_not_taken_for_slow_planning(outside, ring, tmp_path, ticks_at_the_bed):
    """Each job ends one tick late, as on a thread, so a reading of the notes may span a leg's end."""
    outside.at, guide, times_s = Pose2D(6, 1.5), Guide(ring, outside.robot, Settings()), count(0, 1 / 16)
    navigator = Navigator(
        guide, outside, outside, submit=outside.submit, notebook=Notebook.of(tmp_path, ring)
    )

    def tick():
        outside.work()
        return navigator.step(next(times_s))

    navigator.instruct("go to the bed, wait 5 minutes, then go to the fridge", 0.0)
    assert tick().may_move
    for row in [*outside.path, *[outside.path[-1]] * ticks_at_the_bed]:
        outside.at = Pose2D(*row)
        tick()
    outside.state = FollowState.SUCCEEDED
    statuses = [tick() for _ in range(301 * 16)]
    assert not statuses[299 * 16].may_move
    assert statuses[-1].may_move


def test_a_hold_ends_the_errand_and_refuses_new_ones(navigator, outside):
    navigator.instruct("sofa", 0.0)
    assert navigator.hold(Hold(Code.MAP_MISMATCH, "The maps differ."), 0.5).code is Code.MAP_MISMATCH
    assert (navigator.instruct("bed", 1.0).code, outside.path) == (Code.MAP_MISMATCH, None)
    assert not navigator.hold(None, 2.0).active
    assert navigator.instruct("bed", 3.0).may_move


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
    assert "follow" not in outside.calls


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("at", None, Code.NO_POSE),
        ("at", Pose2D(math.nan, 0), Code.NO_POSE),
        ("at", Pose2D(0.5, 1.5), Code.OFF_PATH),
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
    assert not navigator.step(66.0).may_move
    assert navigator.step(80.0).code is Code.NO_PROGRESS


def test_every_error_has_a_code():
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)]
    assert [f"{Code(kind.code)}" for kind in kinds] == [kind.code for kind in kinds]


def test_a_robot_that_was_held_up_on_all_sides_tries_again_when_it_is_asked(outside, ring):
    outside.at = Pose2D(2, 1.5)
    navigator = Navigator(Guide(ring, outside.robot, Settings()), outside, outside)
    status, now_s = navigator.instruct("go to the bed", 0.0), 0.0
    while status.active:
        outside.state, now_s = FollowState.BLOCKED, now_s + 1
        status = navigator.step(now_s)
    assert status.code is Code.BLOCKED
    assert navigator.instruct("go to the bed", now_s + 1).may_move
