"""The built-in parser: reads an instruction clause by clause, with the wordings of data/grammar.yaml."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from sage_nav.language.asides import as_typed, read_aside, read_ban
from sage_nav.language.assumed import assume_travel
from sage_nav.language.background import without_background
from sage_nav.language.corrections import read_correction, read_hesitation
from sage_nav.language.descriptions import is_known, same_noun, whereabouts
from sage_nav.language.grammar import Cursor
from sage_nav.language.hints import read_hint, read_setting, read_viewpoint, read_wish
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.limits import read_constraint, read_negation, sees_order
from sage_nav.language.motions import read_bare_motion
from sage_nav.language.needs import stated_need
from sage_nav.language.nouns import name_length, read_noun_phrase
from sage_nav.language.orders import read_order
from sage_nav.language.query import Description, Query, Step, check_instruction
from sage_nav.language.remarks import read_bare_place, read_no_order, read_question, read_remark
from sage_nav.language.shifts import read_shift
from sage_nav.language.spelling import respelt
from sage_nav.language.stop import is_stop
from sage_nav.language.words import tokenize

_MAX_LABEL_WORDS = 8
_LINKS = ("filler", "request", "desire", "then", "and", "correction", "instead")
_CLAUSE_OPENERS = (
    "negation",
    "verb",
    "it_is",
    "there_is",
    "constraint",
    "purpose",
    "go_there",
    "order",
    "wish",
    "direction",
    "in_place",
)


class BuiltinParser:
    """Needs no model and no map. Words that give no order and state no need move nothing."""

    def __init__(self, labels: Iterable[str] = (), assumes_travel: bool = False) -> None:
        """A map's `labels` let it read "lost and found" or "check-in desk" as one name.

        With `assumes_travel`, a chore or a remark that names places is an order to go to them.
        """
        self._assumes_travel = assumes_travel
        self._labels = {tuple(tokenize(label)[:-1]) for label in set(labels)}
        self._own_words = {
            form for label in self._labels for word in label for form in (word, word.replace("'", ""))
        }

    def parse(self, text: str) -> Query:
        if is_stop(text):
            return Query(status="ok", steps=(Step(action="stop"),))
        check_instruction(text)
        words = self.words_of(text)
        plan = self._plan(order := without_background(words, self._read, self._may_be_mapped))
        if order != words and not (plan.has_chore or any(step.action != "stop" for step in plan.steps)):
            plan = self._plan(words)  # it was no background, since nothing else is asked
        if self._only_warns(plan.steps, Cursor(words)):
            plan.call_off(len(words))
        if plan.aside and plan.aside.name:
            plan.aside = plan.aside.model_copy(
                update={"name": as_typed(plan.aside.name.replace("_", " "), text)}
            )
        return plan.query()

    def _only_warns(self, steps: list[Step], said: Cursor) -> bool:
        actions = [step.action for step in steps]
        return (
            ("move" in actions and _sounds_an_alarm(said))
            or (actions == ["move"] and not self._assumes_travel and _tells_what_is_left(said))
            or any(step.object == "danger" for step in steps)  # "look for danger" names no thing
        )

    def _plan(self, words: list[str]) -> Itinerary:
        plan = self._read(words)
        if self._assumes_travel:
            assume_travel(words, plan, self._may_be_mapped)
            plan.steps[:-1] = [step for step in plan.steps[:-1] if not self._is_in_hand(step)]
        return plan

    def _read(self, words: list[str]) -> Itinerary:
        plan = _read(words, Itinerary())
        return _read(words, Itinerary(told_to_go=True)) if self._assumes_travel and plan.has_chore else plan

    def _may_be_mapped(self, step: Step) -> bool:
        """Unlike the "late" of "it is getting late", which reads as a chore too."""
        return is_known(step) or self._own_words.issuperset((step.object or "").split())

    def _is_in_hand(self, step: Step) -> bool:
        """A thing to be carried that the map lacks, and that is not said to be anywhere."""
        is_nowhere = step.task and step.object and all(each.loose for each in whereabouts(step))
        labels = (Description(object=" ".join(label)) for label in self._labels)
        return bool(is_nowhere and self._labels) and not any(same_noun(step, label) for label in labels)

    def words_of(self, text: str) -> list[str]:
        """Respelt. A label that the grammar would take apart becomes one word, like an id."""
        words = respelt(tokenize(text), self._own_words)
        for start in range(len(words)):
            for end in range(min(start + _MAX_LABEL_WORDS, len(words)), start + 1, -1):
                if tuple(label := words[start:end]) in self._labels and not _reads_as_a_name(label):
                    words[start:end] = ["_".join(word for word in label if word[0].isalnum())]
                    break
        return words


def _read(words: list[str], plan: Itinerary) -> Itinerary:
    cursor = Cursor(words)
    while not cursor.done:
        _read_clause(cursor, plan)
    if plan.ends_in_a_retraction:  # "the sofa, then the fridge. Never mind" does not leave the sofa
        plan.call_off(plan.corrected_at)
    if not (plan.steps or plan.wish):
        plan.wish = stated_need(words[plan.corrected_at :])
    return plan


def _sounds_an_alarm(said: Cursor) -> bool:
    return any(said.sees("alarm", ahead=at) for at in range(len(said.words)))


def _tells_what_is_left(said: Cursor) -> bool:
    """With no verb before it, "two metres left" may be the distance that remains."""
    is_asked = False
    for at, word in enumerate(said.words):
        is_asked = word not in (";", ",") and (is_asked or said.sees("verb", "shift", "request", ahead=at))
        if said.sees("metres", ahead=at) and said.word(at + 1) == "left":
            return not (is_asked or "please" in said.words)
    return False


def _reads_as_a_name(label: list[str]) -> bool:
    cursor = Cursor(["the", *label, ";"])
    place = read_noun_phrase(cursor)
    if place is None or cursor.word() != ";":
        return False
    is_whole = len(place.attributes) + len((place.object or place.region or "").split()) == len(label)
    return is_whole and not (place.relations or place.need) and place.floor is None


def _read_clause(cursor: Cursor, plan: Itinerary) -> None:
    """Each reader adds one kind of clause to the plan and says whether it found one. The last always does."""
    readers = (
        read_hesitation,
        read_ban,
        read_aside,
        read_no_order,
        _read_link,
        _read_out_of_order,
        read_viewpoint,
        read_shift,
        read_negation,
        read_constraint,
        read_wish,
        read_hint,
        read_question,
        read_order,
        read_bare_motion,
        read_setting,
        read_bare_place,
        read_remark,
    )
    _read_first(cursor, plan, readers)


def _read_first(
    cursor: Cursor, plan: Itinerary, readers: Iterable[Callable[[Cursor, Itinerary], bool]]
) -> bool:
    start = cursor.at
    for reader in readers:
        if reader(cursor, plan) and cursor.at > start:
            return True
        cursor.at = start
    return False


def _read_link(cursor: Cursor, plan: Itinerary) -> bool:
    """Fillers, politeness, and the words that join clauses."""
    if cursor.take_word(";"):
        plan.nouns_are_goals, plan.speaker_acts = True, False
        return True
    if plan.steps and cursor.sees("verb", ahead=1) and cursor.take_word("to"):  # "turn left to face the bed"
        return True
    kind = max(_LINKS, key=cursor.length)
    forbids = cursor.word() == "no" and cursor.word(1).endswith("ing")  # "no going upstairs"
    if (cursor.word(-1), cursor.word()) == (";", "no") and (length := name_length(cursor, 1)):
        forbids |= (
            cursor.word(1 + length) == ";" or not plan.steps
        )  # "... No carpets.", "No shoes in the hall"
    if forbids or cursor.length(kind) < max(1, *map(cursor.length, _CLAUSE_OPENERS)):
        return False
    if kind == "correction":
        return read_correction(cursor, plan)
    cursor.take(kind)
    if kind != "filler" or cursor.word(-1) == "please":
        plan.speaker_acts = kind == "desire"
    if kind == "then":
        plan.after_then = True
    elif kind == "instead":
        del plan.steps[:-1]
    return True


def _read_out_of_order(cursor: Cursor, plan: Itinerary) -> bool:
    """Reads travel that is not to be done in the order in which it is said."""
    if not (sees_order(cursor) or (cursor.meaning("order") == "first" and plan.steps)):
        return False
    earlier, plan.steps = plan.steps, []
    kind = cursor.take("order")
    while cursor.word() != ";" and not _read_first(cursor, plan, (read_shift, read_order)):
        cursor.at += 1
    if kind == "before" and not earlier:
        plan.postponed, plan.steps = plan.steps, []
    elif kind == "before":
        plan.steps = earlier + plan.steps
    else:
        plan.steps = earlier[:-1] + plan.steps + earlier[-1:]
    plan.after_then = True
    return True
