"""The organisers' pages, under /admin."""
