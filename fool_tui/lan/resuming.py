"""Going on with a saved game, wherever it was played."""

from collections.abc import Iterable

from fool_tui.lan.addresses import Address
from fool_tui.storage.game_file import GameFile
from fool_tui.table.game_place import GamePlace
from fool_tui.table.home import home_place


async def resume_game(
    file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
) -> GamePlace:
    """The place at a saved game. The file is closed if this raises."""
    if not file.recording.header.over_lan:
        return home_place(file)
    from fool_tui.lan.play import rejoin  # a game at home loads no cryptography

    return await rejoin(file, listen, peers)
