"""Turns what organisers upload into players and games."""
