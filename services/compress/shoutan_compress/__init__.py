"""Folds a conversation's older messages into a summary."""
