"""Run the app, the plain or the JSON front end, as the command line says."""

import argparse
import asyncio
import contextlib
import signal
from collections.abc import Coroutine
from typing import Any

from fool_tui.cli import options
from fool_tui.lines.json_voice import JsonVoice
from fool_tui.lines.plain_menu import choose_game
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.lines.stdio import stdio_channel
from fool_tui.lines.visit import visit
from fool_tui.lines.voice import Voice
from fool_tui.table.base import Table
from fool_tui.table.room import Room


async def play_at(table: Table, args: argparse.Namespace) -> None:
    """Play until the game ends or is left, and close the table."""
    if options.front_end(args) == "app":
        from fool_tui.ui.launch import show_game

        await show_game(table, options.speed_from(args))
    else:
        await _until_signalled(visit(table, _voice(args), options.speed_from(args)))


async def gather_in(room: Room, args: argparse.Namespace) -> None:
    """Wait in the room, play the game that begins there, and close whichever is open."""
    if options.front_end(args) == "app":
        from fool_tui.ui.launch import show_room

        await show_room(room, options.speed_from(args))
    else:
        await _until_signalled(visit(room, _voice(args), options.speed_from(args)))


async def plain_menu(args: argparse.Namespace) -> None:
    """Bare `fool`, where there is no terminal to draw on."""

    async def choose_and_play(voice: Voice) -> None:
        if table := await choose_game(voice):
            await visit(table, voice, options.speed_from(args))

    await _until_signalled(choose_and_play(_voice(args)))


def _voice(args: argparse.Namespace) -> Voice:
    if options.front_end(args) == "json":
        return JsonVoice(stdio_channel("utf-8"))
    return PlainVoice(stdio_channel())


async def _until_signalled(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, a dropped terminal and SIGTERM are ways to quit, since the game is on disk."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

    def leave() -> None:
        if not task.cancelling():
            task.cancel()

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            with contextlib.suppress(NotImplementedError):  # Windows
                loop.add_signal_handler(number, leave)
    try:
        await task
    except asyncio.CancelledError:
        if (current := asyncio.current_task()) and current.cancelling():
            raise
