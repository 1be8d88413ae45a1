"""Free space, rooms, doors, stairs, and their graph. `assemble_map` uses them in order."""
