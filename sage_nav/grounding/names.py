"""How well a phrase names each label of a map, by words alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sage_nav.geometry import Array
from sage_nav.language import ObjectEntry, vocabulary
from sage_nav.language.spelling import corrected, intended_word, is_word
from sage_nav.language.words import name_key, singular, split_words

EXACT, SYNONYM, KIND, PARTIAL = 1.0, 0.86, 0.75, 0.72
# Below the threshold: offered as candidates, never chosen. A label that is too GENERAL ("table" for "dining
# table") is chosen all the same where its room bears the phrase out.
GENERAL, RESEMBLES = 0.45, 0.3
_ADJECTIVE = re.compile(r"\w{3,}(ing|ed|ish|ful|ous|less|able|[^aeo]y)")
_ASIDE = re.compile(r"(?i)[(,]| - |[ _](?:by|near|next|beside|behind|under|on|in|at|to|for|with)[ _]")


@dataclass(frozen=True)
class Name:
    """In "old oak dining tables 2", the head is "dining table"; "old", "wooden" and "2" are modifiers."""

    key: str
    head: str  # as a key
    concept: str  # the key of the head's entry in the vocabulary, or else the head
    last_word: str
    modifiers: frozenset[str]
    entry: ObjectEntry | None
    of_room: bool  # a "master bedroom" is a bedroom, whatever the modifier

    @cached_property
    def nouns(self) -> frozenset[str]:
        """The modifiers that may make it another thing; a colour or a room does not."""
        known = vocabulary()
        plain = {word for word in self.modifiers if word in known.attributes or is_room_word(word)}
        return self.modifiers - plain - self.tags

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(filter(_is_tag, self.modifiers))


def is_room_word(word: str) -> bool:
    known = vocabulary()
    return word == "room" or (any(map(known.room_named, (word, f"{word} room"))) and not known.is_thing(word))


def _is_tag(word: str) -> bool:
    return word.isdigit() or len(word) == 1


@lru_cache(maxsize=2**16)
def read_name(text: str, of_room: bool) -> Name:
    known = vocabulary()
    words = [corrected(word) for word in split_words(text)] or [text]
    key = name_key(" ".join(words))
    if aside := _aside_length(text):
        words = words[-aside:] + words[:-aside]
    if "of" in words[1:-1] and not known.is_thing(text):  # "bottle of milk" is a milk bottle
        words = words[words.index("of") + 1 :] + words[: words.index("of")]
    end = max((index + 1 for index, word in enumerate(words) if not _is_tag(word)), default=len(words))
    is_known = known.room_named if of_room else known.is_thing
    start = next((index for index in range(end) if is_known(" ".join(words[index:end]))), end - 1)
    head = " ".join(words[start:end])
    entry = None if of_room else known.object_named(head)
    named = known.room_named(head) if of_room else entry
    modifiers = frozenset(
        known.attributes.get(word) or name_key(word) for word in words[:start] + words[end:]
    )
    concept = name_key(named.label if named else head)
    return Name(key, name_key(head), concept, singular(words[end - 1]), modifiers, entry, of_room)


def _aside_length(text: str) -> int:
    """How many words follow the noun in "ladder (tall)", "chair, red" or "plant by the window"."""
    link, is_thing = _ASIDE.search(text), vocabulary().is_thing
    front = split_words(text[: link.start()]) if link else []
    if not (link and front) or is_thing(text):
        return 0
    has_noun = link[0] == "(" or any(is_thing(" ".join(front[at:])) for at in range(len(front)))
    return len(split_words(text)) - len(front) if has_noun else 0


def agreement(asked: Name, label: Name) -> float:
    if asked.key == label.key:
        return EXACT
    if asked.tags - label.tags:  # "room 12" is not any room
        return RESEMBLES
    head = _head_agreement(asked, label)
    if unmatched := asked.nouns - label.nouns:
        # A "gaming chair" may be the "chair", though not the "folding chair"; a "flower bed" is no "bed".
        describes = asked.of_room or all(map(_ADJECTIVE.fullmatch, unmatched))
        return PARTIAL if head >= SYNONYM and describes and not label.nouns else min(head, RESEMBLES)
    if asked.modifiers - label.modifiers:
        return min(head, PARTIAL) if head >= SYNONYM else head * PARTIAL
    return min(head, KIND) if label.modifiers - asked.modifiers - label.tags - _describing(label) else head


def _describing(name: Name) -> frozenset[str]:
    return frozenset(name.modifiers & vocabulary().attributes.keys())


def _head_agreement(asked: Name, label: Name) -> float:
    if asked.concept == label.concept:
        varieties = set(map(name_key, label.entry.varieties if label.entry else ()))
        return (
            EXACT
            if asked.head == label.head
            else RESEMBLES
            if {asked.head, label.head} <= varieties
            else SYNONYM
        )
    if label.entry and asked.concept in map(name_key, label.entry.kinds):
        return KIND
    if asked.entry and label.concept in map(name_key, asked.entry.kinds) and not label.nouns:
        return PARTIAL if asked.last_word == label.head and not asked.entry.rooms else GENERAL
    if asked.head == label.last_word:  # a "washing machine" is a "machine", but a "pet bed" is no "bed"
        return RESEMBLES if asked.entry else PARTIAL
    return RESEMBLES if asked.last_word == label.last_word else 0.0


class NameIndex:
    """Compares a phrase only with the labels that share a head, a kind or a last word with it."""

    def __init__(self, labels: Sequence[str], ids: Sequence[str], *, of_rooms: bool) -> None:
        self._of_rooms = of_rooms
        rows = {label: row for row, label in enumerate(dict.fromkeys(labels))}
        self._row_of_thing = np.array([rows[label] for label in labels], dtype=int)
        self._names = [read_name(label, of_rooms) for label in rows]
        self._thing_of_id = {tuple(split_words(id_)): index for index, id_ in enumerate(ids)}
        self._rows_by_word: dict[str, set[int]] = defaultdict(set)
        for row, name in enumerate(self._names):
            for word in _lookup_words(name):
                self._rows_by_word[word].add(row)
        words = dict.fromkeys(word for label in rows for word in split_words(label) if word.isalpha())
        self._own_words = [word for word in words if not is_word(word)]

    def scores(self, phrase: str) -> Array:
        """[N] for the things whose labels were given."""
        asked = read_name(" ".join(map(self._respelt, split_words(phrase))) or phrase, self._of_rooms)
        by_label = np.zeros(len(self._names))
        for row in set().union(*(self._rows_by_word.get(word, ()) for word in _lookup_words(asked))):
            by_label[row] = agreement(asked, self._names[row])
        return by_label[self._row_of_thing]

    def with_id(self, phrase: str) -> int | None:
        return self._thing_of_id.get(tuple(split_words(phrase)))

    def _respelt(self, word: str) -> str:
        """Corrects towards the map's own words. Short ones may well be words that we do not know."""
        if len(word) < 6 or is_word(word) or not word.isalpha():
            return word
        return intended_word(word, self._own_words) or word


def _lookup_words(name: Name) -> list[str]:
    return [name.key, name.concept, name.last_word, *map(name_key, name.entry.kinds if name.entry else ())]
