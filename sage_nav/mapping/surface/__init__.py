"""From depth frames to one surface, its ground, and its Gaussians. Start at `fusion.fuse`."""
