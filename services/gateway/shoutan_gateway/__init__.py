"""The HTTP API. A feature is a folder; the `router` in its `routes.py` is served."""
