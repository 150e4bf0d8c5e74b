"""All that a guest can ask of the lobby, besides `Say`, `Rename` and `Quit`.

An `id` names a row, and its first four characters are enough.
"""

from fool_tui.table.commands import Command, CommandType, Quit, Rename, Say


class RowCommand(Command, frozen=True):
    id: str = ""


class Next(Command, frozen=True):
    help = "next: go to the next game that waits for you."


class Go(RowCommand, frozen=True):
    help = "go 2, or just 2: play, accept, sit down or replay, as fits the row."


class Quick(Command, frozen=True):
    help = "quick: play a bot. You may give its level: quick expert."
    level: str = ""


class PlayDaily(Command, frozen=True, tag="daily"):
    help = "daily: play the daily journey, the same game for everyone today."


class InviteToClassic(Command, frozen=True, tag="invite"):
    help = "invite NAME: invite them to a game of Classic."
    player: str = ""


class Challenge(Command, frozen=True):
    help = "challenge NAME: invite them to rated Free will."
    player: str = ""


class Open(Command, frozen=True):
    help = "open: open a table for friends and bots."


class Watch(RowCommand, frozen=True):
    help = "watch 2: watch that table without sitting down."


class Decline(RowCommand, frozen=True):
    help = "decline 2: refuse or withdraw that invitation, or put that result away."


class Discard(RowCommand, frozen=True):
    help = "discard 2: throw away that game of yours against bots."


class OfferRematch(RowCommand, frozen=True, tag="rematch"):
    help = "rematch: offer one after your last game, or: rematch 2."


class ListTables(Command, frozen=True, tag="list"):
    help = "list: the tables again. 'list all' leaves none out."
    which: str = ""


class Who(Command, frozen=True):
    help = "who: who is here."


class ShowLadder(Command, frozen=True, tag="ladder"):
    help = "ladder: the best players."


class ShowPlayer(Command, frozen=True, tag="player"):
    help = "player NAME: their record. With no name, your own."
    player: str = ""


class ShowAccount(Command, frozen=True, tag="account"):
    help = "account: your name, and what keeps it."


class NewCode(Command, frozen=True, tag="code"):
    help = "code: get a one-time code for your other computer."


class UseCode(Command, frozen=True, tag="link"):
    help = "link CODE: use the code that your other computer got."
    code: str = ""


class RemoveKey(Command, frozen=True, tag="remove"):
    help = "remove KEY: remove the key with that fingerprint."
    key: str = ""


class SetPassphrase(Command, frozen=True, tag="passphrase"):
    help = "passphrase TEXT: set one. 'off' removes it."
    text: str = ""


class TakeSeat(Command, frozen=True, tag="seat"):
    help = "seat CODE: get a seat back by its code."
    code: str = ""


class GivePassphrase(Command, frozen=True):
    """Log in to the name that was asked for."""

    text: str = ""


class ListGames(Command, frozen=True):
    """The guest's games in play, and their latest results."""


class GetFile(RowCommand, frozen=True):
    """A game's file."""


class WholeLadder(Command, frozen=True):
    """Every player's row."""


LOBBY_COMMANDS: tuple[CommandType, ...] = (
    *(Next, Go, Quick, InviteToClassic, Challenge, Open, Watch, Decline, OfferRematch, ListTables),
    *(Who, Say, ShowLadder, ShowPlayer, ShowAccount, NewCode, UseCode, RemoveKey, SetPassphrase),
    *(PlayDaily, Discard, Rename, TakeSeat, GivePassphrase, ListGames, GetFile, WholeLadder, Quit),
)
