"""Gaussians, their files and their renderer."""

from sage_nav.splats.files import read_splats, write_splats
from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians, sh_from_colors, spatial_order

__all__ = ["FEATURE_SIZE", "Gaussians", "read_splats", "sh_from_colors", "spatial_order", "write_splats"]
