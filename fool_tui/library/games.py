"""Listing, renaming and deleting saved games, and finding the one to go on with."""

import itertools
from pathlib import Path
from typing import NamedTuple

from fool_tui.library import OnProgress
from fool_tui.library.index import open_index
from fool_tui.library.summary import Summary, counting, summarise
from fool_tui.storage.disk import delete, rename_new
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import bundled_games, is_bundled
from fool_tui.storage.locked_file import check_idle, held_elsewhere
from fool_tui.storage.titles import file_name

_MOST_TOLD = 3
_GLANCE = 30  # files that may be read before a menu is shown


class Latest(NamedTuple):
    """The unfinished game that was played last, and what is wrong with any newer file."""

    game: Summary | None
    problems: list[str]


class _TooSlow(Exception):
    pass


def library(progress: OnProgress | None = None) -> list[Summary]:
    """The saved games, last played first."""
    with open_index(progress) as index:
        return list(index.summaries())


def bundled() -> list[Summary]:
    return [summarise(path) for path in bundled_games()]


def find_latest(progress: OnProgress | None = None, *, only_free: bool = True) -> Latest:
    """Raises FileError if the folder can't be read.

    Without `only_free`, a game that another program holds may be the answer, so that opening it
    says so. Peers may share a data folder, so a LAN game's file that is in use still comes last.
    """
    with open_index(progress, quick=True) as index:
        unreadable, in_use = [], None
        for game, copies in index.with_copies(over=False):
            if not game.readable:
                unreadable.append(game)
            elif any(_is_settled(game, best) for best in counting(copies)):
                continue
            elif (only_free or game.lan) and held_elsewhere(game.path):
                in_use = in_use or game
            else:
                return Latest(game, _problems(unreadable))
        if unreadable:  # with no game to compare them with, only the newest files are news
            unreadable = list(
                itertools.takewhile(lambda game: not game.readable, index.summaries())
            )
        return Latest(None if only_free else in_use, _problems(unreadable))


def _is_settled(game: Summary, best: Summary) -> bool:
    """Whether the copy that counts leaves nothing to play in this one."""
    if game.lan:
        return best.over or game.own_seat in best.resigned
    return best.over or bool(best.resigned - game.resigned)


def latest_finished(progress: OnProgress | None = None) -> Summary | None:
    """The game at home that came to an end last. Raises FileError if the folder can't be read."""
    with open_index(progress, quick=True) as index:
        finished = index.with_copies(over=True)
        counted = (best for _, copies in finished for best in counting(copies))
        return next((game for game in counted if game.over and not game.lan), None)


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


def rename_game(path: Path, new_name: str) -> Path:
    """Give a saved game another name in the same folder."""
    _check_changeable(path, "renamed")
    target = path.with_name(file_name(new_name))
    if target.name != path.name:
        rename_new(path, target)
    return target


def delete_game(path: Path) -> None:
    _check_changeable(path, "deleted")
    delete(path)


def _check_changeable(path: Path, how: str) -> None:
    if is_bundled(path):
        raise FileError(f"{show_path(path.stem)} ships with the game and can't be {how}")
    check_idle(path)


def _problems(games: list[Summary]) -> list[str]:
    return [f"passed over {show_path(game.path)}: {game.problem}" for game in games[:_MOST_TOLD]]
