"""Tells an order from what is said round it: "My meeting starts in five minutes. Go to the desk"."""

from __future__ import annotations

from collections.abc import Callable

from sage_nav.language.descriptions import is_known
from sage_nav.language.grammar import Cursor
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.nouns import name_length
from sage_nav.language.query import Constraint, Step

Reader = Callable[[list[str]], Itinerary]
_BREAKS = (";", ",", "so", "because", "since")
_OF_THE_ROBOT = {"you", "your", "yourself", "robot"}
_RULES = {"must", "should", "may", "allowed", "forbidden", "limits", "bounds", "rather", "prefer"}
# With one of these, a time or a condition may be that of the errand.
_OF_THE_ERRAND = {"it", "that", "them", "time", "want", "need", "mean", "departure"}
_OPENERS = (
    "verb",
    "request",
    "negation",
    "constraint",
    "correction",
    "hesitation",
    "then",
    "order",
    "viewpoint",
    "go_there",
)


def without_background(words: list[str], read: Reader, may_be_mapped: Callable[[Step], bool]) -> list[str]:
    """Without the clauses on the speaker's own affairs that would read as a goal or a limit."""
    ends = [at + 1 for at, word in enumerate(words) if word in _BREAKS]
    clauses = [words[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    if sum(len(clause) > 1 for clause in clauses) < 2:
        return words
    if _is_put_off(Cursor(words)):
        return [*words, "later", ";"]
    kept: list[str] = []
    for clause in clauses:
        is_sentence = clause[-1] == ";" and kept[-1:] in ([], [";"])
        misleads = _misleads(Cursor([*clause[:-1], ";"]), is_sentence, read, may_be_mapped)
        kept += clause[-1:] if misleads else clause
    return kept


def _is_put_off(said: Cursor) -> bool:
    """As in "I am leaving at five. Go to the door then"."""
    limits = (said.meaning("constraint", at) for at in range(len(said.words)))
    return " ".join(said.words).rstrip(" ;").endswith(" then") and "time" in limits


def _misleads(clause: Cursor, is_sentence: bool, read: Reader, may_be_mapped: Callable[[Step], bool]) -> bool:
    clause.skip("filler", "and")
    if clause.sees("ambience"):
        return True
    if (clause.word() == "no" and name_length(clause, 1)) or " not before " in " ".join(clause.words):
        return False
    if _runs_into_an_order(clause):
        return False
    is_own = _names_a_day(clause) or (clause.word() in ("i", "we") and not clause.sees("correction"))
    if (clause.sees(*_OPENERS) and not is_own) or _OF_THE_ROBOT.intersection(clause.words):
        return False
    is_statement = is_own or any(clause.sees("finite", ahead=at) for at in range(1, len(clause.words)))
    if not (is_statement or is_sentence or clause.sees("subject")):
        return False
    alone = read(["go", "home", ";", *clause.words])  # as it reads after an order
    del alone.steps[:1]
    if any(_binds(limit, clause) for limit in alone.constraints) or alone.aside:
        return False
    goals = [step for step in alone.steps if step.action == "go" and may_be_mapped(step) and not step.need]
    is_asked = clause.sees("verb") or clause.sees("verb", ahead=clause.length("desire"))
    if goals and (is_asked or not is_statement):  # "I need to get to the kitchen", "the kitchen tomorrow"
        return False
    return bool(alone.steps or alone.constraints or (is_own and alone.setting.region))


def _names_a_day(clause: Cursor) -> bool:
    """ "Tomorrow is bin day" sets no time, while "tomorrow is fine" does."""
    length = clause.length("constraint")
    if clause.meaning("constraint") != "time" or clause.word(length) != "is":
        return False
    return clause.sees("determiner", ahead=length + 1) or clause.words[-2].endswith(("day", "night"))


def _runs_into_an_order(clause: Cursor) -> bool:
    """As in "the sofa is dirty but go to the bed"."""
    return any(
        clause.word(at) in ("and", "but", "then") and clause.meaning("verb", at + 1) in ("go", "turn")
        for at in range(len(clause.words))
    )


def _binds(limit: Constraint, clause: Cursor) -> bool:
    """Whether a limit may be meant for the robot."""
    said = " ".join(clause.words[clause.at :])
    if _RULES.intersection(clause.words) or limit.type == "speed":
        return True
    if limit.type in ("time", "condition"):
        if clause.sees("desire") or any(clause.sees("wonders", ahead=at) for at in range(len(clause.words))):
            return False
        if said.startswith("this is") or limit.text == "when":  # "I will say when"
            return True
        is_of_it = clause.sees("constraint", "function_word", "negation", ahead=2)
        is_impersonal = clause.sees("it_is") and not (
            is_of_it or clause.word(2) in ("due", "needed", "wanted")
        )
        return not is_impersonal and bool(_OF_THE_ERRAND.intersection(clause.words))
    names_a_place = limit.place is not None and (is_known(limit.place) or "the" in limit.text.split())
    if said.startswith("i can not"):  # whoever can not pass somewhere may be coming along
        return names_a_place and limit.type == "avoid" and clause.meaning("verb", 3) == "go"
    is_explicit = limit.place is not None and limit.text.startswith(("keep", "stay", "steer"))
    return (names_a_place or is_explicit) and limit.type != "prohibition"
