"""Regulations and promotion lists. A value is kept only with a quote that code finds in the source."""
