"""`fool resume`: go on with a saved game."""

import argparse
import asyncio
from pathlib import Path

from engine import SetupError
from fool_tui.analysis.progress import StatusLine
from fool_tui.cli import lan_options, options
from fool_tui.cli.front_ends import play_at
from fool_tui.cli.streams import complain
from fool_tui.lan.addresses import parse_address
from fool_tui.lan.resuming import resume_game
from fool_tui.library.games import find_latest
from fool_tui.storage.errors import FileError, SaveError, show_path
from fool_tui.storage.game_file import GameFile, write_game
from fool_tui.storage.home import is_bundled
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.titles import find_game, save_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool resume friday.fool --plain"
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a game file, or a game's title (default: the latest unfinished game)",
    )
    parser.add_argument(
        "--save",
        type=save_path,
        metavar="FILE",
        help="go on in this new file, and leave the old one as it is; never overwrites",
    )
    lan_options.add_listen(parser, "in a LAN game, where you were before")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="HOST:PORT",
        help="in a LAN game, another player's new address; may be repeated",
    )
    options.add_games(parser)
    options.add_front_ends(parser)


def run(args: argparse.Namespace) -> int:
    path = _latest() if args.file is None else find_game(args.file)
    recording = read_game(path)
    listen, peers = lan_options.listen_from(args), [parse_address(text) for text in args.peer]
    if (listen or peers) and not recording.header.over_lan:
        raise SetupError(f"--listen and --peer are for LAN games, and {show_path(path)} is not one")
    file = _open(path, recording, args.save)
    if recording.problem:
        complain(f"{show_path(path)}: {recording.problem}; going on from there")

    async def play_on() -> None:
        await play_at(await resume_game(file, listen, peers), args)

    asyncio.run(play_on())
    return 0


def _latest() -> Path:
    with StatusLine() as status:
        game, problems = find_latest(status.say, only_free=False)
    for problem in problems:
        complain(problem)
    if game is None:
        raise FileError(
            "there is no unfinished game to resume; name a file, or start with 'fool play'"
        )
    return game.path


def _open(path: Path, recording: Recording, new: Path | None) -> GameFile:
    if new is not None:
        write_game(new, recording.records)
        return GameFile.open(new)
    if recording.damaged:
        raise FileError(
            f"{show_path(path)}: {recording.problem}; "
            "add '--save NEW' to go on with the sound part in a new file"
        )
    if is_bundled(path):
        return GameFile.read_only(path)
    try:
        return GameFile.open(path)
    except SaveError as error:
        if recording.outcome is not None:
            return GameFile.read_only(path)
        raise SaveError(f"{error}; add '--save NEW' to go on in a new file") from error
