"""Game files, board files, settings and the data folder."""
