import math

import pytest

from sage_nav.language.builtin import BuiltinParser

PLAIN, EAGER = BuiltinParser(), BuiltinParser(assumes_travel=True)


def goals(query):
    return [step.object or step.region for step in query.steps]


@pytest.mark.parametrize(
    "text",
    [
        "Go to the sofa. My meeting starts in five minutes.",
        "It hasn't rained for weeks. Go to the sofa.",
        "My feet hurt. Go to the sofa.",
        "The match starts in ten minutes, so go to the sofa.",
        "I just got back from a run. Go to the sofa.",
        "It's going to rain. Go to the sofa.",
        "I'm looking for something to read. Go to the sofa.",
        "Hold this mug and carry it to the sofa.",
        "Go to the sofa. The battery died.",
        "My stomach rumbles. Go to the sofa.",
        "Go to the sofa. I'd like to read for a while.",
        "It's cold out. Go to the sofa.",
        "Drop this parcel off at the sofa.",
        "Here's a parcel. Take it to the sofa.",
        "Deliver the parcel you are carrying to the sofa.",
        "The tap won't stop dripping. Go to the sofa.",
        "My show starts at eight. Go to the sofa.",
        "Go to the sofa. I can't walk far today.",
        "Go to the sofa. I have an early start tomorrow.",
        "I just got back from the gym. Go to the sofa.",
        "If you're not too busy, go to the sofa for a moment.",
        "Please check around the sofa.",
        "Have a look under the sofa.",
        "Stop close to the sofa.",
    ],
)
def test_what_is_said_round_an_order_changes_nothing(text):
    query = PLAIN.parse(text)
    assert (goals(query), query.steps[0].attributes, query.constraints) == (["sofa"], (), ())


@pytest.mark.parametrize(
    "text",
    [
        "Go to the sofa. Do it in five minutes.",
        "Go to the sofa. I want that done tomorrow.",
        "Go to the sofa. The best time is at noon.",
        "Go to the sofa. The kitchen tomorrow.",
        "Go to the sofa. You can not use the ramp.",
        "Go to the sofa. We can not go through the kitchen.",
        "Go to the sofa by 5",
        "Go to the sofa. The baby must not be woken.",
        "Go to the sofa. I need it at five.",
        "Go to the sofa. I would rather avoid the hallway.",
        "Move forward a metre twenty.",
        "I'm leaving at five. Go to the sofa then.",
        "Dinner is at eight. Go to the sofa at that time.",
        "Go to the sofa. I would rather not use the hallway.",
        "Go to the sofa. Tomorrow is fine.",
        "Go to the sofa. I will say when.",
        "Go to the sofa. This is only if the door is open.",
        "Go to the sofa. It is due tomorrow.",
        "Go to the sofa. We need to keep away from Bob.",
        "Go to the sofa. I can not go through the kitchen.",
        "The sofa is dirty but go to the bed tomorrow, then go to the desk.",
        "Without moving forward, go to the door.",
    ],
)
def test_a_limit_on_the_errand_still_holds(text):
    assert PLAIN.parse(text).constraints


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm bored. Switch on the TV.", ["tv"]),
        ("I'm hungry. See if anyone is in the kitchen.", ["kitchen"]),
        ("Put the mug from the desk on the shelf.", ["mug", "shelf"]),
        ("Vacuum around the fridge.", ["fridge"]),
        ("Leave this letter on the desk.", ["desk"]),
        ("The mug belongs on the shelf.", ["mug", "shelf"]),
        ("It's getting late. Make the bed.", ["bed"]),
        ("Don't open the window.", []),
        ("Don't go to the kitchen.", []),
        ("Where is the sofa?", []),
        ("Good morning.", []),
        ("Give the sink a quick scrub.", ["sink"]),
        ("Lunch is in half an hour. Help out in the kitchen.", ["kitchen"]),
    ],
)
def test_a_chore_leads_somewhere_only_if_travel_is_assumed(text, expected):
    assert (goals(PLAIN.parse(text)), goals(EAGER.parse(text))) == ([], expected)


@pytest.mark.parametrize(
    ("text", "distance_m", "angle_deg"),
    [
        ("advance by two metres", 2, 0),
        ("move ahead by 75 centimeters", 0.75, 0),
        ("go straight on for 1.5 m", 1.5, 0),
        ("go one metre in reverse", 1, 0),
        ("inch forward 50 cm", 0.5, 0),
        ("face the opposite way", None, 180),
        ("turn through 60 degrees clockwise", None, -60),
        ("swing round to the left by 30 degrees", None, 30),
        ("turn on the spot 90 degrees to the right", None, -90),
        ("turn right, 45 degrees", None, -45),
        ("rotate 45 degrees in a clockwise direction", None, -45),
        ("make a right turn of 30 degrees", None, -30),
        ("spin round and face the other way", None, 180),
        ("turn left an eighth of a turn", None, 45),
        ("take another three quarters of a metre ahead", 0.75, 0),
        ("cover 1 1/2 metres and stop there", 1.5, 0),
    ],
)
def test_an_amount_is_no_place_and_no_time(text, distance_m, angle_deg):
    query = PLAIN.parse(text)
    (step,) = query.steps
    assert (step.distance_m, round(math.degrees(step.angle_rad or 0))) == (distance_m, angle_deg)
    assert not query.constraints


@pytest.mark.parametrize(
    ("text", "need", "region"),
    [
        ("go to whatever keeps the butter from spoiling", "chill", None),
        ("find somewhere I can simmer this sauce", "cook", None),
        ("take me to the room where meals are made", "cook", "kitchen"),
        ("go to the room where the coffee machine is", None, "room"),
    ],
)
def test_a_place_may_be_told_by_its_use(text, need, region):
    (step,) = PLAIN.parse(text).steps
    assert (step.need, step.region) == (need, region)


@pytest.mark.parametrize(
    "text",
    ["It is two metres to the left.", "a left turn is dangerous here", "do the right thing",
     "back up my files", "move it 10 cm to the left", "turn the heating up 2 degrees",
     "I just got back from the gym.", "Something is wrong with the coffee.",
     "I looked around the kitchen.", "swing music is nice", "Can a robot move forward two metres?",
     "Something to drink is not needed.", "Somewhere to sit would have been nice."],
)  # fmt: skip
def test_words_of_motion_or_of_use_ask_for_nothing_by_themselves(text):
    assert PLAIN.parse(text).steps == ()


@pytest.mark.parametrize("text", ["Stop! By the stairs!", "Stop, close to the edge", "it won't stop moving"])
def test_a_cry_of_stop_names_no_goal(text):
    assert [step.action for step in PLAIN.parse(text).steps] == ["stop"]


def test_a_thing_to_be_put_away_that_the_map_lacks_is_in_hand():
    parser = BuiltinParser(["sink", "mug"], assumes_travel=True)
    assert goals(parser.parse("put the plates in the sink")) == ["sink"]
    assert goals(parser.parse("put the mug in the sink")) == ["mug", "sink"]


def test_a_thing_that_is_shifted_by_a_distance_is_not_the_robot():
    steps = PLAIN.parse("Shift the chair half a metre to the left.").steps
    assert all((step.action, step.object) == ("go", "chair") for step in steps)


@pytest.mark.parametrize(
    "text",
    ["Watch out, one step behind you", "Careful, one step back there", "mind the step on your right",
     "Going forward, be more careful", "Cancel that, I am tired", "Go to the kitchen. No carpets.",
     "Go to the kitchen ten minutes from now", "Go to the kitchen. Half speed.",
     "Go to the kitchen. I don't want you in the hallway.",
     "Go to the kitchen. My wife says not before noon."],
)  # fmt: skip
def test_a_warning_or_a_late_limit_never_gives_a_free_drive(text):
    query = PLAIN.parse(text)
    is_still = all(step.action == "stop" for step in query.steps)
    assert is_still or query.constraints
