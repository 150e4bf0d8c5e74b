"""The library of saved and bundled games: what is in it, and renaming, deleting and branching."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from engine.errors import quote
from engine.text import clean_text, is_control
from fool_tui.storage.bundled import bundled_games, is_bundled
from fool_tui.storage.disk import delete, rename_new
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.home import SUFFIX, games_folder
from fool_tui.storage.index import Index, OnProgress, use_index
from fool_tui.storage.locks import check_idle
from fool_tui.storage.paths import find_file, typed_path, unquoted
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Header, Origin, pack_event
from fool_tui.storage.summary import Summary, summarise

__all__ = [
    "MAX_GAME_NAME",
    "Summary",
    "branch",
    "bundled_games",
    "delete_game",
    "find_game",
    "library",
    "named_path",
    "rename_game",
    "summarise",
]

MAX_GAME_NAME = 60  # at four bytes a character, this still fits a file name of 255
# Windows' rules hold everywhere, so that a game can be copied to any machine.
_FORBIDDEN = '/\\<>:"|?*'
_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)


def library(
    progress: OnProgress | None = None, found: Callable[[Summary], None] = lambda _: None
) -> list[Summary]:
    """The saved games, last played first. `found` is given each as soon as it is known."""

    def read(index: Index) -> list[Summary]:
        index.refresh(thorough=True)
        games = []
        for game in index.summaries():
            games.append(game)
            found(game)
        return games

    return use_index(read, progress)


def find_game(name: str | Path) -> Path:
    """The file of this name, or else the saved or bundled game with this title."""
    path = typed_path(os.fspath(name))
    if os.path.isfile(path):
        return path
    if found := find_file(path.parent, path.name + SUFFIX):
        return found
    if not _is_title(path, unquoted(os.fspath(name))):
        return path
    title = _without_suffix("-".join(path.parts))
    folders = [Path(), games_folder(), *(game.parent for game in bundled_games()[:1])]
    matches = (find_file(folder, title + SUFFIX, any_case=True) for folder in folders)
    return next(filter(None, matches), path)


def named_path(text: str) -> Path:
    """Where a typed name points: a title into the games folder, and a path where it says."""
    text = text.strip()
    if any(map(is_control, text)):
        raise FileError(f"a name can't hold control characters: {quote(text)}")
    bare = unquoted(text)
    if not os.path.dirname(bare):
        return games_folder() / _file_name(bare)
    path = typed_path(text)
    if any(map(is_control, str(path))):
        raise FileError(f"a path can't hold control characters: {quote(str(path))}")
    if os.path.basename(bare) in ("", ".", "..") or os.path.isdir(path):
        raise FileError(f"{show_path(bare)} is a folder; add a name for the file")
    if _is_title(path, bare):
        return games_folder() / _file_name("-".join(path.parts))
    return path if path.suffix else path.with_name(path.name + SUFFIX)


def rename_game(path: Path, new_name: str) -> Path:
    """Give a saved game another name in the same folder."""
    _check_changeable(path, "renamed")
    target = path.with_name(_file_name(new_name))
    if target.name != path.name:
        rename_new(path, target)
    return target


def delete_game(path: Path) -> None:
    _check_changeable(path, "deleted")
    delete(path)


def branch(recording: Recording, number: int) -> GameFile:
    """A new local game in the data folder that stands where this one did after an event."""
    history = recording.history
    if not 0 <= number <= history.count:
        raise FileError(f"there is no event {number}; this game has {history.count}")
    dice = "manual" if recording.header.dice == "manual" else "computer"
    records, origin = map(pack_event, history.events[:number]), Origin(recording.header.id, number)
    return GameFile.create(Header(history.setup, dice, origin=origin), records=records)


def _is_title(path: Path, typed: str) -> bool:
    """Text such as Xmas 25/12 is a title, unless there is a folder called Xmas 25."""
    if path.anchor or not path.name or typed.startswith(("./", ".\\", "..", "~")):
        return False
    return len(path.parts) == 1 or not (path.suffix == SUFFIX or os.path.isdir(path.parts[0]))


def _without_suffix(name: str) -> str:
    return name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else name


def _file_name(text: str) -> str:
    name = clean_text(_without_suffix(text.strip()), "a game's name", MAX_GAME_NAME)
    if forbidden := [char for char in name if char in _FORBIDDEN]:
        raise FileError(
            f"a game's name can't hold {forbidden[0]}; leave out {' '.join(_FORBIDDEN)}"
        )
    if name.startswith("."):
        raise FileError("a game's name can't begin with a dot")
    if _DEVICES.fullmatch(name):
        raise FileError(f"{name} is a device's name on Windows; choose another")
    return name + SUFFIX


def _check_changeable(path: Path, how: str) -> None:
    if is_bundled(path):
        raise FileError(f"{show_path(path.stem)} ships with the game and can't be {how}")
    check_idle(path)
