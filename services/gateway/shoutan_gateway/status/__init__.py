"""What a client must know before anyone logs in."""
