"""Language-driven robot navigation on semantic 3D Gaussian maps."""
