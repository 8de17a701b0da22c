"""Tells followers when a round is published or corrected."""
