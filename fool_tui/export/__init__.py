"""A game in the forms that can be sent to someone, and the way back from JSON Lines."""
