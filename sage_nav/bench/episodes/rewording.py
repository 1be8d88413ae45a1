"""Has an LLM word an instruction anew. It may change all but what picks out the targets."""

from __future__ import annotations

from collections.abc import Sequence

from sage_nav.bench.episodes.model import Kind
from sage_nav.bench.episodes.nouns import in_words, nouns_of
from sage_nav.errors import SageNavError
from sage_nav.language.chat import Chat, ChatFault
from sage_nav.scene import SceneMap, with_zones
from sage_nav.settings import LlmSettings
from sage_nav.userfiles import StrictModel

_TASK = """You write what a person says to a home robot. Say `draft` in new words, in at most 35 of them.
Keep each phrase in `keep` exactly as it is, in the same order. Name no other room or object of the building.
Add no route, no further errand and nothing that the robot must not do. For the kind "scenario", give an
everyday reason of your own. For "add_object", the robot still carries the same thing to the same place.
"""
_TRIES = 3
_LONGEST = 300
# These turn an errand into another, though its targets stay in the sentence.
_TURNING_WORDS = "not don't never avoid instead except away past back return behind opposite"


class _Reply(StrictModel):
    instruction: str


class Reworder:
    def __init__(self, settings: LlmSettings, scene: SceneMap) -> None:
        self._chat, self._model = Chat(settings), settings.model
        labels = {item.label for item in scene.objects} | {place.label for place in with_zones(scene.regions)}
        nouns = {noun for label in labels for noun in (in_words(label), *nouns_of(label).sure)}
        self._loaded = {*nouns, *_TURNING_WORDS.split()} - {""}

    def reword(self, kind: Kind, draft: str, references: Sequence[str]) -> str | None:
        """None if the model's sentence may mean something else. Raises if the model does not answer."""
        text = " ".join(self._ask({"kind": kind, "draft": draft, "keep": references}).split())
        rest, drafted = _without(references, text), _without(references, draft)
        if rest is None or drafted is None or len(text) > _LONGEST or not text.isprintable():
            return None
        return None if any(f" {w} " in rest and f" {w} " not in drafted for w in self._loaded) else text

    def _ask(self, request: dict[str, object]) -> str:
        for _ in range(_TRIES):
            try:
                return self._chat.ask(_TASK, request, _Reply, max_tokens=1000).instruction
            except ChatFault as fault:
                cause = str(fault)
        raise SageNavError(
            f"{self._model} did not answer in {_TRIES} tries ({cause}); "
            "the same command resumes, and --templates needs no model"
        )


def _without(references: Sequence[str], text: str) -> str | None:
    """Its other words, each between spaces; None unless it holds the references in order."""
    before, rest = "", " {} ".format(in_words(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))
    for reference in references:
        head, found, tail = rest.partition(f" {in_words(reference)} ")
        if not found:
            return None
        before, rest = before + head, f" {tail}"
    return before + rest
