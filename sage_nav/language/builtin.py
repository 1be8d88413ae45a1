"""The built-in parser: reads an instruction clause by clause, with the wordings of data/grammar.yaml."""

from __future__ import annotations

from collections.abc import Iterable

from sage_nav.language.grammar import Cursor, tokenize
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_constraint, read_negation
from sage_nav.language.motions import read_bare_motion
from sage_nav.language.nouns import read_noun_phrase
from sage_nav.language.orders import read_order
from sage_nav.language.query import Query, Step, check_instruction
from sage_nav.language.remarks import read_bare_place, read_hint, read_question, read_remark, read_setting
from sage_nav.language.spelling import corrected
from sage_nav.language.stop import is_stop

_MAX_LABEL_WORDS = 8
_LINKS = ("filler", "request", "then", "and", "correction", "instead")
_CLAUSE_OPENERS = ("negation", "verb", "it_is", "there_is", "constraint")


class BuiltinParser:
    """Needs no model and no map. Words that give no order move nothing."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        """A map's `labels` let it read "lost and found" or "check-in desk" as one name."""
        self._labels = {tuple(words) for label in set(labels) if len(words := _words(label)[:-1]) > 1}

    def parse(self, text: str) -> Query:
        if is_stop(text):
            return Query(status="ok", steps=(Step(action="stop"),))
        check_instruction(text)
        cursor = Cursor(self._with_labels_joined(_words(text)))
        plan = Itinerary()
        while not cursor.done:
            _read_clause(cursor, plan)
        return plan.query()

    def _with_labels_joined(self, words: list[str]) -> list[str]:
        """A label that the grammar would take apart becomes one word, like an id."""
        for start in range(len(words)):
            for end in range(min(start + _MAX_LABEL_WORDS, len(words)), start + 1, -1):
                if tuple(label := words[start:end]) in self._labels and not _reads_as_a_name(label):
                    words[start:end] = ["_".join(filter(str.isalnum, label))]
                    break
        return words


def _words(text: str) -> list[str]:
    return [corrected(word) for word in tokenize(text)]


def _reads_as_a_name(label: list[str]) -> bool:
    cursor = Cursor(["the", *label])
    place = read_noun_phrase(cursor)
    if place is None or not cursor.done:
        return False
    return not (place.relations or (place.region and place.object)) and place.floor is None


def _read_clause(cursor: Cursor, plan: Itinerary) -> None:
    """Each reader adds one kind of clause to the plan and says whether it found one. The last always does."""
    start = cursor.at
    for reader in (
        _read_link,
        read_negation,
        read_constraint,
        read_hint,
        read_question,
        read_order,
        read_bare_motion,
        read_setting,
        read_bare_place,
        read_remark,
    ):
        if reader(cursor, plan):
            return
        cursor.at = start


def _read_link(cursor: Cursor, plan: Itinerary) -> bool:
    """Fillers, politeness, and the words that join clauses."""
    if cursor.take_word(";"):
        plan.nouns_are_goals = True
        return True
    if plan.steps and cursor.sees("verb", ahead=1) and cursor.take_word("to"):  # "turn left to face the bed"
        return True
    kind = max(_LINKS, key=cursor.length)
    forbids = cursor.word() == "no" and cursor.word(1).endswith("ing")  # "no going upstairs"
    if forbids or cursor.length(kind) < max(1, *map(cursor.length, _CLAUSE_OPENERS)):
        return False
    cursor.take(kind)
    if kind == "then":
        plan.after_then = True
    elif kind == "correction" and not cursor.sees("harmless"):
        del plan.steps[-1:]
    elif kind == "instead":
        del plan.steps[:-1]
    return True
