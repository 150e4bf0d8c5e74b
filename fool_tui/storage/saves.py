"""Finding the game to go on with, or to play again."""

import itertools
import os
from pathlib import Path
from typing import NamedTuple

from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import games_folder
from fool_tui.storage.index import Index, OnProgress, use_index
from fool_tui.storage.listing import game_entries, status_of
from fool_tui.storage.locks import held_elsewhere
from fool_tui.storage.summary import Summary

_MOST_TOLD = 3
_GLANCE = 30  # files that may be read before a menu is shown


class Latest(NamedTuple):
    """The unfinished game that was played last, and what is wrong with any newer file."""

    game: Summary | None
    problems: list[str]


class _TooSlow(Exception):
    pass


def saved_games(folder: Path | None = None) -> list[Path]:
    """The game files in a folder, by default the data folder's, the newest file first."""
    found = (
        (status_of(entry.path), entry.path) for entry in game_entries(folder or games_folder())
    )
    dated = sorted(((status.st_mtime_ns, path) for status, path in found if status), reverse=True)
    return [Path(os.fsdecode(path)) for _, path in dated]


def find_latest(progress: OnProgress | None = None, *, only_free: bool = True) -> Latest:
    """Raises FileError if the folder can't be read.

    Without `only_free`, a game that another program holds may be the answer, so that opening it
    says so. Peers may share a data folder, so a LAN game's file that is in use still comes last.
    """

    def search(index: Index) -> Latest:
        index.refresh()
        unreadable, in_use = [], None
        for game in index.unfinished():
            if not game.readable:
                unreadable.append(game)
            elif (only_free or game.lan) and held_elsewhere(game.path):
                in_use = in_use or game
            else:
                return Latest(game, _problems(unreadable))
        if unreadable:  # with no game to compare them with, only the newest files are news
            unreadable = list(
                itertools.takewhile(lambda game: not game.readable, index.summaries())
            )
        return Latest(None if only_free else in_use, _problems(unreadable))

    return use_index(search, progress)


def latest_finished(progress: OnProgress | None = None) -> Summary | None:
    """The game at home that came to an end last. Raises FileError if the folder can't be read."""

    def search(index: Index) -> Summary | None:
        index.refresh()
        return next((game for game in index.summaries() if game.over and not game.lan), None)

    return use_index(search, progress)


def glance() -> Latest | None:
    """As `find_latest`, for a menu: it never raises, and gives None rather than take long."""
    reads = itertools.count(1)

    def limit(_: str) -> None:
        if next(reads) > _GLANCE:
            raise _TooSlow

    try:
        return find_latest(limit)
    except _TooSlow:
        return None
    except FileError as error:
        return Latest(None, [str(error)])


def _problems(games: list[Summary]) -> list[str]:
    return [f"passed over {show_path(game.path)}: {game.problem}" for game in games[:_MOST_TOLD]]
