"""A path to velocities, where Nav2 is not used. Start at `pure_pursuit`."""
