"""Writing results: once for each game id, in one transaction with the totals that it changes."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from fool_tui.server.store.ratings import Skill, after_game
from fool_tui.storage.outcome import Outcome
from fool_tui.storage.result import ending

_RATED_FIRST = 1e9  # added to a sort key, so that the rated stand above the unrated


class Part(NamedTuple):
    """One seat in a result. A bot has no account, and nor has a guest who owns no name."""

    name: str
    account: str | None
    won: bool
    left: bool = False  # resigned, or was not there when a bot finished for them
    rating: int | None = None
    change: int | None = None


class PastGame(NamedTuple):
    id: str
    ended: int
    free_will: bool
    rated: bool
    by: Outcome
    winner: str | None  # None too if a bot won in a person's seat
    players: tuple[Part, ...]

    @property
    def ending(self) -> str:
        return ending(self.by, self.winner, any(part.won for part in self.players))


class _Totals(NamedTuple):
    games: int = 0
    wins: int = 0
    fair_share: float = 0.0  # the wins that pure chance would bring
    rated_games: int = 0
    skill: Skill = Skill()

    def after(self, won: bool, seats: int, skill: Skill | None) -> "_Totals":
        return _Totals(
            self.games + 1,
            self.wins + won,
            self.fair_share + 1 / seats,
            self.rated_games + (skill is not None),
            skill or self.skill,
        )


def write_result(db: sqlite3.Connection, result: PastGame, seen: frozenset[int]) -> None:
    """Do nothing if the game has a result already. `seen` are the seats that watched it end."""
    added = db.execute(
        "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
        result[:6],
    )
    if not added.rowcount:
        return
    parts = [part._replace(account=_current_id(db, part.account)) for part in result.players]
    totals = [_read_totals(db, part.account) for part in parts]
    accounts = [part.account for part in parts]
    before = [each.skill for each in totals]
    after = _rate(parts, before) if result.rated and _all_differ(accounts) else None
    if not after:
        db.execute("UPDATE results SET rated = 0 WHERE number = ?", (added.lastrowid,))
    for seat, part in enumerate(parts):
        db.execute(
            "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(added.lastrowid, seat, *part[:4], seat in seen or not part.account),
                *(_rating_columns(before[seat], after[seat]) if after else [None] * 4),
            ),
        )
        if part.account and accounts.index(part.account) == seat:
            won = any(other.won for other in parts if other.account == part.account)
            new = totals[seat].after(won, len(parts), after[seat] if after else None)
            _write_totals(db, part.account, new)


def _rate(parts: Sequence[Part], skills: Sequence[Skill]) -> list[Skill]:
    winner = next((seat for seat, part in enumerate(parts) if part.won), None)
    return after_game(skills, winner, {seat for seat, part in enumerate(parts) if part.left})


def _rating_columns(before: Skill, after: Skill) -> tuple[float, float, int, int]:
    return *before, after.rating, after.rating - before.rating


def _all_differ(accounts: Sequence[str | None]) -> bool:
    """Two players may have merged their names since the game began."""
    return None not in accounts and len(set(accounts)) == len(accounts)


def _current_id(db: sqlite3.Connection, account: str | None) -> str | None:
    row = db.execute("SELECT coalesce(merged_into, id) FROM accounts WHERE id = ?", (account,))
    return next((id for (id,) in row), None)


def _read_totals(db: sqlite3.Connection, account: str | None) -> _Totals:
    row = db.execute("SELECT * FROM standings WHERE account = ?", (account,)).fetchone()
    return _Totals(row[1], row[2], row[3], row[4], Skill(row[5], row[6])) if row else _Totals()


def _write_totals(db: sqlite3.Connection, account: str, totals: _Totals) -> None:
    above_share = totals.wins - totals.fair_share
    sort_key = _RATED_FIRST + totals.skill.mu if totals.rated_games else above_share
    row = account, *totals[:4], *totals.skill, sort_key
    db.execute("INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
