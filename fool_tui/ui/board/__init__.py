"""The board and its panels, which the game, the replay and the editor share."""
