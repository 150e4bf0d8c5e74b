"""Writing results: once for each seat, in one transaction with the totals that it changes."""

import sqlite3
from collections.abc import Collection, Mapping
from typing import NamedTuple

from fool_tui.server.store.ratings import PROVISIONAL_GAMES, Skill, after_game
from fool_tui.storage.result import Outcome, Result, ending

_TIER = 1e9  # between the sort keys of the unrated, the provisional and the rest


class Part(NamedTuple):
    """One seat in a result. A bot has no account, and nor has a guest who owns no name."""

    name: str
    account: str | None
    won: bool
    lost: bool  # a game that is neither won nor lost doesn't count for the player
    rating: int | None = None
    change: int | None = None

    @property
    def verb(self) -> str | None:
        return "won" if self.won else "lost" if self.lost else None


class PastGame(NamedTuple):
    id: str
    ended: int
    free_will: bool
    rated: bool
    by: Outcome | None  # None while the others play on after a resignation
    winner: str | None  # None too if a bot won in a person's seat
    players: tuple[Part, ...]

    @property
    def ending(self) -> str:
        return ending(self.by, self.winner, any(part.won for part in self.players))


def past_game(
    result: Result, accounts: Mapping[int, str], ended: int, rated: bool, gone: Collection[int]
) -> PastGame | None:
    """What to keep of a game. One that is closed unfinished is lost by those who are `gone`."""
    parts = []
    for number, seat in enumerate(result.seats):
        walked_out = not result.outcome and number in gone and not seat.backed_out
        won, lost = seat.mark == "win", seat.mark == "loss" or walked_out
        parts.append(Part(seat.name, accounts.get(number), won, lost))
    if not result.outcome and not any(part.lost for part in parts):
        return None
    return PastGame(
        result.id,
        ended,
        result.free_will,
        rated and not any(seat.backed_out for seat in result.seats),
        result.outcome or "abandoned",
        result.winner if result.credited or result.outcome == "resignation" else None,
        tuple(parts),
    )


def write_result(db: sqlite3.Connection, result: PastGame, seen: frozenset[int]) -> None:
    """Only an unfinished game's result is replaced, and its losses stand as they were counted.

    `seen` are the seats that watched the game end.
    """
    query = "SELECT number, ended_by FROM results WHERE id = ?"
    earlier, is_final = db.execute(query, (result.id,)).fetchone() or (None, False)
    if is_final:
        return
    query = "SELECT seat, mu, sigma, rating, change, nth FROM parts WHERE result = ? AND lost"
    losses = {seat: rating for seat, *rating in db.execute(query, (earlier,))}
    db.execute("DELETE FROM parts WHERE result = ?", (earlier,))
    db.execute("DELETE FROM results WHERE number = ?", (earlier,))
    game = *result[:4], result.by or "", result.winner
    number = db.execute("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?)", game).lastrowid
    parts = result.players
    query = "SELECT * FROM standings WHERE account = ?"
    before = [_Totals(*db.execute(query, (p.account,)).fetchone() or [p.account]) for p in parts]
    skills = [totals.skill for totals in before]
    for seat, (mu, sigma, *_) in losses.items():
        skills[seat] = skills[seat] if mu is None else Skill(mu, sigma)
    if result.rated:
        winner = next((seat for seat, part in enumerate(parts) if part.won), None)
        skills = after_game(skills, winner, {seat for seat, part in enumerate(parts) if part.lost})
    for seat, (part, totals, skill) in enumerate(zip(parts, before, skills, strict=True)):
        counts = part.won or part.lost
        rated = result.rated and counts
        rating = *totals.skill, skill.rating, skill.rating - totals.skill.rating, totals.games
        account = part.account if counts or result.by else None  # those who play on have no result
        is_news = account and result.by and seat not in seen
        row = number, seat, part.name, account, part.won, part.lost, not is_news
        db.execute(
            "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*row, *losses.get(seat, rating if rated else [None] * 5)),
        )
        if part.account and counts and seat not in losses:
            # Someone with two seats is written twice from the same totals, so has one game more.
            won = any(other.won for other in parts if other.account == part.account)
            after = totals.after(won, len(parts), skill if rated else None)
            db.execute("REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", after)


class _Totals(NamedTuple):
    """A row of `standings`."""

    account: str | None
    games: int = 0
    wins: int = 0
    fair_share: float = 0.0  # the wins that pure chance would bring
    rated_games: int = 0
    mu: float = Skill().mu
    sigma: float = Skill().sigma
    sort_key: float = 0.0

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    def after(self, won: bool, seats: int, skill: Skill | None) -> "_Totals":
        wins, share = self.wins + won, self.fair_share + 1 / seats
        rated, (mu, sigma) = self.rated_games + (skill is not None), skill or self.skill
        tier = 2 if rated >= PROVISIONAL_GAMES else 1
        sort_key = tier * _TIER + mu if rated else wins - share
        return _Totals(self.account, self.games + 1, wins, share, rated, mu, sigma, sort_key)
