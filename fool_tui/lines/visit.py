"""Running the dialogues of a visit: a waiting room, its game, and any rematches."""

import asyncio
import contextlib
from typing import cast

from engine import FoolError
from fool_tui.lines.game import GameDialogue
from fool_tui.lines.room import RoomDialogue
from fool_tui.lines.voice import Voice
from fool_tui.table.actions import Controls
from fool_tui.table.pace import PACES
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Said

_PARTING_SECONDS = 2


async def visit(start: Controls, voice: Voice, speed: str | None = None, games: int = 1) -> None:
    """Gather and play for so many games, or until the player leaves, and then close the place.

    Raises FoolError if a game stops or can't be saved. Cancel it to leave early.
    """
    heard: list[Said] = []
    try:
        while True:
            if isinstance(start, RoomPlace):
                await RoomDialogue(start, voice, heard).run()
            if not (place := game_of(start)):
                break
            if speed:
                place.pace = PACES[speed]
            await GameDialogue(place, voice).run()
            voice.end(place)
            heard = list(place.chat)
            if not place.over or not (games := games - 1):
                break
            await voice.channel.flush()
            start = cast(Controls, await place.rematch())
            await place.close()
        await voice.channel.flush()
    except FoolError:
        await _last_words(voice)
        raise
    except asyncio.CancelledError:
        if (place := game_of(start)) and not place.over:
            voice.end(place)
        await _last_words(voice)
        raise
    finally:
        voice.channel.close()
        await (game_of(start) or start).close()


def game_of(start: Controls) -> Place | None:
    return start.game if isinstance(start, RoomPlace) else cast(Place, start)


async def _last_words(voice: Voice) -> None:
    """Flush the output, but don't wait long for a reader that has gone or stalled."""
    with contextlib.suppress(OSError, FoolError):
        await asyncio.wait_for(voice.channel.flush(), _PARTING_SECONDS)
