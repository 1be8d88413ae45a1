"""The pose of a camera, from its image and the map's Gaussians.

Numba's cache watches only a kernel's own file: after a change to what kernels import, delete this folder's
`__pycache__`.
"""

from sage_nav.localization.visual.localizer import VisualLocalizer
from sage_nav.localization.visual.verdict import Fix, Guess, Lost

__all__ = ["Fix", "Guess", "Lost", "VisualLocalizer"]
