"""The sentences here and their readings are model-labelled."""

import pytest

from sage_nav.language.builtin import BuiltinParser

parse = BuiltinParser().parse


@pytest.mark.parametrize(
    ("text", "kind", "place", "name"),
    [
        ("do you know where my keys are?", "where_is", "keys", None),
        ("which room is the piano in", "where_is", "piano", None),
        ("where can I sit?", "where_is", "any <sit>", None),
        ("what's on the table", "what_is_in", "table", None),
        ("what is in this room", "what_is_in", None, None),
        ("where are we?", "where_am_i", None, None),
        ("This is Zo\u00eb's desk.", "name", "any desk", "Zo\u00eb's desk"),
        ("this room is called Mission Control", "name", "any @room", "Mission Control"),
        ("call this Big Bertha", "name", None, "Big Bertha"),
        ("call the desk by the window Sam's desk", "name", "desk near(window)", "Sam's desk"),
        ("this is the charging spot", "name", None, "charging spot"),
        ("this is your home", "home", None, None),
        ("stay out of the nursery", "keep_out", "@nursery", None),
        ("never go into the garage", "keep_out", "@garage", None),
        ("the nursery is off limits", "keep_out", "@nursery", None),
        ("add a no-go zone in the nursery", "keep_out", "@nursery", None),
        ("no-go area: nursery", "keep_out", "@nursery", None),
        ("make the nursery a no-go area", "keep_out", "@nursery", None),
        ("mark the nursery as a keep-out zone", "keep_out", "@nursery", None),
        ("no robots in the nursery", "keep_out", "@nursery", None),
        ("remove the no-go zone in the nursery", "allow", "@nursery", None),
        ("stay out of here", "keep_out", None, None),
        ("you can go into the nursery again", "allow", "@nursery", None),
        ("forget Sam's desk", "forget", None, "Sam's desk"),
    ],
)
def test_asides(brief, text, kind, place, name):
    query = parse(text)
    assert (query.status, query.aside.type, query.aside.name) == ("not_navigation", kind, name)
    assert (query.aside.place and brief(query.aside.place)) == place


@pytest.mark.parametrize(
    "text",
    ["this is ridiculous", "this is the wrong room", "this is a red chair", "watch out for the rug",
     "don't go to the kitchen", "forget it, never mind that", "mark this as a no-go zone"],
)  # fmt: skip
def test_nothing_is_remembered_unasked(text):
    assert parse(text).aside is None


def test_a_time_or_a_condition_neither_weakens_a_keep_out_nor_lifts_one():
    assert parse("stay out of the nursery when the baby is asleep").aside.type == "keep_out"
    assert parse("you may go into the nursery again tomorrow").aside is None


@pytest.mark.parametrize(
    "text", ["call the kitchen tomorrow", "save the cake for later", "remember the kitchen is dirty"]
)
def test_not_every_call_or_save_is_a_naming(text):
    assert parse(text).aside is None


def test_this_spot_is_not_the_room_whatever_its_name():
    aside = parse("call this spot the loading dock").aside
    assert (aside.place, aside.name) == (None, "loading dock")


@pytest.mark.parametrize(
    "text", ["never go into the nursery. Go to the study", "go to the study and call this the den"]
)
def test_a_lesson_that_is_not_kept_is_told(text):
    assert "by itself" in parse(text).notice
