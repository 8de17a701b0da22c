"""A user's coins. Billing makes every change; the gateway only asks for it."""
