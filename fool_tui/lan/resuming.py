"""The table for a saved game, wherever it was played."""

from collections.abc import Iterable

from fool_tui.lan.addresses import Address
from fool_tui.storage.game_file import GameFile
from fool_tui.table.base import Table
from fool_tui.table.local import LocalTable


async def resume_table(
    file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
) -> Table:
    """Closes the file if it raises."""
    if not file.recording.header.over_lan:
        return LocalTable(file)
    from fool_tui.lan.table import LanTable  # a local game loads no cryptography

    return await LanTable.resume(file, listen, peers)
