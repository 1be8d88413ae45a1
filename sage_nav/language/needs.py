"""Reads needs: "I'm thirsty", "somewhere to sit", "a snack". The grounder finds what meets them."""

from __future__ import annotations

import re
from collections import defaultdict

from sage_nav.language.grammar import Cursor
from sage_nav.language.lexicon import cached_by_vocabulary, vocabulary
from sage_nav.language.query import Description
from sage_nav.language.words import singular

_MAX_LINK_WORDS = 4  # "where | we usually go to | eat"
_DISOWNING = frozenset({"not", "never", "been", "was", "were"})  # "something to drink is not needed"
_SPEAKERS = frozenset({"i", "we", "my", "our", "me", "am"})
# A sentence with one of these is about someone else, another time, or what is not so.
_NOT_NOW = frozenset({
    "not", "no", "never", "was", "were", "had", "been", "yesterday", "earlier", "will", "if", "when", "he",
    "she", "they", "you", "your", "sometimes", "always", "usually", "often", "of", "anymore", "but",
})  # fmt: skip


def read_purpose(cursor: Cursor) -> Description | None:
    """Reads "something to drink", "the room where we cook", "whatever keeps the butter fresh"."""
    start = cursor.at
    if not cursor.take("purpose"):
        return None
    is_a_room = not {"room", "house"}.isdisjoint(cursor.words[start : cursor.at])
    is_subject = cursor.word(start - cursor.at - 1) == ";"
    takes_hints = not (is_subject or _is_described(cursor, is_a_room))
    worded = read_activity(cursor)
    _skip_activity(cursor)
    hinted = _need_hinted_at(cursor.words[start : cursor.at]) if takes_hints else None
    need = hinted or (worded.need if worded else None)
    if need is None or (is_subject and not _DISOWNING.isdisjoint(cursor.words[start : cursor.at])):
        cursor.at = start
        return None
    return _meeting(need, is_a_room)


def read_activity(cursor: Cursor) -> Description | None:
    """Reads "(I can) wash my hands", up to the end of the clause or to where that is to be."""
    start = cursor.at
    while not cursor.sees("need_to") and cursor.at < start + _MAX_LINK_WORDS and cursor.take("purpose_link"):
        pass
    if (need := cursor.take("need_to")) is None:
        cursor.at = start
        return None
    _skip_activity(cursor)
    return _meeting(need)


def need_of_goods(words: list[str]) -> str | None:
    goods = Cursor(words)
    return goods.meaning("need_some") if goods.length("need_some") == len(words) else None


def stated_need(words: list[str]) -> Description | None:
    """The first need that the speaker has now, or wants to see to."""
    for clause in " ".join(words).replace(",", ";").split(";"):
        cursor = Cursor([*clause.split(), ";"])
        if cursor.sees("question") and not cursor.sees("wish", "desire"):
            continue
        if need := _wanted_activity(cursor) or _state(cursor):
            return need
    return None


def _wanted_activity(cursor: Cursor) -> Description | None:
    for start in range(len(cursor.words)):
        cursor.at = start
        is_denied = not {"not", "never", "no"}.isdisjoint(cursor.words[:start])
        is_theirs = cursor.word() in ("need", "want") and start > 0
        leads_there = cursor.meaning("verb") == "go" and cursor.word(cursor.length("verb") - 1) in (
            "me",
            "us",
        )
        if not (is_denied or is_theirs) and cursor.take("verb" if leads_there else "desire"):
            cursor.skip("filler")
            if need := read_activity(cursor):
                return need
    return None


def _state(cursor: Cursor) -> Description | None:
    for start in range(len(cursor.words)):
        cursor.at = start
        if need := cursor.take("need_when"):
            before, after = cursor.words[:start], cursor.words[cursor.at :]
            has_other_subject = not _SPEAKERS.intersection(before) and {"is", "are", "looks", "seems"} & set(
                before[1:]
            )
            is_impersonal = before[:1] in (["it"], ["the"]) and cursor.words[start] in (
                "stuffy",
                "airless",
                "bedtime",
                "time",
            )
            is_now = _NOT_NOW.isdisjoint([*before, *after[:1]]) and (is_impersonal or not has_other_subject)
            is_here = "here" in after or "room" in before or before[-1:] == ["we"]
            is_of_a_thing = cursor.words[start] in ("is", "are") and not is_here
            return _meeting(need) if is_now and not is_of_a_thing else None
    return None


def _skip_activity(cursor: Cursor) -> None:
    """To the end of the clause, or to where it is to be: "in the kitchen", "from the fridge"."""
    while cursor.word() != ";" and not cursor.sees("then", "floor"):
        link = max(cursor.length("relation"), cursor.length("in_region"))
        is_where = link and cursor.word() != "with" and cursor.sees("determiner", ahead=link)
        lists_more = cursor.word() == "and" and not cursor.sees("verb", "then", "request", "filler", ahead=1)
        if (is_where and _is_a_place(cursor, link + 1)) or (cursor.sees("and") and not lists_more):
            return
        if cursor.meaning("constraint") not in (None, "via") or cursor.word() in ("via", "through"):
            return
        cursor.at += 1


def _is_a_place(cursor: Cursor, ahead: int) -> bool:
    """Unlike the "evening" of "in the evening", or the "tap" of "water from the tap"."""
    known = vocabulary()
    words = [cursor.word(ahead + more) for more in range(3)]
    names = [*words, " ".join(words[:2])]
    return any(known.room_named(name) or known.is_a(name, "furniture", "appliance") for name in names)


def _is_described(cursor: Cursor, is_a_room: bool) -> bool:
    """Whether a place is told by what is there, as in "(the room where) the milk carton is"."""
    if cursor.sees("relation", "there_is", "copula") or cursor.word() in ("has", "contains"):
        return True
    ends = (at for at in range(cursor.at, len(cursor.words)) if cursor.words[at] in (";", ",", "and"))
    clause = cursor.words[cursor.at : next(ends, cursor.at)]
    names = (
        " ".join(clause[at + 1 : at + 1 + length])
        for at, word in enumerate(clause)
        for length in (1, 2)
        if word == "the"
    )
    return (is_a_room or clause[-1:] in (["is"], ["on"], ["in"])) and any(map(vocabulary().is_thing, names))


def _need_hinted_at(words: list[str]) -> str | None:
    """The need that most of the words are about. A wording of its own counts for as much as a word."""
    clause = Cursor([*words, ";"])
    worded = filter(None, (clause.meaning("need_to", at) for at in range(len(words))))
    counts: defaultdict[str, float] = defaultdict(float, dict.fromkeys(worded, 1.0))
    for stem in dict.fromkeys(map(_stem, words)):
        needs = _needs_by_stem().get(stem, [])
        for need in needs:
            counts[need] += 1 / len(needs)
    return max(counts, key=counts.__getitem__, default=None)


@cached_by_vocabulary
def _needs_by_stem() -> dict[str, list[str]]:
    by_stem = defaultdict(list)
    for name, need in vocabulary().needs.items():
        for stem in dict.fromkeys(map(_stem, need.get("about", "").split())):
            by_stem[stem].append(name)
    return by_stem


def _stem(word: str) -> str:
    """The same for "bake", "bakes", "baked" and "baking"."""
    return re.sub(r"([^s])\1$", r"\1", re.sub(r"(?<=...)(ing|ed|e)$", "", singular(word)))


def _meeting(need: str, is_a_room: bool = False) -> Description:
    things = vocabulary().needs[need]["things"]
    rooms = [name for name in things if vocabulary().room_named(name) and not vocabulary().is_thing(name)]
    if is_a_room and rooms:
        return Description(region=rooms[0], need=need, any=True)
    return Description(object=things[0], need=need, any=True)
