"""Chooses the parser."""

from __future__ import annotations

from collections.abc import Iterable

from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.llm import LlmParser
from sage_nav.language.query import Parser
from sage_nav.settings import Settings


def make_parser(settings: Settings, labels: Iterable[str] = ()) -> Parser:
    """The LLM parser only if the settings name a model: a key in the environment sends nothing."""
    builtin = BuiltinParser(labels)
    return LlmParser(settings.llm, builtin) if settings.llm else builtin
