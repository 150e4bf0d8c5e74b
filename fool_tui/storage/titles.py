"""Which file a game's title stands for, and which titles a file can have."""

import os
from itertools import count
from pathlib import Path

from engine.errors import quote
from engine.text import clean_text, is_control
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import SUFFIX, bundled_games, games_folder
from fool_tui.storage.paths import find_file, is_device_name, typed_path, unquoted

MAX_GAME_NAME = 60  # at four bytes a character, this still fits a file name of 255
# Windows' rules hold everywhere, so that a game can be copied to any machine.
_FORBIDDEN = '/\\<>:"|?*'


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
        return games_folder() / file_name(bare)
    path = typed_path(text)
    if any(map(is_control, str(path))):
        raise FileError(f"a path can't hold control characters: {quote(str(path))}")
    if os.path.basename(bare) in ("", ".", "..") or os.path.isdir(path):
        raise FileError(f"{show_path(bare)} is a folder; add a name for the file")
    if _is_title(path, bare):
        return games_folder() / file_name("-".join(path.parts))
    return path if path.suffix else path.with_name(path.name + SUFFIX)


def save_path(text: str) -> Path:
    """A new game file that is named on the command line, where a title is no place for one."""
    path, bare = typed_path(text), unquoted(text)
    if not os.path.basename(bare):
        raise FileError(f"{quote(bare)} is a folder; add a name for the file")
    if len(path.parts) > 1 and _is_title(path, bare):
        raise FileError(
            f"there is no folder {show_path(path.parts[0])}; leave the slash out of the name, "
            f"or end it in {SUFFIX} to have the folder made"
        )
    return path


def rematch_path(first: Path | None) -> Path | None:
    """After x.fool come x-2.fool, x-3.fool and so on. None means the data folder."""
    if first is None:
        return None
    paths = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    return next(path for path in paths if not os.path.lexists(path))


def file_name(text: str) -> str:
    name = clean_text(_without_suffix(text.strip()), "a game's name", MAX_GAME_NAME)
    if forbidden := [char for char in name if char in _FORBIDDEN]:
        raise FileError(
            f"a game's name can't hold {forbidden[0]}; leave out {' '.join(_FORBIDDEN)}"
        )
    if name.startswith("."):
        raise FileError("a game's name can't begin with a dot")
    if is_device_name(name):
        raise FileError(f"{name} is a device's name on Windows; choose another")
    return name + SUFFIX


def _is_title(path: Path, typed: str) -> bool:
    """Text such as Xmas 25/12 is a title, unless there is a folder called Xmas 25."""
    if path.anchor or not path.name or typed.startswith(("./", ".\\", "..", "~")):
        return False
    return len(path.parts) == 1 or not (path.suffix == SUFFIX or os.path.isdir(path.parts[0]))


def _without_suffix(name: str) -> str:
    return name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else name
