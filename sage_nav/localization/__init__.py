"""Where the robot is on the map, from its own sensors."""

from sage_nav.geometry.scan import Scan, beam_angles
from sage_nav.localization.grids import NoFit, Occupancy, grids_agree, register_grid
from sage_nav.localization.looks import Look, LookResult
from sage_nav.localization.surface_field import stops_beams
from sage_nav.localization.tracker import Tracker

__all__ = [
    "Look",
    "LookResult",
    "NoFit",
    "Occupancy",
    "Scan",
    "Tracker",
    "beam_angles",
    "grids_agree",
    "register_grid",
    "stops_beams",
]
