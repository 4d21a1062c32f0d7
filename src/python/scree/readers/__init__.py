"""Readers of the files that Scree writes."""
