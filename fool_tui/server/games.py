"""A game in play on the server: a table, and who may sit in its seats."""

import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from fool_tui.server.folder import Seating
from fool_tui.server.guest import Guest
from fool_tui.storage.game_file import GameFile
from fool_tui.table.actions import Controls
from fool_tui.table.file_log import FileLog
from fool_tui.table.place import Place
from fool_tui.table.table import Table
from fool_tui.table.updates import Notice


class HostedGame:
    def __init__(self, file: GameFile, seating: Seating) -> None:
        self.table = Table(FileLog(file, threaded=True), shared=True, hints=seating.hints)
        self.seating = seating
        self.seats_path = file.path  # the game file that the seats file is named after
        self.rematch: Callable[[Place, bool], Awaitable[Controls]] | None = None
        self.last_visited = time.time()

    @property
    def path(self) -> Path:
        return self.table.log.file.path

    def seats_of(self, guest: Guest) -> frozenset[int]:
        claims = self.seating.claims.items()
        entitled = self.table.people | self.table.recording.standing_in
        return entitled & {seat for seat, claim in claims if claim.code in guest.codes}

    def place_for(self, guest: Guest) -> Place:
        """Seat a guest at once, so that they don't seem absent while their screen loads."""
        seats = self.seats_of(guest)
        place = Place(self.table, guest, seats, is_owner=False, rematch=self.rematch)
        place.start()
        for seat in seats:
            code = self.seating.claims[seat].code
            place.publish(Notice(f"Your seat code is {code}, should the line drop."))
        return place
