"""Answers parents' questions: the facts first, then a model's words if there is one."""
