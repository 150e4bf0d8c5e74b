"""Reading results: a player's games, the ladder and a player's page."""

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from fool_tui.server.store.accounts import Account
from fool_tui.server.store.database import Database
from fool_tui.server.store.ratings import PROVISIONAL_GAMES, Skill
from fool_tui.server.store.results import PastGame, write_result
from fool_tui.table.tasks import in_thread
from fool_tui.words.phrases import counted
from fool_tui.words.player_page import LAST_GAMES, PlayerPage, Score

PLAYERS_SHOWN, RIVALS_SHOWN, GAMES_SHOWN, RATINGS_SHOWN = 100, 20, 20, 60
_STANDINGS = (
    "SELECT name, games, wins, fair_share, rated_games, mu "
    "FROM standings JOIN accounts ON id = account"
)
_LADDER = f"{_STANDINGS} ORDER BY sort_key DESC, account DESC"


class Standing(NamedTuple):
    """A row of the ladder. Someone who has finished no game has rank 0."""

    rank: int
    name: str
    games: int = 0
    wins: int = 0
    fair_share: float = 0.0  # the wins that pure chance would bring
    rating: int | None = None
    rated_games: int = 0

    @property
    def provisional(self) -> bool:
        return 0 < self.rated_games < PROVISIONAL_GAMES

    @property
    def facts(self) -> list[tuple[str, str]]:
        rating = f"{self.rating} after {counted(self.rated_games, 'game')}"
        if self.rating is None:
            rating = "none yet"
        elif self.provisional:
            rating = f"{self.rating}, still new"
        share = f"{self.fair_share:.1f} wins"
        return [("Ladder", f"number {self.rank}"), ("Rating", rating), ("Fair share", share)]

    def prose(self) -> str:
        rated = "unrated" if self.rating is None else f"rated {self.rating}"
        rated += " but still new" if self.provisional else ""
        won = f"won {self.wins} of {self.games}; a fair share is {self.fair_share:.1f}"
        return f"{self.rank}. {self.name}, {rated}: {won}."

    def json(self) -> dict[str, object]:
        fair_share = round(self.fair_share, 2)
        return self._asdict() | {"fair_share": fair_share, "provisional": self.provisional}


class PlayerHistory(NamedTuple):
    standing: Standing
    player: PlayerPage
    recent: list[PastGame]  # the latest first
    ratings: list[int]  # after each of the latest rated games, in order


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, result: PastGame, seen: Iterable[int] = ()) -> None:
        """Does nothing if the game has its last result already. `seen` are those who saw it end."""
        seats = frozenset(seen)
        await self._database.transact(lambda db: write_result(db, result, seats))

    def find(self, id: str) -> PastGame | None:
        return next(iter(self._results("SELECT number FROM results WHERE id = ?", id)), None)

    def of(self, account: Account, limit: int = GAMES_SHOWN) -> list[PastGame]:
        """The latest first."""
        numbers = "SELECT result FROM parts WHERE account = ? ORDER BY result DESC LIMIT ?"
        return self._results(numbers, account.id, limit)

    def unseen(self, account: Account) -> list[PastGame]:
        """Games that ended while the player was not at the table, the latest first."""
        numbers = "SELECT result FROM parts INDEXED BY parts_unseen WHERE account = ? AND NOT seen"
        return self._results(f"{numbers} ORDER BY result DESC LIMIT ?", account.id, GAMES_SHOWN)

    async def mark_seen(self, account: Account, ids: Iterable[str]) -> None:
        sql = (
            "UPDATE parts SET seen = 1 "
            "WHERE account = ? AND result = (SELECT number FROM results WHERE id = ?)"
        )
        await self._database.write(*((sql, account.id, id) for id in ids))

    def ladder(self) -> list[Standing]:
        """Settled ratings, then provisional ones, then the rest by wins above a fair share."""
        return _ranked(self._database.read(f"{_LADDER} LIMIT ?", PLAYERS_SHOWN))

    async def whole_ladder(self) -> list[Standing]:
        return await in_thread(_ranked, await self._database.read_many(_LADDER))

    def standing(self, account: Account) -> Standing:
        if not (rows := self._database.read(f"{_STANDINGS} WHERE account = ?", account.id)):
            return Standing(0, account.name)
        ((rank,),) = self._database.read(
            "SELECT count(*) FROM standings WHERE (sort_key, account) >= "
            "(SELECT sort_key, account FROM standings WHERE account = ?)",
            account.id,
        )
        return _ranked(rows, rank)[0]

    def page(self, account: Account) -> PlayerHistory:
        rivals = self._database.read(
            "SELECT accounts.name, count(*), sum(mine.won), sum(theirs.won) FROM parts AS mine "
            "JOIN parts AS theirs ON theirs.result = mine.result AND theirs.account != mine.account"
            " JOIN accounts ON id = theirs.account WHERE mine.account = ? "
            "AND (mine.won OR mine.lost) AND (theirs.won OR theirs.lost) "
            f"GROUP BY theirs.account ORDER BY 2 DESC, 1 LIMIT {RIVALS_SHOWN}",
            account.id,
        )
        ratings = self._database.read(
            "SELECT rating FROM parts WHERE account = ? AND rating IS NOT NULL "
            f"ORDER BY nth DESC, result DESC LIMIT {RATINGS_SHOWN}",
            account.id,
        )
        standing, recent = self.standing(account), self.of(account)
        own = ([p for p in game.players if p.account == account.id and p.verb] for game in recent)
        last = [any(part.won for part in parts) for parts in own if parts][:LAST_GAMES]
        scores = [(name, Score(games=g, wins=w, losses=lost)) for name, g, w, lost in rivals]
        player = PlayerPage(
            standing.name, standing.games, standing.wins, last[::-1], standing.facts, scores
        )
        return PlayerHistory(standing, player, recent, [rating for (rating,) in reversed(ratings)])

    def _results(self, numbers: str, *values: object) -> list[PastGame]:
        rows = self._database.read(
            "SELECT id, ended, free_will, rated, nullif(ended_by, ''), winner, "
            "name, account, won, lost, rating, change FROM results "
            f"JOIN parts ON result = number WHERE number IN ({numbers}) ORDER BY number DESC, seat",
            *values,
        )
        games = itertools.groupby(rows, lambda row: row[:6])
        nested = [(*game, [row[6:] for row in seats]) for game, seats in games]
        return msgspec.convert(nested, list[PastGame], strict=False)  # SQLite has 1 for True


def _ranked(rows: list[Any], first: int = 1) -> list[Standing]:
    return [
        Standing(rank, name, games, wins, fair_share, Skill(mu).rating if rated else None, rated)
        for rank, (name, games, wins, fair_share, rated, mu) in enumerate(rows, first)
    ]
