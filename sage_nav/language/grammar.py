"""Matches the wordings of data/grammar.yaml and data/needs.yaml against the words of an instruction."""

from __future__ import annotations

import re
from typing import Any

from sage_nav.language.lexicon import cached_by_vocabulary, read_data, vocabulary
from sage_nav.language.words import NUMBER

_MAX_WORDING_WORDS = 10
_SYMBOLS = {"(": "(?:", "[": "(?:", "]": ")?", ")": ")", "|": "|", "#": f"{NUMBER} "}


def as_number(word: str) -> float | None:
    return float(word) if re.fullmatch(NUMBER, word) and len(word) < 10 else None


@cached_by_vocabulary
def _wordings() -> dict[str, dict[Any, str]]:
    """For each category, the wording of each meaning."""
    tables = {
        name: entry if isinstance(entry, dict) else {name: entry}
        for name, entry in read_data("grammar").items()
    }
    for part in ("when", "to", "some"):
        tables[f"need_{part}"] = {
            name: need[part] for name, need in vocabulary().needs.items() if need.get(part)
        }
    return tables


def grammar_words() -> set[str]:
    return {
        word
        for table in _wordings().values()
        for wording in table.values()
        for word in re.findall("[a-z]+", wording)
    }


@cached_by_vocabulary
def _compiled(category: str) -> tuple[re.Pattern[str], list[Any]]:
    """One pattern with a group for each meaning, and those meanings."""
    table = _wordings()[category]
    groups = (
        "".join(_SYMBOLS.get(part, f"{part} ") for part in re.findall(r"\w+|\S", wording))
        for wording in table.values()
    )
    return re.compile("|".join(f"({group})" for group in groups)), list(table)


class Cursor:
    """A position in a list of words. Set `at` to go back."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.at = 0
        self._text = "".join(f"{word} " for word in words)
        self._offsets = [0, *(space.end() for space in re.finditer(" ", self._text))]
        self._matches: dict[tuple[str, int], tuple[Any, int]] = {}

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    def word(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead] if 0 <= self.at + ahead < len(self.words) else ";"

    def length(self, category: str, ahead: int = 0) -> int:
        """How many words the longest wording of this category covers here; 0 if there is none."""
        return self._match(category, self.at + ahead)[1]

    def sees(self, *categories: str, ahead: int = 0) -> bool:
        return any(self.length(category, ahead) for category in categories)

    def meaning(self, category: str, ahead: int = 0) -> Any:
        """The meaning of the longest wording of this category here, or None."""
        return self._match(category, self.at + ahead)[0]

    def take(self, category: str) -> Any:
        """As `meaning`, and steps over the wording, but never over the end of the sentence."""
        meaning, length = self._match(category, self.at)
        self.at += length - (length > 1 and self.word(length - 1) == ";")
        return meaning

    def take_word(self, *words: str) -> bool:
        found = not self.done and self.word() in words
        self.at += found
        return found

    def skip(self, *categories: str) -> None:
        while self.take(max(categories, key=self.length)) is not None:
            pass

    def number(self) -> float | None:
        """Reads "45", "forty five", "a hundred and twenty", "one eighty" or "one point five"."""
        if (value := as_number(self.word())) is not None:
            self.at += 1
            return value
        self.at += self.word() == "a" and self.word(1) == "hundred"
        is_fraction = self.word() == "point" and self.sees("number", ahead=1)
        value = 1 if self.word() == "hundred" else 0 if is_fraction else self.take("number")
        if value is None:
            return None
        if self.take_word("hundred") or (value < 4 and (self.meaning("number") or 0) >= 20):
            self.at += self.word() == "and" and self.sees("number", ahead=1)
            return 100 * value + (self.number() or 0)
        if value >= 20 and 0 < (self.meaning("number") or 0) < 10:
            value += self.take("number")
        if self.sees("number", ahead=1) and self.take_word("point"):
            value += self.take("number") / 10
        return float(value)

    def quantity(self, units: str) -> float | None:
        """A number with its unit, in the base unit of the table `units`."""
        start = self.at
        amount = self.number() if self.length("amount") < 2 else None  # "three quarters of a"
        amount = self.take("amount") if amount is None else amount
        if amount is not None:
            amount += self.take("and_a_part") or 0
            if unit := self.take(units):
                return float((amount + (self.take("and_a_part") or 0)) * unit)
        self.at = start
        return None

    def text_since(self, start: int) -> str:
        return " ".join(self.words[start : self.at]).strip(" ,;")

    def _match(self, category: str, start: int) -> tuple[Any, int]:
        if (category, start) not in self._matches:
            self._matches[category, start] = self._longest(category, start)
        return self._matches[category, start]

    def _longest(self, category: str, start: int) -> tuple[Any, int]:
        pattern, meanings = _compiled(category)
        if 0 <= start < len(self.words) and pattern.match(self._text, self._offsets[start]):
            for end in range(min(start + _MAX_WORDING_WORDS, len(self.words)), start, -1):
                if match := pattern.fullmatch(self._text, self._offsets[start], self._offsets[end]):
                    return meanings[(match.lastindex or 1) - 1], end - start
        return None, 0
