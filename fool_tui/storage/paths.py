"""Paths as people type them, paste them or drop them from a file manager."""

import os
import re
import shlex
import sys
import unicodedata
from functools import partial
from pathlib import Path

from engine.text import fold_name
from fool_tui.storage.errors import FileError, show_path

_QUOTES = ("''", '""', "‘’", "“”")
_VARIABLE = re.compile(r"^~[^/\\]*|\$\{?[A-Za-z_]\w*\}?|%[A-Za-z_]\w+%")
_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)


def typed_path(text: str) -> Path:
    """The file that is meant. A name that exists exactly as it was typed is never changed."""
    as_typed = Path(os.path.expanduser(text))
    if os.path.lexists(as_typed):
        return as_typed
    text = os.path.expanduser(unquoted(text))
    path = Path(os.path.expandvars(text) if os.path.dirname(text) else text)
    # Saving there would make a folder with the variable's name.
    if not os.path.isdir(path.parent) and (unknown := _VARIABLE.search(str(path.parent))):
        raise FileError(f"{show_path(unknown[0])} stands for no folder here; type the whole path")
    return find_file(path.parent, path.name) or path


def unquoted(text: str) -> str:
    """The text without what a terminal adds to a dropped file: quotes, escapes, a URL, a space."""
    text = text.strip()
    if sys.platform == "win32":
        text = text.removeprefix("& ")  # PowerShell's
    if len(text) > 2 and text[0] + text[-1] in _QUOTES:
        text = text[1:-1].replace("'\\''", "'")
    elif sys.platform != "win32":  # on Windows a backslash separates folders
        text = re.sub(r"\\(\W)", r"\1", text)
    if url := re.fullmatch(r"file:(?://(?:localhost)?)?(/.*)", text, re.IGNORECASE):
        from urllib.request import url2pathname

        return url2pathname(url[1])
    return text


def shell_word(path: Path) -> str:
    """The path as it must be typed in a command. Windows' cmd knows only double quotes."""
    shown = show_path(path)
    return f'"{shown}"' if sys.platform == "win32" else shlex.quote(shown)


def is_device_name(name: str) -> bool:
    """Whether Windows reserves the name, so that no file there can have it."""
    return bool(_DEVICES.fullmatch(name))


def find_file(folder: Path, name: str, any_case: bool = False) -> Path | None:
    """The file in the folder that has this name, however its accents are encoded."""
    if os.path.isfile(folder / name):
        return folder / name
    key = fold_name if any_case else partial(unicodedata.normalize, "NFC")
    wanted = key(name)
    try:
        names = sorted(each for each in os.listdir(folder) if key(each) == wanted)
    except (OSError, ValueError):
        return None
    return next(filter(os.path.isfile, (folder / each for each in names)), None)
