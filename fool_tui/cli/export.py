"""`fool export`: a game as a story, as JSON Lines or as an asciinema cast."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from fool_tui.cli import options
from fool_tui.storage.errors import show_path
from fool_tui.storage.export import write_lines
from fool_tui.storage.json_out import json_lines
from fool_tui.storage.library import find_game
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.story import text_lines

_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".cast": "cast"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool export back-from-death --format cast -o comeback.cast"
    parser.add_argument("file", metavar="FILE", help="a game file, or a game's title")
    parser.add_argument(
        "--format",
        type=options.word,
        choices=["text", "json", "cast"],
        help="the story, JSON Lines or an asciinema recording (default: by OUT's ending, or text)",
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
    options.add_speed(parser)


def run(args: argparse.Namespace) -> int:
    path = find_game(args.file)
    recording = read_game(path)
    form = args.format or _BY_SUFFIX.get(args.output.suffix.lower(), "text")
    lines = _lines(form, recording, options.speed_from(args))
    if str(args.output) == "-":
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        write_lines(args.output, lines, replace=args.force)
    if recording.problem:
        message = f"{show_path(path)}: {recording.problem}; exported the sound part"
        print(f"fool: {message}", file=sys.stderr)
    return int(recording.damaged)


def _lines(form: str, recording: Recording, speed: str | None) -> Iterator[str]:
    if form == "cast":
        from fool_tui.ui.replay.cast import cast_lines

        return cast_lines(recording, speed)
    return json_lines(recording) if form == "json" else text_lines(recording)
