"""One peer of a LAN game. It replicates the log, and has no socket or timer."""
