"""Tournaments drafted from their regulations, and rulebooks with their digests."""
