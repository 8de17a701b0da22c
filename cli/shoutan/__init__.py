"""The `shoutan` command and the local launcher."""
