"""From a description to the objects or regions of a map that it may mean."""

from sage_nav.grounding.grounder import Candidate, Grounder, Grounding

__all__ = ["Candidate", "Grounder", "Grounding"]
