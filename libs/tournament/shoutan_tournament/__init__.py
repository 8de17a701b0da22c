"""Tournaments: the rules as pure functions, and the queries that services share."""
