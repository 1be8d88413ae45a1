"""Corrects slips of the finger, and leaves alone what may be another word."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from sage_nav.language.grammar import grammar_words
from sage_nav.language.lexicon import read_data, vocabulary
from sage_nav.language.words import singular

_KEY_POSITIONS = {
    key: complex(column + row / 2, row)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}


@lru_cache(maxsize=2**14)
def corrected(word: str) -> str:
    """The known word of which this is a misspelling, or else the word itself."""
    if not word.isalpha() or is_word(word):
        return word
    if fixed := intended_word(word, known_words()):
        return fixed
    fixed = intended_word(word[:-1], known_words()) if word.endswith("s") else None
    return f"{fixed}s" if fixed else word


def is_word(word: str) -> bool:
    """Whether the package knows this to be rightly spelt."""
    return not {word, singular(word)}.isdisjoint(_real_words())


def intended_word(typed: str, words: Iterable[str]) -> str | None:
    """The one of `words` that a slip most likely turned into `typed`; the earlier wins a tie."""
    scorer: Any = OSA.distance  # rapidfuzz's stubs reject its own integer scorers
    near = process.extract(typed, words, scorer=scorer, score_cutoff=1 + (len(typed) >= 7), limit=None)
    slips = [(distance, sorted(word) != sorted(typed), index, word) for word, distance, index in near]
    return next((word for *_, word in sorted(slips) if _is_slip(typed, word)), None)


@cache
def known_words() -> tuple[str, ...]:
    """Words of labels first, since those are the likeliest to be meant."""
    known = vocabulary()
    names = [entry.label for entry in known.rooms] + [entry.label for entry in known.objects]
    names += [name for entry in known.objects for name in (*entry.synonyms, *entry.kinds)]
    names += [name for entry in known.rooms for name in entry.synonyms] + list(known.attributes)
    return tuple(dict.fromkeys([*" ".join(names).split(), *sorted(grammar_words())]))


@cache
def _real_words() -> frozenset[str]:
    return frozenset([*known_words(), *read_data("not_typos").split()])


def _is_slip(typed: str, word: str) -> bool:
    """The shorter the word, the fewer edits are believable: most of them give another word."""
    if sorted(typed) == sorted(word) or _without_doubles(typed) == _without_doubles(word):
        return len(typed) >= 3
    if len(typed) < 9 and OSA.distance(typed, word) > 1:
        return False
    if len(word) >= 5 and len(typed) >= 4 and typed[0] == word[0]:
        return True
    if len(typed) != len(word):
        return len(word) >= 7 or (len(word) == 4 and len(typed) == 5 and typed[0] == word[0])
    keys = [
        (_KEY_POSITIONS.get(a, 99), _KEY_POSITIONS.get(b, -99))
        for a, b in zip(typed, word, strict=True)
        if a != b
    ]
    return len(word) >= 4 and all(abs(a - b) < 1.2 for a, b in keys)


def _without_doubles(word: str) -> str:
    return "".join(letter for letter, before in zip(word, f" {word}", strict=False) if letter != before)
