"""One spelling for each name, so that "Book-Shelves" and "bookshelf" compare equal."""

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


def plain(text: str) -> str:
    """Lower case, without accents."""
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
