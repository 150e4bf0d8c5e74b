"""Where games are played. A front end gives a `Place` commands, and draws its view."""
