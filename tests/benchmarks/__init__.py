"""Speed, size and statistics. Each module with a `measure()` that yields Figures is a topic."""
