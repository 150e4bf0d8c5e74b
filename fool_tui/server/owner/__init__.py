"""What the owner does to a server from outside it. No guest can reach this."""
