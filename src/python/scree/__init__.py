"""Scree, a discrete element simulator: run simulations, read their files, and calibrate materials."""
