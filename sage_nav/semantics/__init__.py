"""Image and text encoders, through open_clip."""

from sage_nav.semantics.encoder import SHARPNESS, Encoder
from sage_nav.semantics.patches import Patches

__all__ = ["SHARPNESS", "Encoder", "Patches"]
