"""What a question is about, worked out by code. Nothing here does I/O."""
