"""The assistant's voice, with its history."""
