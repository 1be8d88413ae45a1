"""Chooses the parser."""

from __future__ import annotations

from sage_nav.language.builtin import BuiltinParser
from sage_nav.language.llm import LlmParser
from sage_nav.language.query import Parser
from sage_nav.settings import Settings


def make_parser(settings: Settings) -> Parser:
    """The LLM parser only if the settings name a model: a key in the environment sends nothing."""
    return LlmParser(settings.llm) if settings.llm else BuiltinParser()
