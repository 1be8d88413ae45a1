"""The `sage-nav` program. Commands import what they need when they run, so that `--help` is quick."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Sequence

import typer

from sage_nav.cli import (
    bench,
    build,
    doctor,
    edit,
    episodes,
    export,
    extract,
    importing,
    info,
    instructions,
    localize,
    pictures,
    prepare,
    view,
)
from sage_nav.cli.output import log_to_stderr, show_failure
from sage_nav.errors import BadInput

_SHORT_S = 3.0

app = typer.Typer(
    help="Language-driven robot navigation on semantic 3D Gaussian maps. Start with: sage-nav demo",
    epilog="Exit status: 0 done, 1 understood but not possible, 2 bad input.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(build.build)
app.command("import")(importing.import_)
app.command()(edit.edit)
app.command()(export.export)
app.command()(extract.extract)
app.command()(extract.vary)
app.command()(info.info)
app.command()(instructions.parse)
app.command()(instructions.query)
app.command()(instructions.plan)
app.command()(instructions.run)
app.command()(instructions.talk)
app.command()(localize.localize)
app.command()(pictures.render)
app.command()(view.view)
app.command()(pictures.demo)
app.command()(episodes.episodes)
app.command()(bench.bench)
app.command()(prepare.prepare)
app.command()(doctor.doctor)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    log_to_stderr()
    try:
        return typer.main.get_command(app).main(arguments or ["--help"], "sage-nav", standalone_mode=False)
    except typer.TyperException as error:
        usage = BadInput(f"{error.format_message().rstrip('.')}; see sage-nav --help")
        return show_failure(usage, as_json="--json" in arguments)


def program() -> int:
    """`main` as a whole process. Looking for garbage would take a third of a short command's time."""
    gc.disable()
    gc.set_threshold(50_000)
    later = threading.Timer(_SHORT_S, gc.enable)
    later.daemon = True
    later.start()
    exit_status = main()
    gc.freeze()  # spares the last collection
    return exit_status
