"""`scree render`: the output of a run as a picture or a video."""
