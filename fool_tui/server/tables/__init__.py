"""The tables of a server: rooms that have not begun, games in play, and finished ones."""
