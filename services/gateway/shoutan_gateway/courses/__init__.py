"""Importing courses, and reading their lessons."""
