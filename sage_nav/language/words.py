"""Splits text into words, and spells each name one way: "Book-Shelves" and "bookshelf" compare equal."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_IRREGULAR = {
    "people": "person", "men": "man", "women": "woman", "children": "child", "mice": "mouse", "feet": "foot",
    "knives": "knife", "cacti": "cactus", "glasses": "glasses", "tvs": "tv", "pcs": "pc",
}  # fmt: skip
_PLURAL_ENDINGS = (("lves", "lf"), ("aves", "af"), ("ies", "y"), ("atoes", "ato"))
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"\d+d\b|[^\W\d_]+|\d+")
NUMBER = r"-?\d+(?:\.\d+)?"
_TOKEN = re.compile(rf"\w+_[\w.\-]*\w|\d+(?:st|nd|rd|th|d)\b|(?<!\w){NUMBER}|\d+|[^\W\d_]+(?:'s)?|[,;]")
_PREDICATE = (
    "on|in|at|by|next|near|beside|behind|under|between|all|not|an?|the|too|so|about|almost|dying|dead|got"
)
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[\u2018\u2019`]", "'"),
        ("\u00b0", " degrees "),
        ("&", " and "),
        ("(?<=[a-z]{2})/(?=[a-z]{2})", " or "),
        (r"\b(u+[mh]+m?|erm?|hm+)\b(?![ -]oh\b),?", " "),
        (r" (n't|'(s|m|d|re|ll|ve))\b", r"\1"),
        (r"\b(do?n ?'?t|dno'?t|do'nt|don;t|dotn|donot|dint)\b", "do not"),
        (r"\b(can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|should|would|could|must|need|have|has)n'?t\b", r"\1 not"),
        (r"\blet'?s\b", "let us"),
        (r"\b(it|that|there|what|where|who|here|he|she|how)'s\b|\b(that|there|what|where)s\b", r"\1\2 is"),
        (rf"\bits(?= (?:{_PREDICATE}|right (?:by|next|there))\b)", "it is"),
        (rf"'s(?= (?:{_PREDICATE})\b)", " is"),
        (r"\b(?:to|on) (the \w+(?: \w+)?)'s (left|right)\b(?: side)?", r"\2 of \1"),
        (r"\b(?:to|on) its (left|right)\b(?: side)?", r"\1 of it"),
        (r"\boff[- ]white\b", "offwhite"),
        (r"\bw/ ?", "with "),
        (r"\b[a-z]+-+ (?=[a-z])", ""),  # a false start: "the ki- kitchen"
        (r"\b(the|to|go|a|to the|go to)(?:,? \1\b)+", r"\1"),
        (r"\bi'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"'ve\b", " have"),
        (r"(?:(\d) ?|\b)1[/\u2044]2\b", r"0\1.5"),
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


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def split_words(name: str) -> list[str]:
    """The words and numbers of a name in CamelCase, snake_case or prose; a possessive loses its "'s"."""
    spaced = plain(_WORD_BOUNDARY.sub(" ", name)).replace("_", " ").replace("&", " and ")
    return _WORD.findall(re.sub(r"['\u2019]s\b", "", spaced))


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    for ending, replacement in _PLURAL_ENDINGS:
        if word.endswith(ending):
            return word[: -len(ending)] + replacement
    return word[:-2] if word.endswith(("ches", "shes", "xes", "sses")) else word[:-1]


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """What is left of a name without its case, spacing, plurals and leading zeros."""
    return "".join(
        word.lstrip("0") or "0" if word.isdigit() else singular(word) for word in split_words(name)
    )
