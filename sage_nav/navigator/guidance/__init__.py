"""Words to legs: what an instruction means here, and the paths for it. Start at `guide`."""
