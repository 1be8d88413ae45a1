"""Legs to an outcome, through a world that may have changed. Start at `journey`."""
