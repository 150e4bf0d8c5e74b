"""The waiting room of a LAN game, as its opener and its guests have it."""
