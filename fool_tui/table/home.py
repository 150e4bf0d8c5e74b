"""A game at one keyboard."""

from pathlib import Path

from engine import Setup
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header
from fool_tui.table.chat import Person
from fool_tui.table.file_log import FileLog
from fool_tui.table.place import Place
from fool_tui.table.roster import DEFAULT_NAME
from fool_tui.table.table import Table


def home_place(file: GameFile) -> Place:
    table = Table(FileLog(file), shared=False)
    return Place(table, Person(DEFAULT_NAME), table.people)


def new_game(
    setup: Setup, *, dice: str = "computer", seed: int | None = None, path: Path | None = None
) -> Place:
    return home_place(GameFile.create(Header(setup, dice, seed), path))
