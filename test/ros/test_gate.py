import math

import numpy as np
import pytest

from sage_nav.robots import load_robot
from sage_nav.ros.safety.flood import Flood
from sage_nav.ros.safety.gate import Gate, Veto
from sage_nav.ros.safety.joystick import Joystick

STOP = Veto("stopped", "Stopped.")


@pytest.fixture
def gate():
    """Open for errand 1 at time 0."""
    gate = Gate(load_robot(), timeout_s=0.3)
    gate.permit(0, False, -1.0)
    gate.permit(1, True, 0.0)
    return gate


def test_a_new_gate_passes_nothing_and_resumes_nothing():
    gate = Gate(load_robot(), timeout_s=0.3)
    assert gate.admit(0.1, 0.0, 0.0) is None and not gate.must_brake(0.0) and gate.is_idle(0.0)
    gate.permit(7, True, 0.0)
    assert gate.admit(0.1, 0.0, 0.0) is None
    gate.permit(8, True, 0.0)
    assert gate.admit(0.1, 0.0, 0.0) == (0.1, 0.0)


def test_a_veto_outlasts_the_permits_of_its_errand(gate):
    gate.forbid(STOP)
    gate.permit(1, True, 0.05)
    assert gate.admit(0.1, 0.0, 0.05) is None
    gate.permit(2, True, 0.1)
    assert gate.admit(0.1, 0.0, 0.1) == (0.1, 0.0)


@pytest.mark.parametrize(("stall_s", "goes_on"), [(1.0, True), (4.0, False)])
def test_a_navigator_that_wakes_from_a_long_stall_resumes_nothing(gate, stall_s, goes_on):
    gate.permit(1, True, stall_s)
    assert gate.is_open(stall_s) == goes_on


def test_instructions_that_piled_up_in_a_long_stall_move_nothing(gate):
    gate.permit(1, False, 0.1)
    for errand, now_s in [(1, 60.0), (2, 60.1), (3, 60.3), (3, 62.0)]:
        gate.permit(errand, errand > 1, now_s)
        assert gate.admit(0.1, 0.0, now_s) is None
    gate.permit(4, True, 62.1)
    assert gate.admit(0.1, 0.0, 62.1) == (0.1, 0.0)


def test_a_reversal_speeds_up_from_rest(gate):
    for now_s in np.arange(0.0, 1.0, 0.05):
        gate.permit(1, True, now_s)
        speed_mps, _ = gate.admit(0.5, 0.0, now_s)
    assert speed_mps == 0.5 and gate.admit(-0.5, 0.0, 1.0) == pytest.approx((-0.05, 0.0))


@pytest.mark.parametrize("lapses", ["permit", "command"])
def test_silence_brings_zeros_for_a_while_and_then_nothing(gate, lapses):
    gate.admit(0.1, 0.0, 0.0)
    zeros_s = []
    for now_s in np.arange(0.02, 2.0, 0.05):
        gate.permit(1, True, now_s) if lapses == "command" else gate.admit(0.1, 0.0, now_s)
        zeros_s += [now_s] * bool(gate.must_brake(now_s))
    assert zeros_s[0] == pytest.approx(0.32) and 0.55 < zeros_s[-1] < 0.65


@pytest.mark.parametrize("command", [(math.nan, 0.0), (0.1, math.inf)])
def test_what_is_no_number_is_no_command(gate, command):
    assert gate.admit(*command, 0.0) is None


def test_any_commands_keep_their_arc_and_the_limits(gate):
    rng, now_s, before_mps = np.random.default_rng(0), 0.0, 0.0
    for speed_mps, rate_radps, step_s in rng.uniform((-3, -3, 0), (3, 3, 0.08), (2000, 3))[1:]:
        gate.permit(1, True, now_s := now_s + step_s)
        passed_mps, passed_radps = gate.admit(speed_mps, rate_radps, now_s)
        assert abs(passed_mps) <= 0.5 + 1e-9 and abs(passed_radps) <= 0.8 + 1e-9
        assert abs(passed_mps) - abs(before_mps) <= (step_s if before_mps else 0.1) + 1e-9
        assert passed_mps * rate_radps == pytest.approx(passed_radps * speed_mps)
        before_mps = passed_mps


@pytest.mark.parametrize(
    ("axes", "touched"),
    [
        ([[0.1, -0.15, 1, 0, 0, 1], [0.12, -0.1, 1, 0.1, 0, 1]], [False, False]),  # drift; triggers at rest
        ([[0, 0, -1], [0, 0, -0.5], [0, 0, -1], [0, 0, -1]], [False, True, True, False]),  # a trigger pulled
        ([[0, 1.0], [0, 1.0], [0, 0]], [True, True, False]),  # the stick is held from the first message on
        ([[0, 0, 0.5], [0, 0, 0.5]], [True, False]),  # a throttle that rests half way
        ([[0, 0, 0], [0, 0, 0.15], [0, 0, 0.3]], [False, False, True]),  # slowly
    ],
)
def test_a_joystick_at_rest_is_not_touched(axes, touched):
    joystick = Joystick()
    assert [joystick.is_touched(row, []) for row in axes] == touched


def test_a_button_counts_when_it_goes_down():
    joystick = Joystick()
    presses = [[0, 0], [0, 1], [0, 1], [1, 1], [0, 0]]
    assert [joystick.is_touched([], buttons) for buttons in presses] == [False, True, False, True, False]


def test_a_flood_is_more_than_any_run_at_a_hundred_a_second_and_it_passes():
    flood = Flood()
    assert not any(flood.is_one_too_many(count / 100) for count in range(2000))
    assert not any(flood.is_one_too_many(30.0) for _ in range(600))
    assert flood.is_one_too_many(30.0) and not flood.is_one_too_many(36.0)
