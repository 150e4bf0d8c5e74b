"""The menu, a replay or a game, in the front end that the command line asks for."""

import argparse
import asyncio
import signal
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from engine import SetupError
from engine.history import MAX_EVENTS
from fool_tui.cli import options
from fool_tui.storage.recording import read_game
from fool_tui.storage.titles import find_game
from fool_tui.words.phrases import counted

# Each front end is imported when it is chosen, so that none slows another's start.
if TYPE_CHECKING:
    from fool_tui.lines.voice import Voice
    from fool_tui.table.place import Place
    from fool_tui.ui.app import MakeScreen


async def play_at(place: "Place[Any]", args: argparse.Namespace) -> None:
    """Wait in a room or play a game until it ends or is left, and close the place."""
    if options.front_end(args) == "app":
        from fool_tui.ui.app import screen_for

        await open_app(lambda: screen_for(place), args)
    else:
        from fool_tui.lines.visit import visit

        await until_signalled(
            visit(place, _voice(args), options.speed_from(args), getattr(args, "games", 1))
        )


async def open_app(make_screen: "MakeScreen | None", args: argparse.Namespace) -> None:
    from fool_tui.ui.launch import show

    await show(make_screen, options.speed_from(args))


async def run_menu(args: argparse.Namespace) -> None:
    if options.front_end(args) == "app":
        await open_app(None, args)
        return
    from fool_tui.lines.plain_menu import choose_game
    from fool_tui.lines.visit import visit

    async def choose_and_play(voice: "Voice") -> None:
        if place := await choose_game(voice.channel):
            await visit(place, voice, options.speed_from(args))

    await until_signalled(choose_and_play(_voice(args)))


def _voice(args: argparse.Namespace) -> "Voice":
    from fool_tui.lines.json_voice import JsonVoice
    from fool_tui.lines.plain_voice import PlainVoice
    from fool_tui.lines.stdio import stdio_channel

    if options.front_end(args) == "json":
        return JsonVoice(stdio_channel("utf-8"))
    return PlainVoice(stdio_channel())


async def until_signalled(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, a dropped terminal and SIGTERM are ways to quit, since the game is on disk."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

    def leave() -> None:
        if not task.cancelling():
            task.cancel()

    replaced = {}
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            try:
                loop.add_signal_handler(number, leave)
            except NotImplementedError:  # Windows
                replaced[number] = signal.signal(
                    number, lambda *_: loop.call_soon_threadsafe(leave)
                )
    try:
        await task
    except asyncio.CancelledError:
        if (current := asyncio.current_task()) and current.cancelling():
            raise
    finally:  # ours would fail once the loop has closed
        for number, handler in replaced.items():
            signal.signal(number, handler)


def configure_replay(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool replay back-from-death --at 30"
    options.add_game(parser, "list the saved and bundled games")
    options.add_number(parser, "--at", range(MAX_EVENTS + 1), "the step to show; 0 is the start")
    options.add_front_ends(parser, json=False)


async def run_replay(args: argparse.Namespace) -> None:
    if args.file is None and args.at is not None:
        raise SetupError("--at needs a game: fool replay FILE --at N")
    path = None if args.file is None else find_game(args.file)
    at = args.at or 0
    if path and at and at > (count := read_game(path).history.count):
        raise SetupError(f"--at {at} is past the end: the game has {counted(count, 'step')}")
    if options.front_end(args) != "app":
        from fool_tui.lines.replay import browse, step_through
        from fool_tui.lines.stdio import stdio_channel

        channel = stdio_channel()
        await (step_through(channel, path, at) if path else browse(channel))
    elif path:
        from fool_tui.ui.replay.screen import ReplayScreen

        recording = read_game(path)
        await open_app(lambda: ReplayScreen(recording, path, at), args)
    else:
        from fool_tui.ui.replay.library import LibraryScreen

        await open_app(LibraryScreen, args)
