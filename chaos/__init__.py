"""Breaks a running Shoutan on loopback while people use it, and checks what is left. See docs/faults.md."""
