"""The sentences here and their readings are model-labelled."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sage_nav.errors import BadInput
from sage_nav.language import Query, is_stop, vocabulary
from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.grammar import grammar_words
from sage_nav.language.query import MAX_INSTRUCTION_CHARS

parse = BuiltinParser().parse


def brief(place):
    """As in "red chair @kitchen near(window)"."""
    words = [
        *(["any"] if place.any else []),
        *place.attributes,
        f"<{place.need}>" if place.need else place.object,
    ]
    words += [place.region and f"@{place.region}", place.floor is not None and f"^{place.floor}"]
    for relation in place.relations:
        name = (
            "~" * relation.loose
            + "!" * relation.negated
            + relation.type
            + (str(relation.rank) if relation.rank > 1 else "")
        )
        words.append(f"{name}({', '.join(map(brief, relation.anchors))})")
    return " ".join(filter(None, words))


def steps_of(text):
    return "; ".join(brief(step) if step.action == "go" else step.action for step in parse(text).steps)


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
def test_reads_steps(text, steps):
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
def test_a_limit_is_never_dropped(text, kind):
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
def test_a_via_knows_its_step(text, step):
    assert [(brief(limit.place), limit.step) for limit in parse(text).constraints] == [("@hall", step)]


def test_each_place_of_a_list_is_avoided():
    query = parse("go to the bed but avoid the kitchen, the study and the hall")
    assert [brief(step) for step in query.steps] == ["bed"]
    assert [brief(limit.place) for limit in query.constraints] == ["@kitchen", "@study", "@hall"]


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
def test_asides(text, kind, place, name):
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


@pytest.mark.parametrize(
    "text",
    ["never mind the kitchen", "cancel going to the kitchen", "thanks for going to the kitchen",
     "good job finding the mug", "I hate going to the kitchen", "he keeps going to the kitchen",
     "quit going to the kitchen", "no more going to the kitchen", "going to the kitchen is a bad idea",
     "go to the kitchen. Just kidding.", "get out of the kitchen", "move off the rug", "get off the rug",
     "go ahead", "go back to sleep", "no shoes in the kitchen", "no-go zone", "add a no-go zone here",
     "no more kitchen", "that's enough kitchen", "too many chairs", "lovely sofa!", "stupid fridge"],
)  # fmt: skip
def test_talk_of_a_place_and_leaving_it_do_not_lead_there(text):
    assert steps_of(text) == ""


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
def test_nothing_is_left_of_what_is_taken_back(order, retraction):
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
def test_reads_the_order_among_other_words(text, steps):
    assert steps_of(text) == steps


@pytest.mark.parametrize(("words", "kind"), [("in a bit", "time"), ("on my signal", "condition")])
def test_what_is_for_later_is_not_for_now(words, kind):
    assert [limit.type for limit in parse(f"go to the kitchen {words}").constraints] == [kind]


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


def test_a_description_that_orders_nothing_is_the_topic():
    assert (
        brief(parse("This is a brown chair. It is next to the table.").topic) == "brown chair next_to(table)"
    )


def test_labels_of_the_map_are_not_taken_apart():
    parser = BuiltinParser(["Lost and Found", "check-in desk", "red chair"])
    steps = parser.parse("go to lost and found, then the red chair by the check in desk").steps
    assert [brief(step) for step in steps] == ["lost_and_found", "red chair near(check in desk)"]


def test_anchors_do_not_pile_up():
    query = parse("go to the sofa" + ", then the lamp between it and it" * 55)
    assert len(brief(query.steps[-1])) < 200


def test_the_subject_is_the_thing_carried_or_else_the_last_goal():
    assert parse("bring the book to the bed").subject.object == "book"
    assert parse("go to the sofa, then to the bed").subject.object == "bed"


@pytest.mark.parametrize(
    "text",
    ["stop", "STOP!!", "stoooop", "please halt now", "wait", "hold on a second", "cancel that", "don't move",
     "stop going to the kitchen", "stop or you will go down the stairs", "go to the sofa... no, stop",
     "stop at once", "do not rotate any more and stop", "step back! stop", "stop " + "x" * 10**6],
    ids=lambda text: text[:30],
)  # fmt: skip
def test_stop(text):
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


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "empty"), ("a" * (MAX_INSTRUCTION_CHARS + 1), "limit")], ids=["empty", "long"]
)
def test_bad_input(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)


def test_every_name_of_the_vocabulary_is_a_goal():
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
