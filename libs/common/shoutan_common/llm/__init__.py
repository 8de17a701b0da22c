"""The model client: one streaming path to any OpenAI-compatible provider, for every agent."""
