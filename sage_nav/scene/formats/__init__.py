"""The files of other tools and of people: Nav2 maps, labels, InteriorGS scenes, and exports."""
