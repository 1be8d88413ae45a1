"""Named failures. `code` is the `status` of a JSON answer; the message names the cause."""

from __future__ import annotations

import importlib
from types import ModuleType


class SageNavError(Exception):
    code = "error"
    exit_status = 2


class BadInput(SageNavError):
    """A file, option or sentence that cannot be used as it stands."""

    code = "bad_input"


class BadStart(BadInput):
    """The robot cannot stand where it is said to be."""

    code = "bad_start"


class Unreachable(SageNavError):
    """The request was understood, but no path leads there."""

    code = "unreachable"
    exit_status = 1


class MissingDependency(SageNavError):
    """An optional package or a model is not available."""

    code = "missing_dependency"


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependency(
            f"this needs {module} ({error}); in the sage_nav checkout, run: pip install '.[{extra}]'"
        ) from error
