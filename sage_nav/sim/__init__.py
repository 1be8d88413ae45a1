"""The built-in simulator: MuJoCo physics, noisy sensors, and a whole errand driven in it."""

from sage_nav.sim.errand import CONTROL_PERIOD_S, Drive, drive, in_map_frame, run_errand
from sage_nav.sim.simulator import Simulator

__all__ = ["CONTROL_PERIOD_S", "Drive", "Simulator", "drive", "in_map_frame", "run_errand"]
