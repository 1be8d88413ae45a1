"""A map from above. Start at `picture.draw_map`."""
