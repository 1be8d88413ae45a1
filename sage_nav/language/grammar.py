"""Splits an instruction into words, and matches the wordings of data/grammar.yaml against them."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from sage_nav.language.lexicon import read_data
from sage_nav.language.words import plain

_MAX_WORDING_WORDS = 9
_NUMBER = r"-?\d+(?:\.\d+)?"
_TOKEN = re.compile(rf"\w+_[\w.\-]*\w|\d+(?:st|nd|rd|th|d)\b|(?<!\w){_NUMBER}|\d+|[^\W\d_]+(?:'s)?|[,;]")
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[\u2018\u2019`]", "'"),
        ("\u00b0", " degrees "),
        ("&", " and "),
        (r"\b(u+[mh]+|erm?|hm+)\b,?", " "),
        (r" (n't|'(s|m|d|re|ll|ve))\b", r"\1"),
        (r"\b(do?n ?'?t|dno'?t|do'nt|don;t|dotn|donot|dint)\b", "do not"),
        (r"\b(can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|should|would|could|must|need|have|has)n'?t\b", r"\1 not"),
        (r"\blet'?s\b", "let us"),
        (r"\b(it|that|there|what|where|who|here|he|she|how)'s\b|\b(that|there|what|where)s\b", r"\1\2 is"),
        (r"\bi'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"'ve\b", " have"),
        (r"o'clock", "oclock"),
        (r"(?<=\d),(?=\d\d?\s*(m|meters?|metres?)\b)", "."),
        (r"(?<![\w.])\.(?=\d)", "0."),
        (r"\.\.\.|[()\u2013\u2014]| - |:(?!\d)", " , "),
        (r"[!?\n]|\.(?!\d)", " ; "),
    )
)


def tokenize(text: str) -> list[str]:
    """Lower-case words, numbers, ids such as "chair_3", "," and ";", which ends every sentence."""
    text = plain(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return [*_TOKEN.findall(text), ";"]


def as_number(word: str) -> float | None:
    return float(word) if re.fullmatch(_NUMBER, word) and len(word) < 10 else None


@cache
def _wordings() -> dict[str, Any]:
    return dict(read_data("grammar"))


def grammar_words() -> set[str]:
    tables = [entry.values() if isinstance(entry, dict) else [entry] for entry in _wordings().values()]
    return {word for table in tables for wording in table for word in re.findall("[a-z]+", wording)}


@cache
def _compiled(category: str) -> tuple[re.Pattern[str], list[Any]]:
    """One pattern with a group for each meaning, and those meanings."""
    entry = _wordings()[category]
    table = entry if isinstance(entry, dict) else {category: entry}
    symbols = {"(": "(?:", "[": "(?:", "]": ")?", ")": ")", "|": "|", "#": f"{_NUMBER} "}
    groups = (
        "".join(symbols.get(part, f"{part} ") for part in re.findall(r"\w+|\S", wording))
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

    def meaning(self, category: str) -> Any:
        """The meaning of the longest wording of this category here, or None."""
        return self._match(category, self.at)[0]

    def take(self, category: str) -> Any:
        """As `meaning`, and steps over the wording."""
        meaning, length = self._match(category, self.at)
        self.at += length
        return meaning

    def take_word(self, *words: str) -> bool:
        found = not self.done and self.word() in words
        self.at += found
        return found

    def skip(self, *categories: str) -> None:
        while length := max(self.length(category) for category in categories):
            self.at += length

    def quantity(self, units: str) -> float | None:
        """A number with its unit, in the base unit of the table `units`."""
        start, amount = self.at, as_number(self.word())
        self.at += amount is not None
        amount = self.take("number") if amount is None else amount
        if amount is not None and (unit := self.take(units)):
            return float(amount * unit)
        self.at = start
        return None

    def text_since(self, start: int) -> str:
        return " ".join(self.words[start : self.at]).strip(" ,;")

    def _match(self, category: str, start: int) -> tuple[Any, int]:
        pattern, meanings = _compiled(category)
        if 0 <= start < len(self.words) and pattern.match(self._text, self._offsets[start]):
            for end in range(min(start + _MAX_WORDING_WORDS, len(self.words)), start, -1):
                if match := pattern.fullmatch(self._text, self._offsets[start], self._offsets[end]):
                    return meanings[(match.lastindex or 1) - 1], end - start
        return None, 0
