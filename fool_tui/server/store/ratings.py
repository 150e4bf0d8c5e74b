"""Ratings, for Free will games between people. Classic has too little choice to rate."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

from engine import Setup
from fool_tui.server.store.accounts import Account

FIRST_RATING, POINTS_PER_MU = 1500, 20
PROVISIONAL_GAMES = 10  # a rating that rests on fewer is marked as a guess


class Skill(NamedTuple):
    """What openskill believes of a player. The defaults are those of its model."""

    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def rating(self) -> int:
        """The number shown. openskill's own `ordinal` would grow with mere play."""
        return round(FIRST_RATING + POINTS_PER_MU * (self.mu - Skill().mu))


def why_unrated(setup: Setup, accounts: Sequence[Account | None]) -> str | None:
    """`accounts` has each person's account, or None for one who has no name of their own."""
    if setup.rules.move != "either":
        return "Classic is luck"
    if any(player.bot for player in setup.players):
        return "a bot is playing"
    if None in accounts:
        return "a player has no key or passphrase"
    if len(set(accounts)) < len(setup.players):
        return "one person has two seats"
    keys = [key for account in accounts if account for key in account.fingerprints]
    if len(set(keys)) < len(keys):
        return "two of the names share a key"
    if len({player.start for player in setup.players}) > 1:
        return "a player has a head start"
    return None


def after_game(skills: Sequence[Skill], winner: int | None, losers: set[int]) -> list[Skill]:
    """Everyone's skill after a game. With no winner, only the `losers` change."""
    if winner is not None:
        return _rate(skills, winner)
    stayed = [skill for seat, skill in enumerate(skills) if seat not in losers] or [Skill()]
    return [
        _rate([skill, max(stayed)], winner=1)[0] if seat in losers else skill
        for seat, skill in enumerate(skills)
    ]


def _rate(skills: Sequence[Skill], winner: int) -> list[Skill]:
    """Rate the winner first and all the losers as tied.

    With a finer order that has ties in it, a worse place could gain more than a better one.
    """
    model = PlackettLuce()
    teams = [[model.rating(*skill)] for skill in skills]
    ranks = [float(seat != winner) for seat in range(len(skills))]
    rated = [Skill(new.mu, new.sigma) for (new,) in model.rate(teams, ranks=ranks)]
    # The model would reward a weak loser for tying with strong ones.
    return [
        new if seat == winner else new._replace(mu=min(new.mu, old.mu))
        for seat, (old, new) in enumerate(zip(skills, rated, strict=True))
    ]
