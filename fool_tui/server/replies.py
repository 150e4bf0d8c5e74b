"""What the lobby's commands give back, each with its prose and its JSON."""

from typing import Any

from fool_tui.server.limits import CODE_SECONDS, show_day
from fool_tui.server.listing import of_result
from fool_tui.server.store.accounts import Key
from fool_tui.server.store.ladder import PlayerHistory, Standing
from fool_tui.server.store.results import PastGame
from fool_tui.server.tables.ids import short_id
from fool_tui.server.views import LobbyRow, LobbyView
from fool_tui.table.clock import in_words
from fool_tui.table.updates import PROTOCOL_VERSION, Reply
from fool_tui.words.phrases import listed

_LATEST = 5  # games on a player's page
_OF_A_RESULT = ("id", "winner", "free_will", "ended", "by", "ending")


class Listing(Reply, frozen=True):
    """In prose its rows are numbered, from 1."""

    view: LobbyView
    others: list[LobbyRow]

    @property
    def entries(self) -> list[LobbyRow]:
        return [*self.view.mine, *self.others]

    @property
    def left_out(self) -> int:
        return len(self.view.tables) + len(self.view.finished) - len(self.others)

    def prose(self) -> list[str]:
        lines = [f"{number}. {entry.prose()}" for number, entry in enumerate(self.entries, 1)]
        if self.others:
            lines.insert(len(self.view.mine), "Other tables:")
        if self.view.mine:
            lines.insert(0, "Your games:")
        if self.left_out:
            lines.append(f"For {self.left_out} more, type: list all")
        number = "a number to go there, " if self.entries else ""
        if sum(entry.status == "your_turn" for entry in self.view.mine) == 1:
            lines.append("Enter goes to the game that waits for you.")
        return [*lines, f"This is the lobby. Type {number}quick to play a bot, or help."]

    def json(self) -> dict[str, Any]:
        lobby = {
            "protocol": PROTOCOL_VERSION,
            "you": self.view.you,
            "message": [*self.view.greeting, *self.view.message],
            "tables": [entry.json() for entry in self.entries],
            "left_out": self.left_out,
        }
        return {"lobby": lobby}


class WhoReply(Reply, frozen=True):
    people: list[tuple[str, str]]

    def prose(self) -> list[str]:
        people = [f"{name} ({doing})" if doing else name for name, doing in self.people]
        return [f"Here: {listed(people)}."]

    def json(self) -> dict[str, Any]:
        return {"who": [{"name": name, "doing": doing or None} for name, doing in self.people]}


class LadderReply(Reply, frozen=True):
    standings: list[Standing]
    own: Standing | None

    @property
    def rows(self) -> list[Standing]:
        """The guest's own row follows, if it is further down."""
        own = self.own
        return [*self.standings, own] if own and own.rank > len(self.standings) else self.standings

    def prose(self) -> list[str]:
        return [each.prose() for each in self.rows] or ["Nobody has finished a game yet."]

    def json(self) -> dict[str, Any]:
        return {"ladder": [each.json() for each in self.standings]}


class PlayerReply(Reply, frozen=True):
    page: PlayerHistory
    account: str
    is_you: bool

    def prose(self) -> list[str]:
        page, who = self.page, self.page.standing.name
        if not page.standing.games:
            return [f"{who} has not finished a game yet."]
        latest = [of_result(game, self.account, "").prose() for game in page.recent[:_LATEST]]
        return [*page.player.prose(), "Latest games:", *latest]

    def json(self) -> dict[str, Any]:
        against = dict(self.page.player.rivals)
        latest = [
            {"id": game.id, "players": [p.name for p in game.players], "winner": game.winner}
            for game in self.page.recent
        ]
        return {"record": self.page.standing.json() | {"against": against, "latest": latest}}


class AccountReply(Reply, frozen=True, kw_only=True):
    name: str
    kept: bool
    keys: tuple[Key, ...]
    passphrase: bool
    seat_code: str | None
    keys_in_use: tuple[str, ...]
    taken: str | None  # the name that was asked for, if it is someone else's
    taken_has_passphrase: bool
    description: list[str]

    def prose(self) -> list[str]:
        return self.description

    def json(self) -> dict[str, Any]:
        about = {key: getattr(self, key) for key in ("name", "kept", "passphrase", "seat_code")}
        return {"account": about | {"keys": [key.fingerprint for key in self.keys]}}


class CodeReply(Reply, frozen=True):
    code: str
    command: str  # what uses it

    def prose(self) -> list[str]:
        return [f"Within {in_words(CODE_SECONDS)}, run this on the other computer:", self.command]

    def json(self) -> dict[str, Any]:
        return {"code": self.code, "seconds": CODE_SECONDS}


class GamesReply(Reply, frozen=True):
    in_play: list[LobbyRow]
    results: list[PastGame]

    def prose(self) -> list[str]:
        lines = []
        for row in self.json()["games"]:
            state = "your turn" if row["your_turn"] else "in play"
            if row["ending"]:
                state = f"{row['ending']}, {show_day(row['ended'])}"
            lines.append(f"{short_id(row['id'])}  {', '.join(row['players'])}: {state}.")
        return lines or ["You have no games here yet."]

    def json(self) -> dict[str, Any]:
        rows = [
            {key: game.json()[key] for key in ("id", "players", "winner", "your_turn", "free_will")}
            | {"over": False, "ended": None, "by": None, "ending": None}
            for game in self.in_play
        ]
        for past in self.results:
            row = {key: getattr(past, key) for key in _OF_A_RESULT}
            players = [part.name for part in past.players]
            rows.append(row | {"players": players, "your_turn": False, "over": bool(past.by)})
        return {"games": rows}


class FileReply(Reply, frozen=True):
    data: bytes
