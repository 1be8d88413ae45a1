"""The sentences here and their readings are model-labelled."""

import pytest

from sage_nav.language.builtin import BuiltinParser

parse = BuiltinParser().parse


@pytest.mark.parametrize(
    "retraction",
    [". Never mind.", ", no, forget it", ", just kidding", ". No, don't.", ". Scratch that, be quiet",
     ". Nope.", ". Forget about it.", ". Disregard that.", ". Just kidding, stay there.",
     ". Forget what I said.", ". Abort.", ". Wait.", ", hold on", ". Hang on a second.", ", oh wait",
     ", one sec", ", wait a moment please", " hang on", ". Wait, there is someone in the way",
     ". Hold on, it is not safe", ", hang on, cancel the kitchen"],
)  # fmt: skip
@pytest.mark.parametrize(
    "order",
    ["go to the kitchen via the study", "go through the door", "go to the sofa, then the fridge",
     "before you go to the sofa, turn left", "go and open the window", "I want a drink", "I am thirsty"],
)  # fmt: skip
def test_nothing_is_left_of_what_is_taken_back(steps_of, order, retraction):
    assert steps_of(order)
    assert steps_of(order + retraction) in ("", "stop")


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("go to the kitchen via the study. Never mind the kitchen. Go to the sofa", "go to the sofa"),
        ("go to the sofa, then the fridge, no, the bed", "go to the sofa, then the bed"),
        ("go to the sofa, no, I want a drink", "I want a drink"),
        ("I am hungry, I had no lunch", "I am hungry"),
        ("I want a drink, actually", "I want a drink"),
        ("no, go through the door", "go through the door"),
        ("go to the sofa. Ignore that red chair", "go to the sofa"),
        ("go to the bed, forget that, the sofa", "go to the sofa"),
        ("go to the bed forget that go to the sofa", "go to the sofa"),
        ("go to the bed, wait, the sofa", "go to the sofa"),
        ("go to the bed, hang on, go to the sofa", "go to the sofa"),
        ("hang on, go to the sofa", "go to the sofa"),
        ("go to the sofa, then the fridge, hang on, no, I mean the bed", "go to the sofa, then the bed"),
        ("go to the sofa and wait", "go to the sofa"),
        ("go to the sofa. After that, wait.", "go to the sofa"),
        ("go to the sofa. Wait for me.", "go to the sofa"),
        ("go to the sofa. When you get there, wait.", "go to the sofa"),
        ("go to the sofa, I will wait", "go to the sofa"),
        ("go to the sofa, wait a minute, come back", "go to the sofa, then wait 60 seconds, then go back"),
        ("go to the sofa, no, via the hall", "go to the sofa via the hall"),
        ("go to the sofa via the door, I mean via the hall", "go to the sofa via the hall"),
        ("go through the kitchen, no, through the hall", "go through the hall"),
        (
            "go to the sofa via the hall, then the bed, no, via the study",
            "go to the sofa via the hall, then the bed via the study",
        ),
    ],
)
def test_what_is_not_taken_back_stands(text, same_as):
    assert parse(text) == parse(same_as)
