"""From sitting down to leaving, at a table or in a waiting room."""

import asyncio
import contextlib

from engine import FoolError
from fool_tui.lines.game import GameDialogue
from fool_tui.lines.room import RoomDialogue
from fool_tui.lines.voice import Voice
from fool_tui.table.pace import PACES
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace

_PARTING_SECONDS = 2


async def visit(start: Place | RoomPlace, voice: Voice, speed: str | None = None) -> None:
    """Gather and play until the game ends or is left, and then close the place.

    Raises FoolError if the game stops or can't be saved. Cancel it to leave early.
    """
    try:
        if isinstance(start, RoomPlace):
            await RoomDialogue(start, voice).run()
        if place := _game(start):
            if speed:
                place.pace = PACES[speed]
            await GameDialogue(place, voice).run()
            voice.end(place)
        await voice.channel.flush()
    except FoolError:
        await _last_words(voice)
        raise
    except asyncio.CancelledError:
        if place := _game(start):
            voice.end(place)
        await _last_words(voice)
        raise
    finally:
        voice.channel.close()
        await (_game(start) or start).close()


def _game(start: Place | RoomPlace) -> Place | None:
    return start.game if isinstance(start, RoomPlace) else start


async def _last_words(voice: Voice) -> None:
    """The reader may have gone or stalled, and that mustn't keep us."""
    with contextlib.suppress(OSError, FoolError):
        await asyncio.wait_for(voice.channel.flush(), _PARTING_SECONDS)
