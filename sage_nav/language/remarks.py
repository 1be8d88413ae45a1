"""Reads the clauses that have no verb of command. Most move nothing, but they tell what "it" means."""

from __future__ import annotations

from sage_nav.language.descriptions import changed, is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_constraint, read_negation
from sage_nav.language.places import read_details, read_place, read_statement
from sage_nav.language.query import ANY_THING, Description

_MAX_BARE_NAME_WORDS = 3


def read_hint(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "it is next to the sofa", which adds to the topic, and "there is a towel", a new one."""
    if plan.topic and cursor.take("it_is"):
        plan.refine(read_statement(cursor, plan.topic))
        return True
    if not (cursor.take("there_is") and (place := read_place(cursor))):
        return False
    place, plan.nouns_are_goals = changed(place, any=False), False
    gives_directions = plan.setting.region or any(relation.anchors for relation in plan.setting.relations)
    in_a_room = plan.last_goal is not None and plan.last_goal.object is None
    if gives_directions or (in_a_room and is_known(place)):
        plan.go(place, nearby=True)
        plan.is_landmark = True
    else:
        plan.mention(place)
    return True


def read_question(cursor: Cursor, plan: Itinerary) -> bool:
    if not cursor.sees("question"):
        return False
    _skip_sentence(cursor, plan)
    return True


def read_setting(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "in the bathroom, next to the sink, ...", which waits for its noun."""
    if cursor.sees("determiner", "superlative"):
        return False
    start = cursor.at
    plan.setting = changed(read_details(cursor, changed(plan.setting, object=ANY_THING)), object=None)
    if cursor.at > start and cursor.sees("determiner", ahead=1):
        cursor.take("copula")  # "next to the sink is a towel"
    return cursor.at > start


def read_bare_place(cursor: Cursor, plan: Itinerary) -> bool:
    """By itself "the red chair" is an order; as the subject of a sentence it is not."""
    start = cursor.at
    if cursor.sees("small_talk", "not_an_order") or (place := read_place(cursor)) is None:
        return False
    phrase = Cursor(cursor.words[start : cursor.at])
    if cursor.take("copula"):
        _read_claim(cursor, plan, place)
    elif phrase.sees("determiner") and cursor.sees("verb") and cursor.word(2) != ";" and not plan.steps:
        _skip_sentence(cursor, plan)  # "the children go to the garden"
    elif plan.nouns_are_goals and _stands_alone(cursor, plan) and _names_a_place(phrase, place, cursor):
        plan.after_then |= cursor.words[start - 1] == "and"
        plan.go(place)
    else:
        return False
    return True


def read_remark(cursor: Cursor, plan: Itinerary) -> bool:
    """Steps over words that no other reader knows, up to where a clause may start."""
    plan.nouns_are_goals = False
    while cursor.word() not in (",", ";"):
        states_a_purpose = cursor.word() == "to" and bool(plan.steps)
        if cursor.sees("not_an_order") and cursor.sees("verb", "negation", ahead=1) and not states_a_purpose:
            _skip_sentence(cursor, plan)
        else:
            _skip_word(cursor, plan)
        if cursor.sees("request", "verb", "then", "it_is", "there_is", "constraint", "negation"):
            break
    return True


def _read_claim(cursor: Cursor, plan: Itinerary, subject: Description) -> None:
    """What follows "the lamp is"."""
    if plan.topic and subject.object and subject.object == plan.topic.object:
        plan.refine(read_statement(cursor, plan.topic))
    else:
        plan.mention(read_statement(cursor, subject))
    plan.nouns_are_goals = False
    if cursor.word().endswith("ing") or cursor.word() == "not":  # "Sam is going to the kitchen"
        _skip_sentence(cursor, plan)


def _stands_alone(cursor: Cursor, plan: Itinerary) -> bool:
    cursor.skip("filler")
    continues_a_list = cursor.word() == "and" and bool(plan.steps)
    return cursor.word() in (";", ",") or continues_a_list or cursor.sees("then", "instead", "constraint")


def _names_a_place(phrase: Cursor, place: Description, sentence: Cursor) -> bool:
    """An unknown word may be a label of the map, if it has its "the" or is all that is said."""
    if any(phrase.sees("small_talk", ahead=index) for index in range(len(phrase.words))):
        return False
    is_all = phrase.words == [word for word in sentence.words if word not in (";", ",", "please")]
    is_label = phrase.meaning("determiner") == "definite" or (
        is_all and len(phrase.words) <= _MAX_BARE_NAME_WORDS
    )
    return is_known(place) or is_label


def _skip_sentence(cursor: Cursor, plan: Itinerary) -> None:
    """Its verbs are no orders ("I will go"), up to its end or a request. What it forbids still holds."""
    plan.nouns_are_goals = False
    while cursor.word() != ";":
        if _forbids_travel(cursor):
            read_negation(cursor, plan)
        elif not (cursor.meaning("constraint") in ("avoid", "prohibition") and read_constraint(cursor, plan)):
            _skip_word(cursor, plan)
        asks = cursor.word() == "please" or (cursor.word(1) == "you" and cursor.sees("request"))
        if asks or (
            cursor.word() == "," and cursor.sees("verb", "request", "and", "filler", "negation", ahead=1)
        ):
            return


def _forbids_travel(cursor: Cursor) -> bool:
    start = cursor.at
    forbids = cursor.take("negation") and (
        cursor.meaning("verb") in ("go", "reach") or cursor.sees("constraint")
    )
    cursor.at = start
    return bool(forbids)


def _skip_word(cursor: Cursor, plan: Itinerary) -> None:
    """Or a whole place, which becomes the topic."""
    if cursor.sees("determiner") and (place := read_place(cursor)):
        plan.mention(place)
    else:
        cursor.at += 1
