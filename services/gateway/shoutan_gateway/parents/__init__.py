"""The parents' web pages."""
