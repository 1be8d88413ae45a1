"""From the surface and its images to labelled objects. Start at `survey`, then `find_objects`."""
