"""Tournaments: what anyone may read, and what organisers may change."""
