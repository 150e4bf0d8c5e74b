"""The formats of an export, and which one a file's name asks for."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from engine.errors import quote
from engine.text import is_control
from fool_tui.export.json_out import json_lines
from fool_tui.export.writing import check_target
from fool_tui.storage.disk import name_taken
from fool_tui.storage.errors import FileError
from fool_tui.storage.notes import Notes
from fool_tui.storage.paths import typed_path
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import text_lines

FORMATS = ("text", "json", "cast", "html")
_BY_SUFFIX = {
    ".json": "json", ".jsonl": "json", ".ndjson": "json", ".cast": "cast",
    ".html": "html", ".htm": "html",
}  # fmt: skip
_MEDIA = {
    ".gif", ".png", ".svg", ".pdf", ".mp4", ".jpg", ".jpeg", ".webp", ".webm", ".mov", ".avi",
    ".mkv", ".doc", ".docx",
}  # fmt: skip


def format_of(path: Path) -> str:
    return _BY_SUFFIX.get(path.suffix.lower(), "text")


def misleading_name(path: Path) -> str | None:
    """What to say if the name promises a picture, a film or a document, which we can't write."""
    if path.suffix.lower() not in _MEDIA:
        return None
    return (
        f"there is no {path.suffix.lower()} format; the formats are html (.html, a page for any "
        "browser), text (.txt), json (.jsonl) and cast (.cast, for asciinema)"
    )


def export_target(typed: str) -> Path:
    """The file that a name typed in a replay stands for. With no ending it is a web page."""
    if not typed.strip():
        raise FileError("name the file to write, such as game.html")
    if any(map(is_control, typed)):
        raise FileError(f"a path can't hold control characters: {quote(typed)}")
    path = typed_path(typed).absolute()
    if not path.suffix and not os.path.isdir(path):
        path = path.with_name(f"{path.name}.html")
    if problem := misleading_name(path):
        raise FileError(problem)
    if os.path.isfile(path):
        raise name_taken(path)
    check_target(path, replace=False)
    return path


def export_lines(
    form: str,
    recording: Recording,
    notes: Notes,
    progress: Callable[[int], None] = lambda done: None,
) -> Iterator[str]:
    """Any format but the cast, which needs the app's widgets and so is made in `ui`."""
    if form == "html":
        from fool_tui.export.page.render import page_text

        yield page_text(recording, notes, progress)
    else:
        yield from (json_lines if form == "json" else text_lines)(recording, notes)
