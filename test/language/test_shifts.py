import math

import pytest

from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.stop import is_stop

parse = BuiltinParser().parse


def shifts(text):
    return [
        (step.direction, step.distance_m or round(abs(math.degrees(step.angle_rad or 0))))
        for step in parse(text).steps
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("turn right now", [("right", 90)]),
        ("turn right away", [("right", 90)]),
        ("turn right now to the left", [("left", 90)]),
        ("turn left right now", [("left", 90)]),
        ("back away from the table", [("backward", 0)]),
        ("back up 1 m turn left", [("backward", 1), ("left", 90)]),
        ("forward 2 m, left 90, forward 1 m", [("forward", 2), ("left", 90), ("forward", 1)]),
        ("trundle two metres forward", [("forward", 2)]),
        ("without turning, go back 1 m", [("backward", 1)]),
    ],
)
def test_a_plain_turn_or_move(text, expected):
    assert (shifts(text), parse(text).constraints) == (expected, ())


@pytest.mark.parametrize(
    ("text", "expected", "limit"),
    [
        ("turn around at 5 pm", ("left", 180), "time"),
        ("turn right for ten minutes", ("right", 90), "time"),
        ("turn left 2 times", ("left", 90), "time"),
        ("tomorrow turn left", ("left", 90), "time"),
        ("turn left at 10 degrees per second", ("left", 90), "speed"),
        ("move forward at 1 m/s for 2 meters", ("forward", 2), "speed"),
        ("back up slowly", ("backward", 0), "speed"),
        ("without turning, move one meter to the left", ("left", 1), "prohibition"),
    ],
)
def test_a_time_or_a_speed_is_no_amount_and_no_verb(text, expected, limit):
    assert (shifts(text), [each.type for each in parse(text).constraints]) == ([expected], [limit])


@pytest.mark.parametrize(
    "text",
    ["child 2 meters ahead", "cliff 1 m behind you", "3 feet behind you", "only 2 meters left",
     "keep 2 meters back", "avoid turning left", "avoid moving forward 2 meters", "skip turning left",
     "imagine turning left", "give me 90", "about 2 meters left", "Nearly there. Two steps left.",
     "back to you", "look for danger and stop", "two metres left to go", "two metres left, keep going",
     "keep going, two metres left", "go to the kitchen via the bedroom and look for danger"],
)  # fmt: skip
def test_a_warning_or_a_ban_is_no_motion(text):
    assert parse(text).steps == ()


def test_a_thing_whose_name_warns_is_a_goal_like_any_other():
    steps = parse("go to the caution sign, then go to the fridge").steps
    assert [step.object for step in steps] == ["caution sign", "fridge"]


@pytest.mark.parametrize("text", ["go 2 meters left", "2 meters to the left", "2 meters left, please"])
def test_a_move_to_the_left_that_is_not_what_remains(text):
    assert shifts(text) == [("left", 2)]


@pytest.mark.parametrize(
    "text",
    ["it won't stop backing up", "the robot won't stop approaching", "it doesn't stop pushing me",
     "quit turning left", "mind the steps and stop", "the stairs are 2 meters ahead, slow down and stop"],
)  # fmt: skip
def test_a_plea_about_the_robots_motion_is_a_stop(text):
    assert is_stop(text)
