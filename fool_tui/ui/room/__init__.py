"""Setting up a game: the new-game form, the waiting room and the ways into a LAN game."""
