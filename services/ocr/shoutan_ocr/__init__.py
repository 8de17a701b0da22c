"""Turns pictures into tables and text."""
