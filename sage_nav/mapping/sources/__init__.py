"""Maps from what is no capture: splats, mesh worlds, Nav2 maps and labels. Start at `importing`."""
