"""`scree plot`: the tables of a run as curves."""
