"""Runs the whole system on one machine, with no Docker."""
