"""The description of what travels on NATS."""
