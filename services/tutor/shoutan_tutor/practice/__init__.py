"""Sets exercises, grades them, and follows what a learner knows."""
