"""From a start and a target to a smooth, safe path: A* on regions, then on patches, then on cells."""

from sage_nav.planning.planner import Planner, Target

__all__ = ["Planner", "Target"]
