"""`fool rematch`: the next game after a finished one at home."""

import argparse
import asyncio
from pathlib import Path

from fool_tui.analysis.progress import StatusLine
from fool_tui.cli import options
from fool_tui.cli.front_ends import play_at
from fool_tui.library.games import latest_finished
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.recording import read_game
from fool_tui.storage.titles import find_game
from fool_tui.table.home import begin, rematch_header


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool rematch friday --save saturday.fool"
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a game file, or a game's title (default: the latest game that was finished at home)",
    )
    options.add_save(parser)
    options.add_front_ends(parser)


def run(args: argparse.Namespace) -> int:
    path = _latest() if args.file is None else find_game(args.file)
    recording = read_game(path)
    if recording.header.over_lan:
        raise FileError(f"{show_path(path)} is a LAN game; ask for its rematch after 'fool resume'")
    if recording.outcome is None:
        raise FileError(f"{show_path(path)} is not finished; go on with 'fool resume'")
    asyncio.run(play_at(begin(rematch_header(recording), args.save), args))
    return 0


def _latest() -> Path:
    with StatusLine() as status:
        if game := latest_finished(status.say):
            return game.path
    raise FileError("no game has been finished at home; name a file, or start with 'fool play'")
