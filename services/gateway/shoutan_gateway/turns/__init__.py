"""One question to the tournament assistant, and its streamed answer."""
