"""Text files that people type, in whatever encoding their editor chose."""

import codecs
import contextlib
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path

MAX_TOML_BYTES = 64 * 2**10
# What word processors and web pages put in place of spaces and quotes.
_TYPOGRAPHY = str.maketrans("\xa0\u202f\u3000“”„‟«»＂＝", '   """""""=')
# A single curly quote at either end of a value or key. One inside a word is an apostrophe.
_SINGLY_QUOTED = re.compile(r"(?m)(^ *|[={,] *)[‘’‚‛']([^\"\n]{0,200}?)[‘’‛'](?= *(?:[=,}#]|$))")


def decode_text(data: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, with any kind of line end. Raises FileError."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"line {line} isn't UTF-8 text; save the file as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    data = read_bytes(path, MAX_TOML_BYTES)
    try:
        return _parse(decode_text(data))
    except FileError as error:
        raise FileError(f"{show_path(path)}: {error}") from error
    except RecursionError as error:
        raise FileError(f"{show_path(path)} is nested too deeply") from error
    except ValueError as error:
        raise FileError(f"{show_path(path)} isn't valid TOML: {show_path(str(error))}") from error


def plain_word(text: str) -> str:
    """One of our own words, however it was typed: any case, or in full-width letters."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def _parse(text: str) -> dict[str, Any]:
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    # Replace curly quotes and odd spaces only after a failure: in valid TOML they are content.
    return tomllib.loads("\n".join(map(_mended, text.split("\n"))))


def _mended(line: str) -> str:
    """The line with plain spaces and quotes, unless it is sound as it stands."""
    with contextlib.suppress(tomllib.TOMLDecodeError):
        tomllib.loads(line)
        return line
    return _SINGLY_QUOTED.sub(r'\1"\2"', line.translate(_TYPOGRAPHY))
