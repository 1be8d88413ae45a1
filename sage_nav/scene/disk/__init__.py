"""A map's folder, and the notes in it. Start at `storage`."""
