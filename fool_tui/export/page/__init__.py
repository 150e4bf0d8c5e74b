"""The game in a browser. The live page, the replay and the printed board share these parts."""
