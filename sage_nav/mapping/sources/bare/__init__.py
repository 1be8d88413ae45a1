"""From a bare splat, which says nothing of up, floor or objects, to a map."""
