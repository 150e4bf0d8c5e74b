"""A player's page, as the records at home and a server's ladder both give it."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from fool_tui.words.phrases import counted

LAST_GAMES = 10  # whose wins and losses are listed


class Score(TypedDict):
    """A player's games with one rival, of those that counted for both."""

    games: int
    wins: int
    losses: int  # the games that the rival won, which isn't all the rest at a larger table


class PlayerPage(NamedTuple):
    name: str
    games: int
    wins: int
    last_games: list[bool]  # oldest first
    facts: list[tuple[str, str]]  # each a label and its words
    rivals: list[tuple[str, Score]]

    @property
    def won(self) -> str:
        return f"{self.wins:,} of {self.games:,} ({self.wins / self.games:.0%})"

    def prose(self) -> Iterator[str]:
        yield f"{self.name} has won {self.won}."
        yield from (f"{label}: {words}." for label, words in self.facts)
        for rival, score in self.rivals:
            games = counted(score["games"], "game")
            yield f"Against {rival}: {score['wins']} to {score['losses']} in {games}."
