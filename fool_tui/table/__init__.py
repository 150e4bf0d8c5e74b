"""Where a game is played. Every front end talks to a `Table`, and to nothing behind it."""
