"""The learners' web pages."""
