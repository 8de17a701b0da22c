"""Uploads, the organiser's decisions on them, and corrections by hand."""
