"""`fool export`: a game as a web page, a story, JSON Lines or an asciinema cast."""

import argparse
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from fool_tui.analysis.progress import Progress
from fool_tui.cli import options
from fool_tui.cli.streams import complain
from fool_tui.export.formats import (
    FORMATS,
    export_lines,
    failure_of,
    format_of,
    notes_sent,
    write_lines,
)
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.notes import Notes, read_notes
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.titles import find_game


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool export back-from-death -o comeback.html"
    parser.add_argument("file", metavar="FILE", help="a game file, or a game's title")
    parser.add_argument(
        "--format",
        type=options.word,
        choices=FORMATS,
        help="the story, JSON Lines, an asciinema recording or a web page "
        "(default: by OUT's ending, or text)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=options.file_path,
        default=Path("-"),
        metavar="OUT",
        help="the file to write (default: standard output)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace OUT if it exists, unless it is a game file"
    )
    parser.add_argument("--no-notes", action="store_true", help="leave your notes out")
    options.add_speed(parser)


def run(args: argparse.Namespace) -> int:
    path = find_game(args.file)
    recording = read_game(path)
    form = format_of(args.output, args.format)
    notes = {} if args.no_notes else _notes(recording)
    lines = _lines(form, recording, notes, options.speed_from(args))
    if str(args.output) == "-":
        if form == "html" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as the page declares, whatever the locale
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        write_lines(args.output, lines, replace=args.force)
    if notes:
        complain(f"{notes_sent(notes)}; --no-notes leaves them out")
    if failure := failure_of(recording):
        complain(f"{show_path(path)}: {failure}")
    elif recording.problem:
        complain(f"{show_path(path)}: {recording.problem}; exported the sound part")
    return 1 if failure else 0


def _notes(recording: Recording) -> Notes:
    try:
        return read_notes(recording)
    except FileError as error:
        complain(f"{error}; the export has no notes")
        return {}


def _lines(form: str, recording: Recording, notes: Notes, speed: str | None) -> Iterator[str]:
    if form == "cast":
        from fool_tui.ui.replay.cast import cast_lines

        yield from cast_lines(recording, speed, notes)
        return
    with Progress(len(recording.history.steps), "events") as progress:
        lines = list(export_lines(form, recording, notes, progress.show))
    yield from lines
