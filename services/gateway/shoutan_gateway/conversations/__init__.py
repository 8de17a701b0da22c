"""A user's conversations with the tournament assistant."""
