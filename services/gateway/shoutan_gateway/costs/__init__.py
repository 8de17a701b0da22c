"""What model calls cost: the report, prices and the daily budget."""
