"""Jobs that failed for good, for an operator to read and run again."""
