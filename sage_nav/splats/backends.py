"""Chooses the renderer that suits this machine."""

from __future__ import annotations

import ctypes
import sys

from sage_nav.errors import MissingDependency, require
from sage_nav.settings import Device
from sage_nav.splats.gaussians import Gaussians
from sage_nav.splats.rendering import Renderer


def make_renderer(gaussians: Gaussians, device: Device = "auto") -> Renderer:
    """With "auto": gsplat where it can run, else the CPU. Make one for a map, and keep it."""
    if device != "cpu" and len(gaussians):  # with no Gaussians, gsplat kills the process
        try:
            return _make_cuda_renderer(gaussians)
        except MissingDependency:
            if device == "cuda":
                raise
    from sage_nav.splats.cpu.renderer import CpuRenderer

    return CpuRenderer(gaussians)


def _make_cuda_renderer(gaussians: Gaussians) -> Renderer:
    if not _has_nvidia_driver():
        raise MissingDependency('device "cuda" needs an NVIDIA driver, and this machine has none')
    require("gsplat", "gpu")
    from sage_nav.splats.cuda import CudaRenderer

    return CudaRenderer(gaussians)


def _has_nvidia_driver() -> bool:
    """Asking torch would take seconds, and hundreds of megabytes."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
