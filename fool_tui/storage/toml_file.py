"""Text files that people type, in whatever encoding their editor chose."""

import contextlib
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli
import webencodings

from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path

MAX_TOML_BYTES = 64 * 2**10
# What word processors and web pages put in place of spaces and quotes.
_TYPOGRAPHY = str.maketrans("\xa0\u202f\u3000“”„‟«»＂＝", '   """""""=')
# A single curly quote at either end of a value or key. One inside a word is an apostrophe.
_SINGLY_QUOTED = re.compile(r"(?m)(^ *|[={,] *)[‘’‚‛']([^\"\n]{0,200}?)[‘’‛'](?= *(?:[=,}#]|$))")
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|(#.*)""")


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or UTF-16 with its mark, with any kind of line end. Raises FileError."""
    try:
        text, _ = webencodings.decode(data, webencodings.UTF8, errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"line {line} isn't UTF-8 text; save the file as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    """The file as valid TOML, and what it holds."""
    data = read_bytes(path, MAX_TOML_BYTES)
    try:
        text = _mended(decode_text(data))
        return text, tomli.loads(text)
    except FileError as error:
        raise FileError(f"{show_path(path)}: {error}") from error
    except RecursionError as error:
        raise FileError(f"{show_path(path)} is nested too deeply") from error
    except ValueError as error:
        raise FileError(f"{show_path(path)} isn't valid TOML: {show_path(str(error))}") from error


def with_values(text: str, values: Mapping[str, Any]) -> str:
    """The TOML with these keys set, in whatever case it has them, and with all its comments."""
    import tomlkit

    document = tomlkit.parse(text)
    for key, value in values.items():
        if isinstance(value, dict):
            # Under a [heading], the table would take in any line that is added to the file.
            table = tomlkit.inline_table()
            table.update(value)
            value = table
        for spelling in [each for each in document if each.lower() == key] or [key]:
            if isinstance(document.get(spelling), dict | list):
                del document[spelling]
            document[spelling] = value
    changed = document.as_string().rstrip("\n")
    kept = _comments(changed)
    return "\n".join([changed, *(each for each in _comments(text) if each not in kept), ""])


def _comments(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


def plain_word(text: str) -> str:
    """One of our own words, however it was typed: any case, or in full-width letters."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def _mended(text: str) -> str:
    """With plain spaces and quotes, but only where it is invalid: elsewhere they are content."""
    with contextlib.suppress(tomli.TOMLDecodeError):
        tomli.loads(text)
        return text
    if "\n" in text:
        return "\n".join(map(_mended, text.split("\n")))
    return _SINGLY_QUOTED.sub(r'\1"\2"', text.translate(_TYPOGRAPHY))
