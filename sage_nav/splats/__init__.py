"""Gaussians, their files and their renderer."""

from sage_nav.splats.gaussians import FEATURE_SIZE, Gaussians, sh_from_colors

__all__ = ["FEATURE_SIZE", "Gaussians", "sh_from_colors"]
