"""Running the dialogues of a visit: a waiting room, its game, and any rematches."""

import asyncio
import contextlib
from typing import Any

from engine import FoolError
from fool_tui.lines.dialogue import RoomDialogue
from fool_tui.lines.game import EncoreDialogue, GameDialogue
from fool_tui.lines.voice import Voice
from fool_tui.table.commands import Quit, Rematch
from fool_tui.table.pace import PACES
from fool_tui.table.place import Place
from fool_tui.table.updates import Reply, Said
from fool_tui.table.views import GameView, RoomView

_PARTING_SECONDS = 2


async def visit(
    place: Place[Any],
    voice: Voice,
    speed: str | None = None,
    games: int = 1,
    heard: tuple[Said, ...] = (),
) -> None:
    """Gather and play for so many games, or until the player leaves, and then close the place.

    The chat that is `heard` already is not told again.
    Raises FoolError if a game stops or can't be saved. Cancel it to leave early.
    """
    try:
        while True:
            if isinstance(place.view(), RoomView):
                await RoomDialogue(place, voice, heard).run()
                heard = place.view().chat
            if not (game := game_of(place)):
                break
            if speed:
                game.pace = PACES[speed]
            await GameDialogue(game, voice, heard).run()
            await _end(game, voice)
            view, games = game.view(), games - 1
            if view.over and not games and view.links and view.path:  # the links die with us
                await EncoreDialogue(game, voice, view.chat).run()
                games = int(game.view().is_followed)
            heard = game.view().chat
            if not view.over or not games:
                break
            await voice.channel.flush()
            following = await game.do(Rematch())
            assert isinstance(following, Place)
            place = following
            await game.close()
        await voice.channel.flush()
    except (FoolError, asyncio.CancelledError) as error:
        if not isinstance(error, FoolError) and (game := game_of(place)) and not game.view().over:
            await _end(game, voice)
        with contextlib.suppress(OSError, FoolError):  # the reader may have gone, or stalled
            await asyncio.wait_for(voice.channel.flush(), _PARTING_SECONDS)
        raise
    finally:
        voice.channel.close()
        await (place.game or place).close()


def game_of(place: Place[Any]) -> Place[GameView] | None:
    return place if isinstance(place.view(), GameView) else place.game


async def _end(game: Place[GameView], voice: Voice) -> None:
    farewell = await game.do(Quit())
    await voice.end(game.view(), farewell if isinstance(farewell, Reply) else None)
