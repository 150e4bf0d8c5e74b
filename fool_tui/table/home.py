"""Games at one keyboard."""

from pathlib import Path

from fool_tui.storage.errors import FileError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Dice, Header, Origin, pack_event
from fool_tui.storage.titles import rematch_path
from fool_tui.table.chat import Person
from fool_tui.table.file_log import FileLog
from fool_tui.table.game_place import GamePlace
from fool_tui.table.roster import DEFAULT_NAME, Roster
from fool_tui.table.table import Table


def home_place(file: GameFile, save: Path | None = None) -> GamePlace:
    """The place at a home game. If the player chose a `save` path, rematches go beside it."""

    async def rematch(place: GamePlace, change: bool) -> GamePlace | Roster:
        roster = Roster.rematch(file.recording)
        if change:
            return roster
        return home_place(GameFile.create(roster.header(), rematch_path(save)), save)

    players = file.recording.header.setup.players
    seats = [seat for seat, player in enumerate(players) if not player.bot]
    return GamePlace(
        Table(FileLog(file), shared=False), Person(DEFAULT_NAME), seats, rematch=rematch
    )


def begin(header: Header, path: Path | None = None) -> GamePlace:
    return home_place(GameFile.create(header, path), path)


def branch(recording: Recording, number: int) -> GameFile:
    """A new local game in the data folder that stands where this one did after an event."""
    history = recording.history
    if not 0 <= number <= history.count:
        raise FileError(f"there is no event {number}; this game has {history.count}")
    if history.steps[number].state.winner is not None:
        raise FileError("the game is over here; go back to play on")
    dice: Dice = "manual" if recording.header.dice == "manual" else "computer"
    records, origin = map(pack_event, history.events[:number]), Origin(recording.header.id, number)
    return GameFile.create(Header(history.setup, dice, origin=origin), records=records)
