"""The lobby in prose. Rows are numbered, and keep their numbers until the next list."""

from engine import Refusal
from engine.errors import quote
from fool_tui.lines.channel import Channel
from fool_tui.lines.lobby.voice import LobbyVoice
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.lines.voice import Command
from fool_tui.server.limits import CODE_SECONDS
from fool_tui.server.listing import Entry, Facts, facts_of, of_result
from fool_tui.server.lobby_place import LOBBY_ACTIONS, LobbyPlace
from fool_tui.server.reports import ladder_lines
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.ladder import Page, Standing
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import text_lines
from fool_tui.table.clock import in_words
from fool_tui.table.updates import Notice
from fool_tui.typed import masked
from fool_tui.words.phrases import counted, listed

_WORDS = {action.word: name for name, action in LOBBY_ACTIONS.items()}
_WORDS |= {"help": "help", "?": "help", "h": "help", "q": "quit", "exit": "quit", "": "list"}
_WORDS |= {"accept": "go", "join": "go", "games": "list", "whoami": "account"}
_LATEST = 5  # games on a player's page


class PlainLobbyVoice(LobbyVoice):
    def __init__(self, place: LobbyPlace, channel: Channel) -> None:
        super().__init__(place, PlainVoice(channel))
        self._numbered: dict[str, str] = {}

    def command(self, line: str) -> Command:
        word, _, argument = line.strip().removeprefix("/").partition(" ")
        if word.isdecimal():
            return Command("go", word)
        if word.lower() not in _WORDS:
            raise Refusal(
                f"{quote(masked(word))} is not a command of the lobby; type help for the list"
            )
        return Command(_WORDS[word.lower()], argument.strip())

    def id_of(self, typed: str) -> str:
        return self._numbered.get(typed, typed)

    def help(self) -> None:
        lines = (
            action.help
            for name, action in LOBBY_ACTIONS.items()
            if action.key == "id" or not self.place.refusal(name)
        )
        self.channel.send("Commands:", *lines)

    def welcome(self) -> None:
        guest = self.place.guest
        motd = self.place.lobby.extras.motd()
        self.channel.send(f"Welcome to Fool's Journey, {guest.name}.", *guest.greeting, *motd)

    def tables(self, mine: list[Entry], others: list[Entry], left_out: int) -> None:
        self._numbered = {}
        for title, entries in ("Your games:", mine), ("Other tables:", others):
            self.channel.send(*[title] * bool(entries))
            for entry in entries:
                self._numbered[number := str(len(self._numbered) + 1)] = entry.id
                self.channel.send(f"{number}. {_row(facts_of(entry, self.place.guest))}")
        if left_out:
            self.channel.send(f"For {left_out} more, type: list all")
        number = "a number to go there, " * bool(self._numbered)
        self.channel.send(f"This is the lobby. Type {number}quick to play a bot, or help.")

    def news(self, notice: Notice, in_lobby: bool) -> None:
        how = " Type next." if in_lobby else " To go there, type quit and then next."
        self.channel.send(notice.text + how * bool(notice.your_turn))

    def people(self) -> None:
        people = [g.name + f" ({doing})" * bool(doing) for g, doing in self.place.people()]
        self.channel.send(f"Here: {listed(people)}.")

    def ladder(self, standings: list[Standing], own: Standing | None) -> None:
        self.channel.send(*ladder_lines(standings, own))

    def player(self, account: Account, page: Page) -> None:
        if not page.standing.games:
            self.channel.send(f"{account.name} has not finished a game yet.")
            return
        self.channel.send(f"Number {ladder_lines([page.standing], None)[0]}")
        for name, games, wins, losses in page.rivals:
            against = f"Against {name}: {counted(games, 'game')}"
            self.channel.send(f"{against}; {account.name} won {wins}, and {name} {losses}.")
        latest = (of_result(result, account.id, subject="") for result in page.recent[:_LATEST])
        self.channel.send("Latest games:", *map(_row, latest))

    def account(self) -> None:
        self.channel.send(*self.place.lobby.names.describe(self.place.guest))

    def code(self, code: str) -> None:
        command = f"{self.place.guest.ssh_command} link {code}"
        self.channel.send(f"Within {in_words(CODE_SECONDS)}, on the other computer: {command}")

    def replay(self, recording: Recording) -> None:
        self.channel.send(*text_lines(recording))


def _row(facts: Facts) -> str:
    game = "rated Free will" if facts.rated else facts.game
    who = f"{'with ' * bool(facts.mine)}{facts.who}"
    turn = facts.turn and f"turn {facts.turn}"
    age = facts.age and f"{counted(*facts.age)} ago"
    parts = filter(None, (who, game, *facts.extras, turn, facts.note, age))
    return f"{facts.label.removesuffix('?')}: {'; '.join(map(str, parts))}."
