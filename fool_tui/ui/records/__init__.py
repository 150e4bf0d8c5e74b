"""The players' records, and the cards that each has met."""
