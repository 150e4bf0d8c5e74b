"""`fool verify`, `export` and `import`: checking game files, and changing their form."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from fool_tui.cli import options
from fool_tui.cli.streams import Progress, complain, discard
from fool_tui.export.formats import (
    FORMATS,
    PAPERS,
    export_lines,
    failure_of,
    format_of,
    notes_sent,
    print_target,
    printed_board,
    write_lines,
)
from fool_tui.export.json_in import read_json_lines
from fool_tui.library.summary import audit
from fool_tui.storage.disk import name_taken
from fool_tui.storage.errors import FileError, os_reason, show_path
from fool_tui.storage.game_file import write_game
from fool_tui.storage.notes import Notes, add_notes, read_notes
from fool_tui.storage.paths import typed_path
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.story import last_words
from fool_tui.storage.titles import find_game
from fool_tui.words.phrases import counted

# The keys that `verify --json` has for every file. The others stand only where they say something.
_ALWAYS = {"ok": False, "events": 0, "winner": None, "proven": False, "proven_events": 0}


def configure_verify(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool verify short-and-sharp full-table --json"
    parser.add_argument("files", nargs="+", metavar="FILE", help="a game file, or a game's title")
    parser.add_argument("--json", action="store_true", help="one JSON object a file")


def run_verify(args: argparse.Namespace) -> int:
    status = 0
    for name in args.files:
        try:
            found, words = _checked(name, read_game(find_game(name)))
        except FileError as error:
            found, words = {"problem": str(error)}, str(error)
        verdict = {"file": name, **_ALWAYS, **{key: value for key, value in found.items() if value}}
        if args.json:
            _report(json.dumps(verdict), sys.stdout)
        elif verdict["ok"]:
            _report(words, sys.stdout)
        else:
            _report(f"fool: {words}", sys.stderr)
        status |= not verdict["ok"]
    return status


def _checked(name: str, recording: Recording) -> tuple[dict[str, object], str]:
    """What is found in a game, for JSON and in words."""
    proof, names = audit(recording), recording.header.setup.names
    events, problem = recording.history.count, recording.problem
    found: dict[str, object] = {"id": recording.header.id}
    if proof:
        found |= {"proven_events": proof.proven_events}
        found |= {"last_hash": proof.last_hash, "rests_on": proof.alone}
    if proof and proof.problem:
        events, problem = proof.events, proof.problem
    else:
        found |= {
            "ok": not recording.damaged,
            "winner": recording.winner,
            "proven": proof and proof.proven and not recording.damaged,
            "by": None if recording.outcome == "play" else recording.outcome,
            "hand_overs": [
                {"player": names[one.seat], "after": one.after} for one in recording.hand_overs
            ],
        }
    found |= {"events": events, "problem": problem}
    file, length = show_path(name), counted(events, "event")
    if not found.get("ok"):
        return found, f"{file}: {problem} (the sound part has {length})"
    notes = [f"ok, {length}, {recording.result.ending}"]
    notes += [proof.fingerprint, proof.claim] if proof else []
    for one in recording.hand_overs:
        notes.append(f"a bot played for {names[one.seat]} after event {one.after}")
    notes += [problem] if problem else []
    return found, f"{file}: {'; '.join(notes)}"


def _report(line: str, stream: TextIO) -> None:
    """If the reader has gone, as after `| head`, the exit status must still cover every file."""
    try:
        print(line, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise
        discard(stream.fileno())


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=typed_path,
        default=Path("-"),
        metavar="OUT",
        help="the file to write (default: standard output)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace OUT if it exists, unless it is a game file"
    )


def configure_export(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool export back-from-death -o comeback.html"
    options.add_game(parser)
    parser.add_argument(
        "--format",
        type=options.word,
        choices=FORMATS,
        help="the story, JSON Lines, an asciinema recording or a web page "
        "(default: by OUT's ending, or text)",
    )
    _add_output(parser)
    parser.add_argument("--no-notes", action="store_true", help="leave your notes out")
    options.add_speed(parser)


def run_export(args: argparse.Namespace) -> int:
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


def configure_import(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool import game.jsonl -o game.fool"
    parser.add_argument(
        "file",
        type=typed_path,
        metavar="FILE",
        help="what 'fool export --format json' wrote, or - for standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=typed_path,
        required=True,
        metavar="OUT",
        help="the game file to write; never overwrites",
    )


def run_import(args: argparse.Namespace) -> None:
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


def configure_print(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool print --board quick --paper letter -o board.html"
    options.add_board_and_rules(parser)
    parser.add_argument(
        "--paper", type=options.word, choices=PAPERS, default="a4", help="its size (default: a4)"
    )
    _add_output(parser)


def run_print(args: argparse.Namespace) -> None:
    page = printed_board(options.board_from(args), options.rules_from(args), args.paper)
    if str(args.output) == "-":
        sys.stdout.buffer.write(f"{page}\n".encode())
    else:
        write_lines(print_target(args.output), [page], replace=args.force)
