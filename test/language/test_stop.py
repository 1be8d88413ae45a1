"""The sentences here and their readings are model-labelled."""

import pytest

from sage_nav.language import is_stop


@pytest.mark.parametrize(
    "text",
    ["stop", "STOP!!", "stoooop", "please halt now", "wait", "hold on a second", "cancel that", "don't move",
     "stop going to the kitchen", "stop or you will go down the stairs", "go to the sofa... no, stop",
     "stop at once", "do not rotate any more and stop", "step back! stop", "stop " + "x" * 10**6],
    ids=lambda text: text[:30],
)  # fmt: skip
def test_stop(steps_of, text):
    assert is_stop(text)
    assert steps_of(text) == "stop"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "don't stop",
        "stop at the sofa",
        "wait by the door",
        "proceed to the bed and stop",
        "freezer",
        "advance one metre, then stop",
        "make a left turn and stop",
    ],
)
def test_not_stop(text):
    assert not is_stop(text)
