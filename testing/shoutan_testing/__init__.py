"""Fakes and fixtures for tests and benchmarks. Not part of the product or its wheel."""
