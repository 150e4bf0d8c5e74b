"""The words for a card that is owed to a player's next turn."""

from typing import NamedTuple, assert_never

from engine.cards import CLAIMS, Card


class ClaimWords(NamedTuple):
    label: str  # a word or two beside the pawn
    status: str  # the same as a sentence
    ahead: str  # what an option that lands on the card would bring
    gained: str  # the narrator's sentence, with {} for the player


def claim_words(card: Card) -> ClaimWords:
    match claim := CLAIMS[card]:
        case "skip":
            return ClaimWords(
                "skips", "Sits out the next turn.", "sit out a turn", "{} will sit out a turn."
            )
        case "walk":
            return ClaimWords(
                "walks 2",
                "Walks 2 instead of the next roll.",
                "walk only 2 next turn",
                "{} will walk 2 instead of rolling.",
            )
        case "halve":
            return ClaimWords(
                "may halve",
                "May halve the next roll.",
                "next roll in full or halved",
                "{} may halve the next roll.",
            )
        case "steer":
            return ClaimWords(
                "steered",
                "A rival steers the next roll.",
                "a rival steers your next roll",
                "A rival will steer {}'s next roll.",
            )
        case _:
            assert_never(claim)
