"""Going on with a saved game, wherever it was played."""

from collections.abc import Iterable
from typing import Any

from fool_tui.lan.addresses import Address
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.home import party_path
from fool_tui.table.home import home_place
from fool_tui.table.place import Place


async def resume_game(
    file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
) -> Place[Any]:
    """The place at a saved game. The file is closed if this raises.

    A game at one keyboard loads no cryptography and no web server.
    """
    if file.recording.header.over_lan:
        from fool_tui.lan.play import rejoin

        return await rejoin(file, listen, peers)
    if party_path(file.recording.header.id).exists():
        from fool_tui.web.party import Party

        return await Party.resume(file, listen)
    return home_place(file)
