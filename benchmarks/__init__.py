"""Each module prints one section of docs/performance.md."""
