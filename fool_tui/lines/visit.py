"""From sitting down to leaving, at a table or in a waiting room."""

import asyncio
import contextlib

from engine import FoolError
from fool_tui.lines.game import GameDialogue
from fool_tui.lines.room import RoomDialogue
from fool_tui.lines.voice import Voice
from fool_tui.table.base import Table
from fool_tui.table.pace import PACES
from fool_tui.table.room import Room

_PARTING_SECONDS = 2


async def visit(place: Table | Room, voice: Voice, speed: str | None = None) -> None:
    """Gather and play until the game ends or is left, then close the table or room.

    Raises FoolError if the game stops or can't be saved. Cancel it to leave early.
    """
    try:
        if isinstance(place, Room):
            await RoomDialogue(place, voice).run()
        if table := _table(place):
            if speed:
                table.pace = PACES[speed]
            await GameDialogue(table, voice).run()
            voice.end(table)
        await voice.channel.flush()
    except FoolError:
        await _last_words(voice)
        raise
    except asyncio.CancelledError:
        if table := _table(place):
            voice.end(table)
        await _last_words(voice)
        raise
    finally:
        voice.channel.close()
        await (_table(place) or place).close()


def _table(place: Table | Room) -> Table | None:
    return place.table if isinstance(place, Room) else place


async def _last_words(voice: Voice) -> None:
    """The reader may have gone or stalled, and that mustn't keep us."""
    with contextlib.suppress(OSError, FoolError):
        await asyncio.wait_for(voice.channel.flush(), _PARTING_SECONDS)
