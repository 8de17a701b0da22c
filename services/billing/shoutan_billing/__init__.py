"""Records what every model call cost, and settles each turn into the ledger."""
