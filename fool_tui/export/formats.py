"""The formats of an export, and which one a file's name asks for."""

from collections.abc import Callable, Iterator
from pathlib import Path

from fool_tui.storage.json_out import json_lines
from fool_tui.storage.notes import Notes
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
