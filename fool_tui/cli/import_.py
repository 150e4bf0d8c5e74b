"""`fool import`: exported JSON Lines back into a game file."""

import argparse
import os

from fool_tui.cli import options
from fool_tui.export.json_in import read_json_lines
from fool_tui.storage.disk import name_taken
from fool_tui.storage.errors import FileError, os_reason, show_path
from fool_tui.storage.game_file import write_game
from fool_tui.storage.notes import add_notes
from fool_tui.storage.story import last_words
from fool_tui.words.phrases import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool import game.jsonl -o game.fool"
    parser.add_argument(
        "file",
        type=options.file_path,
        metavar="FILE",
        help="what 'fool export --format json' wrote, or - for standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=options.file_path,
        required=True,
        metavar="OUT",
        help="the game file to write; never overwrites",
    )


def run(args: argparse.Namespace) -> int:
    if os.path.lexists(args.output):
        raise name_taken(args.output)
    piped = str(args.file) == "-"
    source = "standard input" if piped else show_path(args.file)
    try:
        with open(0 if piped else args.file, "rb", closefd=not piped) as file:
            recording, notes = read_json_lines(file)
    except OSError as error:
        raise FileError(f"can't read {source}: {os_reason(error)}") from error
    except FileError as error:
        raise FileError(f"{source}: {error}") from error
    add_notes(recording, notes)  # first, so that after a failure the same command can be run again
    write_game(args.output, recording.records)
    kept = f" Kept {counted(len(notes), 'note')}." if notes else ""
    print(f"Wrote {show_path(args.output)}. {last_words(recording)}{kept}")
    return 0
