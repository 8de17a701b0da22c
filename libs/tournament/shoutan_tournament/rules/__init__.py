"""Pure functions and the values that they work on. Nothing here does I/O."""
