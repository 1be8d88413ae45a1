"""Recognises "stop" with a few regular expressions, so that nothing slow stands in its way."""

from __future__ import annotations

import re

_READ_CHARS = 300
_TRAVEL = r"(?:go|goto|head|drive|walk|move|navigate|come|turn|return|take|bring|find|enter|approach)\b"
_MOTION = (
    r"(?:proceed|advance|travel|continue|step|roll|scoot|creep|edge|inch|rotate|spin|pivot|swivel|swing|face|"
    r"make (?:a|your)|do a|get (?:to|over|close)|reach|locate|visit|look for|seek|reverse|back up|retreat)\b"
)
_AMOUNT = r"(?:\d+(?:c?m)?|met(?:er|re)s?|centimet(?:er|re)s|feet|steps|paces|degrees)\b"
# Beside one of these, an amount is no move to make first: "the stairs are two feet away, brake and stop".
_WARNING = (
    r"dont|not|no|never|too|is|its|theres|(?:are|youre)(?! facing| pointing)|my|(?:the|those|these) steps"
)
_PLACE = (
    r" (?:(?:right|just|over|somewhere|anywhere) )?(?:"
    r"(?:at|by|in|near|next|beside|when|once|if|after|before|outside|behind|\d+)\b|"
    r"(?:close (?:to|by)|alongside|inside|within(?: reach of)?|short of|opposite) (?:the|an?|any) )"
)
_AT_ONCE = r" (?:at once|in place|in your tracks)"
_THEN_TRAVEL = (
    rf"(?: what you(?:re| are) doing)?(?: (?:and|then|now|please))* {_TRAVEL} (?:back )?"
    r"(?:to|into|left|right|around|home|forward)\b"
)
# These mean stop wherever they stand.
_ORDER = re.compile(
    r"\b(?:e?s+t+o+p+|stpo|sotp|halt|abort|freeze|whoa+|(?:dont|do not) move(?! (?:to|into|the|a|my|it)\b)|"
    r"(?:quit|cease) (?:mov|driv|roll|turn|spinn|rotat|revers|follow)ing|"
    r"(?:stand|stay|hold|keep) still|stay (?:put|where you are)|(?:dont|do not) go any (?:further|farther))\b"
    rf"(?:{_AT_ONCE}|(?!{_PLACE}|{_THEN_TRAVEL}))"
)
_NOT_MEANT = re.compile(
    r"(?:dont|not|never|cant|bus|door|next|non) $|"  # "don't stop", "bus stop"
    rf"(?<!dont )(?<!not )\b{_TRAVEL}(?!.* no $)|\bto the .* (?:and|then) $|"  # "go to the sofa and stop"
    rf"(?<!dont )(?<!not )\b{_MOTION} .+ (?:and|then)(?: come to a)? $|"  # "advance a metre, then stop"
    rf"^(?!.*\b(?:{_WARNING})\b).*\b{_AMOUNT}.* (?:and|then)(?: come to a)? $"
)
# A tap that "won't stop dripping" is not the robot, but "it" and "you" may be.
_OF_ANOTHER = re.compile(
    r"\b(?:the|my|our) (?:(?!robot|bot\b|thing|wheel|motor)\w+ ){1,2}"
    r"(?:wont|will not|doesnt|didnt) stop (?!mov|go|driv|com|roll|turn|runn|spinn|follow)\w+ing\b"
)
_SET_OFF = re.compile(r"\b(stop|halt) *[,.;!]")  # "Stop! By the stairs!" names no place to stop at
_CRY = re.compile(r"[,.;!?] *stop *!")  # even after an order to go
_CALLED_OFF = re.compile(rf"(?:cancel|forget) (?:that|it) (?:im|i am|we are) (?!.*\b{_TRAVEL}).*")
# These mean stop only when little else is said.
_PLEA = re.compile(
    r"\b(?:wait|cancel|pause|hold on|hold|hang on|stay|enough|quit|cease|brake|never ?mind|forget|emergency|"
    r"no no) "
)
_PADDING = re.compile(
    r"\b(?:please|robot|hey|oh|ok|okay|no|now|just|right|there|here|it|that|this|thats|is|everything|all|up|"
    r"a|one|sec|second|moment|minute|the|your|my|current|last|goal|task|mission|navigation|order|command|"
    r"trip|moving|driving|can|could|would|you|thanks|sorry|actually|immediately|position) "
)


def is_stop(text: str) -> bool:
    """Whether the robot is told to stand still now. "Stop at the sofa" and "don't stop" are not that."""
    text = re.sub("['\u2019]", "", text[:_READ_CHARS].lower())
    words = " ".join(re.findall(r"[a-z\d]+", _SET_OFF.sub(r"\1 now ", _OF_ANOTHER.sub("", text)))) + " "
    if any(not _NOT_MEANT.search(words[: order.start()]) for order in _ORDER.finditer(words)):
        return True
    if _CRY.search(text) or _CALLED_OFF.fullmatch(words):
        return True
    return bool(_PLEA.search(words)) and not _PADDING.sub("", _PLEA.sub("", words)).strip()
