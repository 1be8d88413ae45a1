"""Changes to a finished map, and what must outlive them. Start at `editing`."""
