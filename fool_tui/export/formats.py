"""The formats of an export, which one a file's name asks for, and writing it without a loss."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from engine import Board, HouseRules
from engine.errors import quote
from engine.text import is_control
from fool_tui.export.json_out import json_lines
from fool_tui.library.summary import audit
from fool_tui.storage.disk import name_taken, read_bytes, write_whole
from fool_tui.storage.errors import FileError, show_path, trying_to
from fool_tui.storage.frames import MAGIC
from fool_tui.storage.home import SUFFIX
from fool_tui.storage.notes import Notes
from fool_tui.storage.paths import typed_path
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import text_lines
from fool_tui.words.phrases import counted, sentence

FORMATS = ("text", "json", "cast", "html")
PAPERS = ("a4", "letter")
_BY_ENDING = {
    ".json": "json", ".jsonl": "json", ".ndjson": "json", ".cast": "cast",
    ".html": "html", ".htm": "html",
}  # fmt: skip
_ANY_TEXT = ("", ".txt", ".text", ".md", ".log", ".out", ".tmp")


def format_of(path: Path, wanted: str | None = None) -> str:
    """The format to write. Raises FileError if the name's ending promises another."""
    ending = _ending(path)
    if ending in _ANY_TEXT:
        return wanted or "text"
    if ending == SUFFIX:
        raise FileError(f"{SUFFIX} is for game files; give the export another name")
    if ending not in _BY_ENDING:
        raise FileError(
            f"there is no {ending} format; the formats are html (.html, a page for any browser), "
            "text (.txt), json (.jsonl) and cast (.cast, for asciinema)"
        )
    if wanted not in (None, _BY_ENDING[ending]):
        raise FileError(f"{ending} is for {_BY_ENDING[ending]}, not {wanted}; change the ending")
    return _BY_ENDING[ending]


def _ending(path: Path) -> str:
    """What follows the dot in "25.12" or "Mr. Smith" is no ending."""
    suffix = path.suffix.lower().rstrip()
    return suffix if re.fullmatch(r"\.\d*[a-z][a-z\d]*", suffix) else ""


def export_target(typed: str) -> Path:
    """The file that a name typed in a replay stands for. With no ending it is a web page."""
    if not typed.strip():
        raise FileError("name the file to write, such as game.html")
    if any(map(is_control, typed)):
        raise FileError(f"a path can't hold control characters: {quote(typed)}")
    path = typed_path(typed).absolute()
    if not _ending(path) and not os.path.isdir(path):
        path = path.with_name(f"{path.name}.html")
    format_of(path)
    if os.path.isfile(path):
        raise name_taken(path)
    _check_target(path, replace=False)
    return path


def export_lines(
    form: str,
    recording: Recording,
    notes: Notes,
    progress: Callable[[int], None] = lambda done: None,
) -> Iterator[str]:
    """Any format but the cast, which needs the app's widgets and so is made in `ui`."""
    if form == "html":
        from fool_tui.export.page.replay import page_text

        yield page_text(recording, notes, progress)
    else:
        yield from (json_lines if form == "json" else text_lines)(recording, notes)


def printed_board(board: Board, rules: HouseRules, paper: str) -> str:
    from fool_tui.export.page.render import rendered  # Jinja is slow to load

    return rendered("print.html", board=board, rules=rules, paper=paper)


def print_target(path: Path) -> Path:
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise FileError("end the name in .html; a browser prints that page, or saves it as a PDF")
    return path


def write_export(path: Path, lines: Iterable[str], recording: Recording, notes: Notes) -> list[str]:
    """Write a replay's export, and return what it then says."""
    write_lines(path, lines)
    said = [f"Wrote {show_path(path)}."]
    if notes:
        said.append(f"{notes_sent(notes)}; 'fool export --no-notes' leaves them out.")
    if failure := failure_of(recording):
        said.append(f"{sentence(failure)}.")
    return said


def notes_sent(notes: Notes) -> str:
    return f"{counted(len(notes), 'note')} of yours went with the export"


def failure_of(recording: Recording) -> str | None:
    """A warning for whoever exports a game that fails `fool verify`."""
    if (proof := audit(recording)) and proof.problem:
        return f"this game fails 'fool verify', so don't trust the export: {proof.problem}"
    return f"{recording.problem}; exported the sound part" if recording.damaged else None


def write_lines(path: Path, lines: Iterable[str], replace: bool = False) -> None:
    """Write UTF-8 lines in one step, so that a failure leaves no half of an export."""
    _check_target(path, replace)
    data = "".join(f"{line}\n" for line in lines).encode()
    _check_target(path, replace)  # again, since a long cast takes a while to draw
    if os.path.exists(path) and not os.path.isfile(path):
        with trying_to("write", path):
            path.write_bytes(data)  # a pipe or a device must stay what it is
    else:
        write_whole(path, data, private=False)


def _check_target(path: Path, replace: bool) -> None:
    """Raise FileError for a folder, a game file or, without `replace`, a file with content."""
    if os.path.isdir(path):
        raise FileError(f"{show_path(path)} is a folder; add a name for the file")
    if os.path.isfile(path) and (start := read_bytes(path, sys.maxsize, most=len(MAGIC))):
        if start == MAGIC:
            raise FileError(f"{show_path(path)} is a game file, and is never overwritten")
        if not replace:
            raise FileError(f"{show_path(path)} already exists; choose another name or add --force")
