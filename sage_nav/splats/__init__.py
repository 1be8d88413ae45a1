"""Gaussians, their files and their renderer."""

from sage_nav.splats.backends import make_renderer
from sage_nav.splats.files import read_splats, write_splats
from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians, sh_from_colors, spatial_order
from sage_nav.splats.rendering import Renderer, Rendering

__all__ = [
    "FEATURE_SIZE",
    "Gaussians",
    "Renderer",
    "Rendering",
    "make_renderer",
    "read_splats",
    "sh_from_colors",
    "spatial_order",
    "write_splats",
]
