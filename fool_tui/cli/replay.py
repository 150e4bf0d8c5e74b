"""`fool replay`: scrub through a game, or browse the library."""

import argparse
import asyncio
from pathlib import Path

from engine import SetupError
from engine.history import MAX_EVENTS
from fool_tui.cli import options
from fool_tui.storage.recording import read_game
from fool_tui.storage.titles import find_game
from fool_tui.words.phrases import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool replay back-from-death --at 30"
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a game file, or a game's title (default: list the saved and bundled games)",
    )
    parser.add_argument(
        "--at",
        type=options.number_in(range(MAX_EVENTS + 1)),
        metavar="N",
        help="begin just after event N; 0 is the start",
    )
    options.add_front_ends(parser, json=False)


def run(args: argparse.Namespace) -> int:
    if args.file is None and args.at is not None:
        raise SetupError("--at needs a game: fool replay FILE --at N")
    path = None if args.file is None else find_game(args.file)
    if path and args.at and args.at > (count := read_game(path).history.count):
        raise SetupError(f"--at {args.at} is past the end: the game has {counted(count, 'event')}")
    asyncio.run(_app(path, args) if options.front_end(args) == "app" else _plain(path, args))
    return 0


async def _app(path: Path | None, args: argparse.Namespace) -> None:
    from fool_tui.ui.launch import show_library, show_replay

    speed = options.speed_from(args)
    await (show_replay(path, args.at or 0, speed) if path else show_library(speed))


async def _plain(path: Path | None, args: argparse.Namespace) -> None:
    from fool_tui.lines.replay import browse, step_through
    from fool_tui.lines.stdio import stdio_channel

    channel = stdio_channel()
    await (step_through(channel, path, args.at or 0) if path else browse(channel))
