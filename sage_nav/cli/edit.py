"""The command that changes a map."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from sage_nav.cli import options
from sage_nav.cli.output import Fields, answer
from sage_nav.cli.saving import saved_lines
from sage_nav.errors import BadInput

_Many = list[str] | None


def edit(
    map_name: options.MapName,
    rename: Annotated[_Many, Option(metavar="THING=LABEL", help="Give an object or region a label.")] = None,
    merge: Annotated[_Many, Option(metavar="THING,THING", help="Make the others part of the first.")] = None,
    delete: Annotated[_Many, Option(metavar="THING", help="Forget it. It still blocks the way.")] = None,
    add: Annotated[
        _Many, Option(metavar="LABEL=PLACE", help="An object at X,Y[,Z], or a region of 'X,Y X,Y ...'.")
    ] = None,
    door: Annotated[_Many, Option(metavar="ID=STATE", help="open, half-open or closed.")] = None,
    keep_out: Annotated[
        _Many, Option(metavar="THING|NAME=AREA", help="Never enter this room, or the area 'X,Y X,Y ...'.")
    ] = None,
    allow: Annotated[_Many, Option(metavar="NAME", help="Remove the keep-outs of this name.")] = None,
    align_to: Annotated[
        Path | None, Option(metavar="MAP.YAML", help="Move the map into the frame of this Nav2 map.")
    ] = None,
    relabel: Annotated[
        bool, Option("--relabel", help="Name the objects anew, with the vocabulary in the settings.")
    ] = False,
    floor: Annotated[int, Option(metavar="N", help="The floor of places, and of the Nav2 map.")] = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="MAP", help="Save here, and leave the map as it is.")
    ] = None,
    compress: options.Compress = False,
    settings_file: options.SettingsFile = None,
    as_json: options.Json = False,
) -> int:
    """Change a map, all or nothing. A THING is an id, or a label that one thing has. Options may repeat."""

    def work() -> Fields:
        from sage_nav.cli.editing import EditRequest, edit_map
        from sage_nav.settings import load_settings

        request = EditRequest(
            rename=[_pair(text, "--rename THING=LABEL") for text in rename or ()],
            merge=[[name.strip() for name in text.split(",") if name.strip()] for text in merge or ()],
            delete=[text.strip() for text in delete or ()],
            add=[_pair(text, "--add LABEL=PLACE") for text in add or ()],
            door=[_pair(text, "--door ID=STATE") for text in door or ()],
            keep_out=[
                _pair(text, "--keep-out NAME=AREA") if "=" in text else text.strip()
                for text in keep_out or ()
            ],
            allow=allow or (),
            align_to=align_to,
            relabel=relabel,
            floor=floor,
        )
        return edit_map(map_name, request, load_settings(settings_file), output, compress)

    return answer(work, _edit_lines, as_json)


def _pair(text: str, usage: str) -> tuple[str, str]:
    """The two sides of "a=b"."""
    left, _, right = text.partition("=")
    if not (left.strip() and right.strip()):
        raise BadInput(f"write {usage}, not {text!r:.60}")
    return left.strip(), right.strip()


def _edit_lines(fields: Fields) -> Iterator[str]:
    yield from fields["changes"]
    if "picture" in fields:
        yield from saved_lines(fields)
    yield f"Keep-outs: {', '.join(dict.fromkeys(note['name'] for note in fields['keep_outs'])) or 'none'}."
