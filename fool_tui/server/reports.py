"""A guest's games and the ladder, as JSON rows and as prose."""

from typing import TypedDict

from fool_tui.server.limits import show_day
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.store.ladder import Standing
from fool_tui.server.tables.ids import short_id
from fool_tui.storage.result import Outcome

MAX_RESULTS = 500


class GameRow(TypedDict):
    id: str
    players: list[str]
    winner: str | None
    your_turn: bool
    over: bool
    free_will: bool
    ended: int | None
    by: Outcome | None
    ending: str | None


def game_rows(lobby: Lobby, guest: Guest) -> list[GameRow]:
    """Those that wait for the guest, the others in play, and then the latest results."""
    results = lobby.store.results.of(guest.account, MAX_RESULTS) if guest.account else []
    rows: dict[str, GameRow] = {}
    for game in lobby.games.of(guest):
        header = game.table.recording.header
        rows[header.id] = GameRow(
            id=header.id,
            players=list(header.setup.names),
            winner=None,
            your_turn=game.waits_for(guest),
            over=False,
            free_will=header.setup.rules.move == "either",
            ended=None,
            by=None,
            ending=None,
        )
    for result in results:
        rows[result.id] = GameRow(
            id=result.id,
            players=[part.name for part in result.players],
            winner=result.winner,
            your_turn=False,
            over=True,
            free_will=result.free_will,
            ended=result.ended,
            by=result.by,
            ending=result.ending,
        )
    return sorted(rows.values(), key=lambda row: (row["over"], not row["your_turn"]))


def game_lines(rows: list[GameRow]) -> list[str]:
    lines = [f"{short_id(row['id'])}  {', '.join(row['players'])}: {_state(row)}." for row in rows]
    return lines or ["You have no games here yet."]


def _state(row: GameRow) -> str:
    if row["ended"] is None:
        return "your turn" if row["your_turn"] else "in play"
    return f"{row['ending']}, {show_day(row['ended'])}"


def standing_row(standing: Standing) -> dict[str, object]:
    fair_share = round(standing.fair_share, 2)
    return standing._asdict() | {"fair_share": fair_share, "provisional": standing.provisional}


def ladder_lines(ladder: list[Standing], own: Standing | None) -> list[str]:
    """The guest's own row follows, if it is further down."""
    below = [own] if own and own.rank > len(ladder) else []
    return [_standing_line(each) for each in ladder + below] or ["Nobody has finished a game yet."]


def _standing_line(standing: Standing) -> str:
    rank, name, games, wins, fair_share, rating, _ = standing
    rated = "unrated" if rating is None else f"rated {rating}"
    rated += " but still new" if standing.provisional else ""
    return f"{rank}. {name}, {rated}: won {wins} of {games}; a fair share is {fair_share:.1f}."
