"""Answers a learner's questions, typed or photographed."""
