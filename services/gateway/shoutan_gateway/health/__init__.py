"""Whether the system can take work."""
