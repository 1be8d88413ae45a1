"""Reads the clauses that have no verb of command: a bare place, a claim, a question, any other remark."""

from __future__ import annotations

from sage_nav.language.asides import read_verdict
from sage_nav.language.descriptions import (
    UNNAMED,
    completed,
    is_known,
    same_noun,
    whereabouts,
)
from sage_nav.language.grammar import Cursor
from sage_nav.language.hints import mention
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.limits import read_constraint, read_negation
from sage_nav.language.nouns import name_length
from sage_nav.language.places import read_details, read_place, read_statement
from sage_nav.language.query import ANY_THING, Description
from sage_nav.language.words import singular

_MAX_BARE_NAME_WORDS = 3


def read_question(cursor: Cursor, plan: Itinerary) -> bool:
    if not cursor.sees("question"):
        return False
    if cursor.take_word("which") and (place := read_place(cursor)) and cursor.take("copula"):
        plan.mention(read_statement(cursor, place))
    _skip_sentence(cursor, plan)
    return True


def read_no_order(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads "never mind the kitchen", "thanks for going there" and "going there is a bad idea"."""
    if cursor.take("dismissal"):
        if not (cursor.sees("determiner") or cursor.word().endswith("ing")):
            return False
        start = cursor.at
        _skip_sentence(cursor, plan)
        plan.call_off(start)
        return True
    if not (_opens_a_claim(cursor, plan) or (cursor.take("praise") and cursor.word().endswith("ing"))):
        return False
    _skip_sentence(cursor, plan)
    return True


def read_bare_place(cursor: Cursor, plan: Itinerary) -> bool:
    """By itself "the red chair" is an order; as the subject of a sentence it is not."""
    start = cursor.at
    is_talk = cursor.sees("small_talk", "not_an_order") and not name_length(cursor) > 1
    if is_talk or (place := read_place(cursor)) is None:
        return False
    phrase = Cursor(cursor.words[start : cursor.at])
    if place.object == ANY_THING and "thing" not in phrase.words and not (plan.topic or plan.excluded):
        return False  # "the first one" and "the red one" answer a question, and none is open here
    if cursor.take("go_there"):
        plan.go(place)
    elif read_verdict(cursor, plan, place):
        plan.nouns_are_goals = False
    elif not cursor.sees("hesitation") and cursor.take("copula"):
        _read_claim(cursor, plan, place, phrase)
    elif phrase.sees("determiner") and cursor.sees("verb") and cursor.word(2) != ";" and not plan.steps:
        _skip_sentence(cursor, plan)  # "the children go to the garden"
    elif plan.nouns_are_goals and _stands_alone(cursor, plan) and _names_a_place(phrase, place, cursor):
        if _is_an_outcry(cursor) and not plan.told_to_go:
            return False
        plan.after_then |= cursor.words[start - 1] == "and"
        if cursor.words[start - 2 : start] == ["sorry", ","] or cursor.words[start - 1] == "sorry":
            del plan.steps[-1:]  # "the kitchen, sorry, the bedroom"
        elif (
            plan.last_goal and plan.topic and cursor.words[start - 1] in (",", ";") and _restates(place, plan)
        ):
            plan.refine(completed(plan.topic, place))
            return True
        plan.go(place, nearby=cursor.words[start - 1] == ";")
    else:
        return False
    return True


def read_remark(cursor: Cursor, plan: Itinerary) -> bool:
    """Steps over words that no other reader knows, up to where a clause may start."""
    plan.nouns_are_goals = False
    # What opens with an unknown verb and its object asks for something else: "raise the blinds".
    plan.has_chore |= cursor.word(1) == "the" and not (
        plan.speaker_acts or cursor.sees("function_word", "relation")
    )
    start = cursor.at
    while cursor.word() not in (",", ";"):
        is_relayed = not {"tell", "ask", "remind", "invite"}.isdisjoint(cursor.words[start : cursor.at])
        states_a_purpose = cursor.word() == "to" and bool(plan.steps) and not is_relayed
        if cursor.sees("not_an_order") and cursor.sees("verb", "negation", ahead=1) and not states_a_purpose:
            _skip_sentence(cursor, plan)
        else:
            skip_word(cursor, plan)
        # In "I will be busy later", the time is the speaker's own.
        is_own = not plan.steps and {"you", "it", "that", "this"}.isdisjoint(cursor.words[start : cursor.at])
        is_limit = cursor.sees("constraint") and not (
            is_own and cursor.meaning("constraint") in ("time", "condition")
        )
        if _is_talk_of_going(cursor, plan):
            _skip_sentence(cursor, plan)
        if (
            is_limit
            or cursor.sees("request", "verb", "then", "it_is", "there_is", "negation", "wish", "go_there")
            or cursor.word() == "please"
        ):
            break
    plan.speaker_acts = False
    return True


def _is_an_outcry(cursor: Cursor) -> bool:
    return any(cursor.sees("exclamation", ahead=at - cursor.at) for at in range(len(cursor.words)))


def _is_talk_of_going(cursor: Cursor, plan: Itinerary) -> bool:
    is_gerund = cursor.meaning("verb") in ("go", "turn") and cursor.word().endswith("ing")
    return is_gerund and not (plan.steps or plan.told_to_go or cursor.sees("urging", ahead=-1))


def _opens_a_claim(cursor: Cursor, plan: Itinerary) -> bool:
    start = cursor.at
    found = cursor.word(-1) == ";" and _is_talk_of_going(cursor, plan) and cursor.take("verb")
    found = found and cursor.take("goal") and read_place(cursor) and cursor.sees("copula")
    cursor.at = start
    return bool(found)


def _restates(place: Description, plan: Itinerary) -> bool:
    return (
        plan.topic is not None
        and not plan.after_then
        and same_noun(place, plan.topic)
        and not plan.topic.attributes
        and place.region in (None, plan.topic.region or place.region)
    )


def _read_claim(cursor: Cursor, plan: Itinerary, subject: Description, phrase: Cursor) -> None:
    """What follows "the lamp is"."""
    if plan.topic and (same_noun(subject, plan.topic) or subject.object == ANY_THING):
        plan.refine(read_statement(cursor, completed(plan.topic, subject)))
    else:
        mention(read_statement(cursor, subject), plan, lying_about=_is_a_belonging(subject, phrase))
    plan.nouns_are_goals = False
    if cursor.word().endswith("ing") or cursor.word() == "not":  # "Sam is going to the kitchen"
        _skip_sentence(cursor, plan)


def _is_a_belonging(place: Description, phrase: Cursor) -> bool:
    """Such as "my keys" or "the pans": where they are is what matters."""
    noun = (place.object or "").rpartition(" ")[2]
    is_furniture = vocabulary().is_a(noun, "furniture", "appliance")
    is_loose = phrase.meaning("determiner") == "owned" or singular(noun) != noun or not is_known(place)
    return bool(noun) and is_loose and not is_furniture


def _stands_alone(cursor: Cursor, plan: Itinerary) -> bool:
    cursor.skip("filler")
    continues_a_list = cursor.word() == "and" and (
        bool(plan.steps) or cursor.sees("determiner", "then", ahead=1)
    )
    return (
        cursor.word() in (";", ",")
        or continues_a_list
        or cursor.sees("then", "instead", "constraint", "hesitation")
    )


def _names_a_place(phrase: Cursor, place: Description, sentence: Cursor) -> bool:
    """An unknown word may be a label of the map, if it has its "the" or is all that is said."""
    if is_known(place):
        return not phrase.sees("small_talk") or name_length(phrase) > 1
    if any(phrase.sees("small_talk", ahead=index) for index in range(len(phrase.words))):
        return False
    is_all = phrase.words == [word for word in sentence.words if word not in (";", ",", "please")]
    is_described = bool(place.relations or place.region) and phrase.meaning("determiner") != "indefinite"
    is_label = phrase.meaning("determiner") in ("definite", "other", "owned") or phrase.words[0].endswith(
        "'s"
    )
    return is_label or (
        is_all and (len(phrase.words) <= _MAX_BARE_NAME_WORDS or (is_described and bool(place.attributes)))
    )


def _skip_sentence(cursor: Cursor, plan: Itinerary) -> None:
    """Its verbs are no orders ("I will go"), up to its end or a request. What it forbids still holds."""
    plan.nouns_are_goals = False
    while cursor.word() != ";":
        if _forbids_travel(cursor):
            read_negation(cursor, plan)
        elif not (cursor.meaning("constraint") in ("avoid", "prohibition") and read_constraint(cursor, plan)):
            skip_word(cursor, plan)
        asks = cursor.word() == "please" or (cursor.word(1) == "you" and cursor.sees("request"))
        if asks or (
            cursor.word() in (",", "so")
            and cursor.sees("verb", "request", "and", "filler", "negation", ahead=1)
        ):
            return


def _forbids_travel(cursor: Cursor) -> bool:
    start = cursor.at
    forbids = cursor.take("negation") and (
        cursor.meaning("verb") in ("go", "reach") or cursor.sees("constraint")
    )
    cursor.at = start
    return bool(forbids)


def skip_word(cursor: Cursor, plan: Itinerary) -> None:
    """Or a whole place, which becomes the topic. Whereabouts are kept as hints."""
    start, was_left = cursor.at, cursor.word(-1) in ("left", "forgot", "lost", "put", "dropped", "keep")
    if cursor.sees("relation") and (details := read_details(cursor, UNNAMED)) != UNNAMED:
        plan.hints += whereabouts(details)
        cursor.at = start + cursor.length("relation", start - cursor.at)
    elif (cursor.sees("determiner") or name_length(cursor)) and (place := read_place(cursor)):
        if is_known(place) or place.relations or place.region or not plan.topic:
            mention(place, plan, lying_about=was_left)
    else:
        cursor.at = start + 1
