"""Many games at once, and reports in words and JSON on them or on one game."""
