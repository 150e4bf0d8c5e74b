"""The lobby in the line protocol."""

import json

from engine import Refusal
from engine.errors import quote
from fool_tui.export.json_out import json_lines
from fool_tui.lines.channel import MAX_LINE_BYTES, Channel
from fool_tui.lines.json_voice import LINE_TOO_LONG, PROTOCOL_VERSION, JsonVoice
from fool_tui.lines.lobby.voice import LobbyVoice
from fool_tui.lines.voice import Command
from fool_tui.server.limits import CODE_SECONDS
from fool_tui.server.listing import Entry, facts_of
from fool_tui.server.lobby_place import LOBBY_ACTIONS, LobbyPlace
from fool_tui.server.reports import standing_row
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.ladder import Page, Standing
from fool_tui.storage.recording import Recording
from fool_tui.table.updates import Notice


class JsonLobbyVoice(LobbyVoice):
    def __init__(self, place: LobbyPlace, channel: Channel) -> None:
        super().__init__(place, JsonVoice(channel))
        self._own: set[tuple[str, str]] = set()  # as they were last listed

    def command(self, line: str) -> Command:
        if len(line.encode()) > MAX_LINE_BYTES:
            raise Refusal(LINE_TOO_LONG)
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            raise Refusal('the lobby takes a JSON object a line, such as {"do": "quick"}')
        name = message.get("do")
        if name == "help":
            return Command(name)
        if not isinstance(name, str) or name not in LOBBY_ACTIONS:
            raise Refusal(f'"do" must be one of {", ".join(LOBBY_ACTIONS)}, not {quote(name)}')
        key = LOBBY_ACTIONS[name].key
        if not isinstance(argument := message.get(key, ""), str):
            raise Refusal(f'"{key}" must be a string, not {quote(argument)}')
        return Command(name, argument)

    def help(self) -> None:
        self._send(commands={name: action.key or None for name, action in LOBBY_ACTIONS.items()})

    def welcome(self) -> None:
        """Send nothing: the first `lobby` line has the greeting."""

    def tables(self, mine: list[Entry], others: list[Entry], left_out: int) -> None:
        guest = self.place.guest
        self._own = {entry[:2] for entry in mine}
        lobby = {
            "protocol": PROTOCOL_VERSION,
            "you": guest.name,
            "message": [*guest.greeting, *self.place.lobby.extras.motd()],
            "tables": [self._row(entry) for entry in (*mine, *others)],
            "left_out": left_out,
        }
        self._send(lobby=lobby)

    def own_rows_changed(self) -> bool:
        return self._own != {entry[:2] for entry in self.place.mine()}

    def news(self, notice: Notice, in_lobby: bool) -> None:
        game = {"id": notice.your_turn, "your_turn": True} if notice.your_turn else {}
        self._send(notice=notice.text, **game)

    def people(self) -> None:
        self._send(
            who=[{"name": g.name, "doing": doing or None} for g, doing in self.place.people()]
        )

    def ladder(self, standings: list[Standing], own: Standing | None) -> None:
        self._send(ladder=list(map(standing_row, standings)))

    def player(self, account: Account, page: Page) -> None:
        against = {
            name: {"games": games, "wins": wins, "losses": losses}
            for name, games, wins, losses in page.rivals
        }
        latest = [
            {"id": game.id, "players": [p.name for p in game.players], "winner": game.winner}
            for game in page.recent
        ]
        self._send(record=standing_row(page.standing) | {"against": against, "latest": latest})

    def account(self) -> None:
        guest, account = self.place.guest, self.place.guest.account
        about = {
            "name": guest.name,
            "kept": account is not None,
            "keys": [key.fingerprint for key in account.keys] if account else [],
            "passphrase": bool(account and account.has_passphrase),
            "seat_code": None if account else guest.code,
        }
        self._send(account=about)

    def code(self, code: str) -> None:
        self._send(code=code, seconds=CODE_SECONDS)

    def replay(self, recording: Recording) -> None:
        self._send(replay=list(map(json.loads, json_lines(recording))))

    def _row(self, entry: Entry) -> dict[str, object]:
        facts = facts_of(entry, self.place.guest)
        return {
            "id": entry.id,
            "status": entry.status,
            "players": facts.players,
            "your_turn": entry.status == "your_turn",
            "winner": facts.winner,
            "free_will": facts.free_will,
            "rated": facts.rated,
            "turn": facts.turn,
            "since": int(facts.since),
            "about": [*facts.extras, *filter(None, [facts.note])],
        }

    def _send(self, **message: object) -> None:
        self.channel.send(json.dumps(message))
