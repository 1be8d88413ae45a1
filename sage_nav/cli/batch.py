"""Answers one request, or one for each line of standard input."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial

from sage_nav.cli.output import Fields, Lines, answer, show_failure

Handler = Callable[[Fields], Fields]


def serve(prepare: Callable[[], Handler], given: Fields, lines: Lines, as_json: bool, *, batch: bool) -> int:
    """In a batch, a line's own options win over those that are `given`."""
    from sage_nav.cli.requests import options_in, read_lines

    try:
        handle = prepare()
    except Exception as error:
        return show_failure(error, as_json)
    if not batch:
        return answer(partial(handle, given), lines, as_json)

    def handle_line(line: bytes) -> Fields:
        return handle(given | {"text": None} | options_in(line))

    for line in read_lines(sys.stdin.buffer):
        answer(partial(handle_line, line), lines, as_json)
    return 0
