"""The sentences here and their readings are model-labelled."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sage_nav.errors import BadInput
from sage_nav.language import Query, vocabulary
from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.grammar import grammar_words
from sage_nav.language.query import MAX_INSTRUCTION_CHARS

parse = BuiltinParser().parse


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("GO TO THE SOFA!!!", "sofa"),
        ("um, could you, like, go to the uh sofa please", "sofa"),
        ("Would you mind going to the bedroom?", "@bedroom"),
        ("don't forget to go to the kitchen area", "@kitchen"),
        ("take me to the trash can", "trash can"),
        ("the grey chair", "grey chair"),
        ("theremin", "theremin"),
        ("chair_3", "chair_3"),
        ("go to Meeting Room B", "@meeting room b"),
        ("nagivate to teh frige in the kitchn", "fridge @kitchen"),
        ("go to the chiars", "chairs"),
        ("go to the bridge", "bridge"),
        ("go to the orange", "orange"),
        ("go to the big, dark orange oak table", "big dark orange oak table"),
        ("go to the light switch", "light switch"),
        ("go to the bathroom sink", "sink @bathroom"),
        ("go to the door to the kitchen", "door @kitchen"),
        ("go to the desk in the atelier", "desk @atelier"),
        ("go to a chair upstairs", "any chair ^up"),
        ("go to the bed on the second floor", "bed ^2"),
        (
            "pop over to the lamp left of the couch, then wait by the front door",
            "lamp left_of(couch); front door",
        ),
        ("in the bathroom, next to the sink, there's a towel", "towel @bathroom next_to(sink)"),
        ("There's a lamp in the bedroom. It's the red one. Go there.", "red lamp @bedroom"),
        ("In the office there is a desk. Go to the chair next to it.", "chair @office next_to(desk @office)"),
        ("go to the cup on the table near the window", "cup on(table near(window))"),
        ("go to the table with the vase on it", "table with(vase)"),
        ("go to the chair between the sofa and the table", "chair between(sofa, table)"),
        ("go to the chair in the room with the piano", "chair inside(@room with(piano))"),
        ("go to the plant in the corner of the lounge", "plant @lounge in_corner()"),
        ("the nearest chair to the door", "chair nearest(door)"),
        ("go to the second chair from the left", "chair leftmost2()"),
        ("go to the chair that is not red", "not red chair"),
        ("go to the chair, not the one by the window", "chair !near(window)"),
        ("go to the kitchen and the bedroom, then the sofa", "@kitchen; @bedroom; sofa"),
        ("go to the kitchen, no, the bedroom", "@bedroom"),
        ("Don't go to the kitchen, go to the bedroom", "@bedroom"),
        ("I can't find my keys, go to the bedroom", "@bedroom"),
        ("go to the study and dust the lamp", "lamp @study"),
        ("carry the book from the desk to the bed", "book near(desk); bed"),
        ("carry this mug to the sink", "sink"),
        ("turn left to face the fridge", "turn; fridge"),
        ("go back to the sofa and stop", "sofa"),
        ("stop and go to the kitchen", "stop; @kitchen"),
        ("go back, wait 5 seconds, then go home", "go_back; wait; go_home"),
        ("wait by the door for two minutes, then return to base", "door; wait; go_home"),
        ("go stand by the window", "window"),
        ("go and see whether anyone is in meeting room A", "@meeting room a"),
        ("show our guest to the kitchen", "@kitchen"),
        ("go to the lab and tell Bob to come to the kitchen", "@lab"),
        ("what I need you to do is go to the fridge", "fridge"),
        ("take a step to your right to stand by the fridge", "move; fridge"),
        ("the desk whose chair is red", "desk with(red chair)"),
        ("skedaddle over to the fridge pronto my friend", "fridge"),
        ("go two the the sync", "sink"),
        ("goto thekitchen, then the cowch", "@kitchen; couch"),
        ("go to the red, sorry, blue chair", "blue chair"),
        ("go to the kitchen, sorry, the bedroom", "@bedroom"),
        ("go to the lamp, actually it's on the desk", "lamp on(desk)"),
        ("I'll be busy later, go to the office", "@office"),
        ("before you go to the kitchen, go to the sofa", "sofa; @kitchen"),
        ("go to the kitchen after you visit the sofa", "sofa; @kitchen"),
        ("go to the kitchen, but first go to the sofa", "sofa; @kitchen"),
        ("take the cup to the sink. It's on the desk", "cup on(desk); sink"),
        ("take these peelings to the bin", "bin"),
        ("go to the chair shoved against the wall", "chair against_wall()"),
        ("the taller of the two lamps", "lamps tallest()"),
        ("the middle one of the three stools", "stools middle()"),
        ("Facing the window, go to the chair on the left", "chair left_of() facing(window)"),
        ("the table with nothing on it", "empty table"),
        ("the chair with a window behind it", "chair in_front_of(window)"),
        ("the desk the vase is standing on", "desk with(vase)"),
        ("any chair except the red one", "any not red chair"),
        ("not the lamp by the bed, the one in the hall", "lamp @hall !near(bed)"),
        ("go to the chair. There is a lamp next to it.", "chair next_to(lamp)"),
        ("My keys are in the kitchen. Go there.", "@kitchen"),
        ("Where's the bathtub? Go there.", "bathtub"),
        ("I'm thirsty", "any <drink>"),
        ("ugh, my phone is about to die", "any <charge>"),
        ("I need to wash my hands", "any <wash hands>"),
        ("I need to use the printer", "printer"),
        ("find something to eat in the kitchen", "any <eat> @kitchen"),
        ("I'm thirsty, please bring me a drink from the fridge", "any <drink> near(fridge)"),
        ("I'm tired, go to the kitchen", "@kitchen"),
    ],
)
def test_reads_steps(steps_of, text, steps):
    assert steps_of(text) == steps
    assert parse(text).constraints == ()


@pytest.mark.parametrize(
    "text",
    [
        "Don't go to the kitchen",
        "dont go to the kitchen and find the cup",
        "please do not go to the kitchen, the bedroom or the hall",
        "I don't want you to go to the kitchen",
        "I told you not to go to the kitchen",
        "under no circumstances enter the nursery",
        "stay out of the nursery",
        "go to the kitchen. Never mind.",
        "I will go to the kitchen",
        "Sam is going to the kitchen",
        "The children go to the garden",
        "did you go to the kitchen?",
        "where is the sofa?",
        "I bought a lamp, a rug, a bed",
        "The sofa is red.",
        "there is a cup on the table",
        "turn on the tv",
        "open the door",
        "tell me a joke",
        "thank you",
        "I'm not thirsty",
        "I was hungry earlier",
        "Sam is tired",
        "I'm tired of this",
        "the soup is hot",
        "I'm hot, open the window",
        "I need a hug",
        "it's hot today",
        "don't bother going to the kitchen",
        "neither go to the kitchen nor the lab",
        "thanks to the robot, the kitchen is clean",
        "remember when you went to the kitchen?",
        "call mom",
        "the first one",
        "the red one, please",
        "the one in the kitchen",
        "the nearest",
        "i would like to listen to music turn on the radio",
        "to your left there is a sofa",
        "on your right is the kitchen",
        "look to your right",
        "let go of the bag",
        "turn the left lamp on",
        "I want the door closed",
        "I want to watch tv switch it on",
        "I'm cold, raise the thermostat",
        "the phone is ringing",
        "pick the book up",
        "listen to the radio",
        "welcome to the kitchen",
        "Oh no, the kettle!",
        "Look out! The chair.",
        "the kitchen, wow",
        "uh-oh, the stove",
        "in the kitchen there is a table",
        "go to the",
        "???",
    ],
)
def test_moves_nothing(text):
    assert (parse(text).status, parse(text).steps) == ("not_navigation", ())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("go to the bedroom but don't go through the kitchen", "avoid"),
        ("go to the bedroom without entering the kitchen", "avoid"),
        ("go to the bedroom, I would prefer that you avoid the hallway", "avoid"),
        ("go to the bedroom and make sure not to cross the rug", "avoid"),
        ("go to the bedroom; the nursery is off limits", "avoid"),
        ("make your way to the bedroom and keep out of the nursery", "avoid"),
        ("go to the bedroom, don't wake the baby", "prohibition"),
        ("go via the hall to the bedroom", "via"),
        ("if the door is open go to the bedroom", "condition"),
        ("go to the bedroom in five minutes", "time"),
        ("go slowly to the bedroom", "speed"),
        ("stop 1 m from the bedroom", "position"),
    ],
)
def test_a_limit_is_never_dropped(steps_of, text, kind):
    assert steps_of(text) == "@bedroom"
    assert [constraint.type for constraint in parse(text).constraints] == [kind]


@pytest.mark.parametrize(
    ("text", "direction", "distance_m", "angle_deg"),
    [
        ("forward two steps", "forward", 0.5, None),
        ("move back 1,5 m", "backward", 1.5, None),
        ("go 30cm to the left", "left", 0.3, None),
        ("turn left 45\u00b0", "left", None, 45),
        ("rotate about 30 degrees clockwise", "right", None, -30),
        ("turn around", "left", None, 180),
        ("move forward two and a half metres", "forward", 2.5, None),
        ("turn right a hundred and twenty degrees", "right", None, -120),
        ("make a quarter turn to the right", "right", None, -90),
        ("face left", "left", None, 90),
    ],
)
def test_moves_and_turns(text, direction, distance_m, angle_deg):
    (step,) = parse(text).steps
    assert (step.direction, step.distance_m) == (direction, pytest.approx(distance_m))
    assert step.angle_rad == pytest.approx(angle_deg and math.radians(angle_deg))


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("go to the kitchen via the hall, then to the sofa", 0),
        ("go home through the hall, then to the sofa", 0),
        ("via the hall, go to the kitchen and then to the sofa", 0),
        ("go to the sofa, then via the hall to the kitchen", 1),
        ("go to the sofa, wait 5 seconds, then go to the kitchen through the hall", 2),
    ],
)
def test_a_via_knows_its_step(brief, text, step):
    assert [(brief(limit.place), limit.step) for limit in parse(text).constraints] == [("@hall", step)]


def test_each_place_of_a_list_is_avoided(brief):
    query = parse("go to the bed but avoid the kitchen, the study and the hall")
    assert [brief(step) for step in query.steps] == ["bed"]
    assert [brief(limit.place) for limit in query.constraints] == ["@kitchen", "@study", "@hall"]


@pytest.mark.parametrize(
    "text",
    ["never mind the kitchen", "cancel going to the kitchen", "thanks for going to the kitchen",
     "good job finding the mug", "I hate going to the kitchen", "he keeps going to the kitchen",
     "quit going to the kitchen", "no more going to the kitchen", "going to the kitchen is a bad idea",
     "go to the kitchen. Just kidding.", "get out of the kitchen", "move off the rug", "get off the rug",
     "go ahead", "go back to sleep", "no shoes in the kitchen", "no-go zone", "add a no-go zone here",
     "no more kitchen", "that's enough kitchen", "too many chairs", "lovely sofa!", "stupid fridge"],
)  # fmt: skip
def test_talk_of_a_place_and_leaving_it_do_not_lead_there(steps_of, text):
    assert steps_of(text) == ""


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("never mind the kitchen, go to the study", "@study"),
        ("the towels hang on the rail", ""),
        ("go to the pause room", "@pause room"),
        ("go to the bench where people wait", "bench with(people)"),
        ("thanks for waiting, go to the study", "@study"),
        ("try going to the study", "@study"),
        ("get out of the kitchen and go to the study", "@study"),
        ("go from here to the study", "@study"),
        ("go to the study and back", "@study; go_back"),
        ("go back to where you stood", "go_back"),
        ("go to the study, stop!", "stop"),
        ("fetch the book and bring it here", "book; come"),
        ("bring the book to me", "book; come"),
        ("bring the book back to the study", "book; @study"),
        ("take the box from the front door to the study", "box near(front door); @study"),
    ],
)
def test_reads_the_order_among_other_words(steps_of, text, steps):
    assert steps_of(text) == steps


@pytest.mark.parametrize(("words", "kind"), [("in a bit", "time"), ("on my signal", "condition")])
def test_what_is_for_later_is_not_for_now(words, kind):
    assert [limit.type for limit in parse(f"go to the kitchen {words}").constraints] == [kind]


def test_a_description_that_orders_nothing_is_the_topic(brief):
    assert (
        brief(parse("This is a brown chair. It is next to the table.").topic) == "brown chair next_to(table)"
    )


def test_labels_of_the_map_are_not_taken_apart(brief):
    parser = BuiltinParser(["Lost and Found", "check-in desk", "red chair"])
    steps = parser.parse("go to lost and found, then the red chair by the check in desk").steps
    assert [brief(step) for step in steps] == ["lost_and_found", "red chair near(check in desk)"]


def test_anchors_do_not_pile_up(brief):
    query = parse("go to the sofa" + ", then the lamp between it and it" * 55)
    assert len(brief(query.steps[-1])) < 200


def test_the_subject_is_the_thing_carried_or_else_the_last_goal():
    assert parse("bring the book to the bed").subject.object == "book"
    assert parse("go to the sofa, then to the bed").subject.object == "bed"


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "empty"), ("a" * (MAX_INSTRUCTION_CHARS + 1), "limit")], ids=["empty", "long"]
)
def test_bad_input(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)


def test_every_name_of_the_vocabulary_is_a_goal(steps_of):
    known = vocabulary()
    names = [
        name for entry in (*known.all_objects, *known.all_rooms) for name in (entry.label, *entry.synonyms)
    ]
    assert [name for name in names if steps_of(f"go to the {name}").lstrip("@") != name] == []


WORDS = sorted(grammar_words()) + ["the", "to", "and", ",", ".", "sofa", "kitchen", "red", "2", "-1.5"] * 40


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(" ".join)
    | st.text(min_size=1).filter(str.strip)
)
def test_any_text_gives_a_valid_query(text):
    query = parse(text)
    assert Query.model_validate_json(query.model_dump_json()) == query
    assert (query.status == "ok") == bool(query.steps)
    assert all(step.object or step.region for step in query.steps if step.action == "go")
