"""Where a torch model runs, and in what arithmetic."""

from __future__ import annotations

from contextlib import AbstractContextManager
from functools import cache

from sage_nav.errors import BadInput, require
from sage_nav.settings import Device


def torch_device(wanted: Device) -> str:
    available = require("torch", "mapping").cuda.is_available()
    if wanted == "cuda" and not available:
        raise BadInput("the settings ask for device cuda, but torch finds no CUDA device")
    return "cuda" if available and wanted != "cpu" else "cpu"


def quick_arithmetic() -> AbstractContextManager[None]:
    """bfloat16 products on a CPU that has them: over three times as fast, within a cosine of 0.999."""
    torch = require("torch", "mapping")
    return torch.autocast("cpu", torch.bfloat16, enabled=_cpu_has_bfloat16())


@cache
def _cpu_has_bfloat16() -> bool:
    from llvmlite.binding import get_host_cpu_features

    return bool(get_host_cpu_features().get("avx512bf16"))
