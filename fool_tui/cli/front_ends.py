"""Run the app, the plain or the JSON front end, as the command line says."""

import argparse
import asyncio
import signal
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from fool_tui.cli import options
from fool_tui.table.place import Place

# Each front end is imported when it is chosen, so that none slows another's start.
if TYPE_CHECKING:
    from fool_tui.lines.voice import Voice


async def play_at(place: Place[Any], args: argparse.Namespace) -> None:
    """Wait in a room or play a game until it ends or is left, and close the place."""
    if options.front_end(args) == "app":
        from fool_tui.ui.launch import show_place

        await show_place(place, options.speed_from(args))
    else:
        from fool_tui.lines.visit import visit

        await _until_signalled(
            visit(place, _voice(args), options.speed_from(args), getattr(args, "games", 1))
        )


async def plain_menu(args: argparse.Namespace) -> None:
    """Bare `fool`, where there is no terminal to draw on."""
    from fool_tui.lines.plain_menu import choose_game
    from fool_tui.lines.visit import visit

    async def choose_and_play(voice: "Voice") -> None:
        if place := await choose_game(voice):
            await visit(place, voice, options.speed_from(args))

    await _until_signalled(choose_and_play(_voice(args)))


def _voice(args: argparse.Namespace) -> "Voice":
    from fool_tui.lines.json_voice import JsonVoice
    from fool_tui.lines.plain_voice import PlainVoice
    from fool_tui.lines.stdio import stdio_channel

    if options.front_end(args) == "json":
        return JsonVoice(stdio_channel("utf-8"))
    return PlainVoice(stdio_channel())


async def _until_signalled(work: Coroutine[Any, Any, None]) -> None:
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
