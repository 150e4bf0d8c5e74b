"""Where a game is played. A front end talks to a `Place`, and to nothing behind it."""
